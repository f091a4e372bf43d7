// The connection to the daemon, the tabs, and who is in control of the one in front.

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} name
 * @property {string} title
 * @property {string} url
 * @property {boolean} paused
 * @property {string} asked the message of a handoff
 * @property {{type: string, message: string} | null} dialog
 */

/** @typedef {'watching' | 'paused' | 'controlling' | 'asked'} Mode */

const RETRY_MS = 2000;
const BLANK = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>';

/** @type {Record<Mode, {buttons: string[], notice: string}>} */
const MODES = {
  watching: { buttons: ['pause', 'takeover'], notice: '' },
  paused: { buttons: ['resume', 'takeover'], notice: 'Paused. Commands for this tab wait until you resume.' },
  controlling: {
    buttons: ['keyboard', 'handback'],
    notice: 'You are in control: click, type and paste in the page. Commands wait until you hand back.',
  },
  asked: { buttons: ['keyboard', 'done'], notice: '' },
};

/** @type {WebSocket | null} */
let socket = null;
/** @type {Tab[]} */
let tabs = [];
let front = '';
/** The tabs that this person has taken over. @type {Set<string>} */
const taken = new Set();
/** @type {Map<string, {card: HTMLElement, width: number, height: number}>} */
const cards = new Map();

/** @param {object} message for the tab in front */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ tab: front, ...message }));
}

/** @param {object} input */
function sendInput(input) {
  if (isYours()) send(input);
}

/** @returns {Mode} */
function frontMode() {
  const tab = tabs.find(({ id }) => id === front);
  if (tab?.asked) return 'asked';
  if (!tab?.paused) return 'watching';
  return taken.has(front) ? 'controlling' : 'paused';
}

function isYours() {
  return ['controlling', 'asked'].includes(frontMode());
}

function frontSize() {
  return cards.get(front) ?? { width: 1, height: 1 };
}

function sayWhatIsShown() {
  send({ type: document.hidden ? 'hide' : 'show' });
}

/** @param {string} id */
function bringToFront(id) {
  if (id === front) return;
  front = id;
  const card = cards.get(id)?.card;
  part('#screen').setAttribute('src', (card && part('img', card).getAttribute('src')) || BLANK);
  card?.parentElement?.scrollTo({ left: card.offsetLeft - card.offsetWidth });
  sayWhatIsShown();
}

/** @param {Tab} tab */
function cardOf(tab) {
  const known = cards.get(tab.id);
  if (known) return known.card;
  const card = part('#tabs').appendChild(stamp('#tab'));
  part('img', card).setAttribute('src', BLANK);
  card.addEventListener('click', () => {
    field('#follow').checked = false;
    bringToFront(tab.id);
    render();
  });
  cards.set(tab.id, { card, width: 1280, height: 720 });
  return card;
}

/** @param {Tab[]} now @param {string} lastActed */
function takeTabs(now, lastActed) {
  const calling = now.find((tab) => tab.asked && !tabs.some(({ id, asked }) => id === tab.id && asked));
  tabs = now;
  for (const [id, { card }] of cards) {
    if (tabs.some((tab) => tab.id === id)) continue;
    card.remove();
    cards.delete(id);
  }
  tabs.forEach(cardOf);
  // The page never changes under the hands of a person who has stopped it.
  if (frontMode() === 'watching' && (calling || field('#follow').checked || !cards.has(front))) {
    bringToFront((calling ?? tabs.find((tab) => tab.asked))?.id ?? lastActed);
  }
  render();
}

/** @param {{tab: string, data: string, metadata: {deviceWidth: number, deviceHeight: number}}} frame */
function takeFrame({ tab, data, metadata }) {
  const known = cards.get(tab);
  if (!known) return;
  const picture = `data:image/jpeg;base64,${data}`;
  [known.width, known.height] = [metadata.deviceWidth, metadata.deviceHeight];
  part('img', known.card).setAttribute('src', picture);
  if (tab === front) part('#screen').setAttribute('src', picture);
}

function render() {
  for (const tab of tabs) {
    const card = cardOf(tab);
    card.ariaCurrent = String(tab.id === front);
    showName(part('.name', card), tab.name, tab.id);
    setText(part('.title', card), tab.title || tab.url);
    setText(part('.state', card), (tab.asked && 'Needs you') || (tab.paused && 'Paused') || '');
  }
  document.title = tabs.some((tab) => tab.asked) ? '● Needs you · skeg' : 'skeg';
  const tab = tabs.find(({ id }) => id === front);
  part('#stage').hidden = !tab;
  part('#empty').hidden = Boolean(tab);
  if (tab) renderStage(tab);
  filterTimeline(front);
}

/** @param {Tab} tab */
function renderStage(tab) {
  const mode = frontMode();
  const stage = part('#stage');
  const wasYours = stage.classList.contains('yours');
  stage.dataset.mode = mode;
  stage.classList.toggle('yours', isYours());
  showName(part('#name'), tab.name, tab.id);
  setText(part('#title'), tab.title);
  setText(part('#url'), tab.url);
  setText(part('#notice'), tab.asked || MODES[mode].notice);
  for (const button of part('#buttons').querySelectorAll('button')) {
    button.hidden = !MODES[mode].buttons.includes(button.id);
  }
  part('#keys').hidden = !isYours();
  if (isYours() && !wasYours && matchMedia('not (pointer: coarse)').matches) part('#keys').focus();
  part('#dialog').hidden = !tab.dialog;
  part('#answer').hidden = tab.dialog?.type !== 'prompt';
  setText(part('#question'), tab.dialog?.type === 'beforeunload' ? 'Leave this page?' : (tab.dialog?.message ?? ''));
}

/** @param {string} state @param {string} why @param {string} remedy */
function showTrouble(state, why, remedy) {
  part('#connection').classList.remove('live');
  setText(part('#connection'), state);
  setText(part('#why'), why);
  setText(part('#remedy'), remedy);
  takeTabs([], '');
}

/** @param {string} token @param {Node[]} welcome what the empty page says while all is well */
function connect(token, welcome) {
  socket = new WebSocket(`${location.origin.replace('http', 'ws')}/live?token=${encodeURIComponent(token)}`);
  socket.addEventListener('open', () => {
    part('#connection').classList.add('live');
    setText(part('#connection'), 'Live');
    part('#empty').replaceChildren(...welcome.map((node) => node.cloneNode(true)));
    part('#timeline').replaceChildren();
  });
  socket.addEventListener('message', ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === 'frame') takeFrame(message);
    if (message.type === 'tabs') takeTabs(message.tabs, message.lastActed);
    if (message.type === 'timeline') {
      addEntries(message.entries);
      filterTimeline(front);
    }
  });
  socket.addEventListener('close', () => {
    showTrouble(
      'Not connected',
      'This link no longer works',
      'The daemon may have ended. Run skeg view for a new link.',
    );
    setTimeout(connect, RETRY_MS, token, welcome);
  });
}

function wireButtons() {
  const messages = { pause: 'pause', takeover: 'takeover', resume: 'handback', handback: 'handback', done: 'handback' };
  for (const [id, type] of Object.entries(messages)) {
    part(`#${id}`).addEventListener('click', () => {
      if (type === 'takeover') taken.add(front);
      else if (type === 'pause') taken.delete(front);
      send({ type });
      render();
    });
  }
  /** @param {boolean} accept */
  const answer = (accept) => {
    send({ type: 'dialog', accept, answer: field('#answer').value || null });
    field('#answer').value = '';
  };
  part('#dialog').addEventListener('submit', (event) => {
    event.preventDefault();
    answer(true);
  });
  part('#dismiss').addEventListener('click', () => answer(false));
  part('#only').addEventListener('change', render);
}

/** The token leaves the address bar, so that it is in no screenshot, and stays for a reload. */
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) sessionStorage.setItem('token', given);
  history.replaceState(null, '', location.pathname);
  return sessionStorage.getItem('token');
}

function start() {
  const token = takeToken();
  if (token) connect(token, [...part('#empty').cloneNode(true).childNodes]);
  else showTrouble('Not connected', 'This address has no token', 'Open the whole link that skeg view prints.');
  addEventListener('hashchange', () => location.reload());
  addEventListener('pagehide', () => socket?.close()); // the back/forward cache would keep it open
  document.addEventListener('visibilitychange', sayWhatIsShown);
  wireButtons();
  wireMouse();
  wireFingers();
  wireKeys();
}

start();
