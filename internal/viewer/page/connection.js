// The connection to the daemon, and what the page says while there is none.

const RETRY_MS = 1000;
/** The daemon speaks every two seconds, so this much silence means that the network has gone. */
const SILENCE_MS = 10000;

const TROUBLES = {
  lost: {
    state: 'Reconnecting…',
    why: 'The connection is lost',
    remedy: 'This page keeps trying. If skeg has ended meanwhile, run skeg view for a new link.',
  },
  refused: { state: 'Not connected', why: 'This link no longer works', remedy: 'Run skeg view for a new link.' },
  tokenless: {
    state: 'Not connected',
    why: 'This address has no token',
    remedy: 'Open the whole link that skeg view prints.',
  },
};

/** @type {WebSocket | null} */
let socket = null;
/** @type {keyof typeof TROUBLES | ''} */
let trouble = '';

/** Who this viewer is, among several. It stays for a reload. */
const viewerId = sessionStorage.getItem('viewer') ?? crypto.getRandomValues(new Uint32Array(2)).join('-');
sessionStorage.setItem('viewer', viewerId);

/** @param {object} message for the tab in front, unless it names another */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ tab: front, ...message }));
}

/** @param {typeof trouble} now */
function setTrouble(now) {
  trouble = now;
  render();
}

/** @param {string} token */
function connect(token) {
  const address = `${location.origin}/live?${new URLSearchParams({ token, viewer: viewerId })}`;
  const listening = new AbortController();
  const { signal } = listening;
  const opened = new WebSocket(address.replace('http', 'ws'));
  socket = opened;
  const lose = async () => {
    listening.abort();
    clearTimeout(silence);
    opened.close();
    showUnfinished([]);
    setTrouble('lost');
    // A socket is not told why it failed. Only the daemon's own refusal shows that the link is dead.
    const answer = await fetch(address, { signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => null);
    if (answer?.status === 401) setTrouble('refused');
    else setTimeout(connect, RETRY_MS, token);
  };
  let silence = setTimeout(lose, SILENCE_MS);
  const begin = () => {
    clearTimeline();
    told = '';
    trouble = '';
  };
  /** @param {MessageEvent} event */
  const hear = ({ data }) => {
    clearTimeout(silence);
    silence = setTimeout(lose, SILENCE_MS);
    takeMessage(JSON.parse(data));
  };
  opened.addEventListener('open', begin, { signal });
  opened.addEventListener('message', hear, { signal });
  opened.addEventListener('close', lose, { signal });
}

/** The token leaves the address bar, so that it is in no screenshot, and stays for a reload. */
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) sessionStorage.setItem('token', given);
  history.replaceState(null, '', location.pathname);
  return sessionStorage.getItem('token');
}
