// The tabs, and who is in control of the one in front.

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} name
 * @property {string} title
 * @property {string} url
 * @property {boolean} paused
 * @property {boolean} crashed
 * @property {string} holder the viewer that has taken it over
 * @property {string} opener the tab whose popup it is
 * @property {string} asked the message of a handoff
 * @property {{type: string, message: string} | null} dialog
 * @property {string} proposal a prompt's default text
 */

/** @typedef {keyof typeof MODES} Mode */

const BLANK = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>';

/** A mode with a state has no live picture. @satisfies {Record<string, {buttons: string[], notice: string, state: string}>} */
const MODES = {
  watching: { buttons: ['pause', 'takeover'], notice: '', state: '' },
  paused: {
    buttons: ['resume', 'takeover'],
    notice: 'Paused. Commands for this tab wait until you resume.',
    state: '',
  },
  taken: {
    buttons: ['resume', 'takeover'],
    notice: 'Someone has taken this tab over in another viewer. Commands wait until they hand back.',
    state: '',
  },
  controlling: {
    buttons: ['keyboard', 'handback'],
    notice: 'You are in control: click, type and paste in the page. Commands wait until you hand back.',
    state: '',
  },
  asked: { buttons: ['keyboard', 'done'], notice: '', state: '' },
  crashed: {
    buttons: [],
    notice: 'This tab has crashed. Its next command loads the page again.',
    state: 'Tab crashed',
  },
  closed: { buttons: [], notice: 'This tab was closed. The picture is its last.', state: 'Tab closed' },
  ended: {
    buttons: [],
    notice: 'The browser has ended, and this tab with it. The next command starts it again.',
    state: 'No browser',
  },
  offline: { buttons: [], notice: '', state: '' },
};

/** @type {Tab[]} */
let tabs = [];
let front = '';
/** The tab in front, once it has gone. @type {(Tab & {why: Mode}) | null} */
let departed = null;
/** What the daemon was last told of this page. */
let told = '';
/** @type {Map<string, {card: HTMLElement, width: number, height: number}>} */
const cards = new Map();

/** @param {object} input */
function sendInput(input) {
  if (isYours()) send(input);
}

/** @param {string} id */
function tabOf(id) {
  return tabs.find((tab) => tab.id === id);
}

function frontTab() {
  return departed ?? tabOf(front);
}

/** A popup, such as a sign-in, is a part of the job that a person has in its opener. @param {Tab} tab @returns {Tab} */
function leaderOf(tab) {
  const opener = tabOf(tab.opener);
  const leader = opener && !tab.asked && !tab.paused && !tab.name ? leaderOf(opener) : tab;
  return leader.asked || leader.holder ? leader : tab;
}

/** @param {Tab} tab @returns {Mode} */
function modeOf(tab) {
  const { asked, paused, holder } = leaderOf(tab);
  if (tab.crashed) return 'crashed';
  if (asked) return 'asked';
  if (!paused) return 'watching';
  if (!holder) return 'paused';
  return holder === viewerId ? 'controlling' : 'taken';
}

/** @returns {Mode} */
function frontMode() {
  const tab = tabOf(front);
  if (trouble) return 'offline';
  return departed?.why ?? (tab ? modeOf(tab) : 'watching');
}

/** @param {Mode} mode */
function isMine(mode) {
  return mode === 'controlling' || mode === 'asked';
}

function isYours() {
  return isMine(frontMode());
}

/** @param {Tab} tab */
function callsPerson(tab) {
  return Boolean(tab.asked) || (leaderOf(tab) !== tab && isMine(modeOf(tab)));
}

/** @param {Tab} tab */
function needsPerson(tab) {
  return callsPerson(tab) || Boolean(tab.dialog);
}

function frontSize() {
  return cards.get(front) ?? { width: 1, height: 1 };
}

function focusPage() {
  if (isYours() && matchMedia('not (pointer: coarse)').matches) part('#keys').focus({ preventScroll: true });
}

function sayWhatIsShown() {
  const message = { type: document.hidden ? 'hide' : 'show', tab: front };
  if (told !== JSON.stringify(message)) send(message);
  told = JSON.stringify(message);
}

/** @param {string} id */
function bringToFront(id) {
  behind = false;
  if (id === front) return;
  [front, departed] = [id, null];
  stayFor(LINGER_MS);
  const card = cards.get(id)?.card;
  part('#screen').setAttribute('src', (card && part('img', card).getAttribute('src')) || BLANK);
  card?.parentElement?.scrollTo({ left: card.offsetLeft - card.offsetWidth });
  showList({ tab: id, options: null });
  render();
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
  });
  cards.set(tab.id, { card, width: 1280, height: 720 });
  return card;
}

/** @param {{tabs: Tab[], gone: Record<string, Mode>, lastActed: string, acts: number}} news */
function takeTabs(news) {
  const [before, shown] = [tabs, tabOf(front)];
  tabs = news.tabs;
  noteAction(news);
  if (shown && !tabOf(front)) departed = { ...shown, dialog: null, why: news.gone[front] ?? 'closed' };
  if (shown && (departed || (tabOf(front)?.crashed && !shown.crashed))) noteFrontGone();
  for (const [id, { card }] of cards) {
    if (tabOf(id)) continue;
    card.remove();
    cards.delete(id);
  }
  tabs.forEach(cardOf);
  const called = calledTo(before);
  if (called) bringToFront(called.id);
  follow();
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

/** @param {any} message */
function takeMessage(message) {
  if (message.type === 'frame') takeFrame(message);
  if (message.type === 'tabs') takeTabs(message);
  if (message.type === 'list') showList(message);
  if (message.type === 'timeline') addEntries(message.entries);
  if (message.type === 'unfinished') showUnfinished(message.entries ?? []);
}

/** @param {Tab} tab */
function badgeOf(tab) {
  return (tab.crashed && 'Crashed') || (needsPerson(tab) && 'Needs you') || (tab.paused && 'Paused') || '';
}

function render() {
  for (const tab of tabs) {
    const card = cardOf(tab);
    card.ariaCurrent = String(tab.id === front);
    showName(part('.name', card), tab.name, tab.id);
    setText(part('.title', card), tab.title || tab.url);
    setText(part('.state', card), badgeOf(tab));
  }
  document.title = !trouble && tabs.some(needsPerson) ? '● Needs you · skeg' : 'skeg';
  const tab = frontTab();
  const problem = trouble ? TROUBLES[trouble] : null;
  const state = problem?.state ?? MODES[frontMode()].state;
  setText(part('#connection'), state || (tab ? 'Live' : 'Connected'));
  document.body.classList.toggle('live', !state);
  part('#stage').hidden = !tab;
  part('#empty').hidden = Boolean(tab || problem);
  part('#trouble').hidden = Boolean(tab || !problem);
  setText(part('#why'), problem?.why ?? '');
  setText(part('#remedy'), problem?.remedy ?? '');
  if (tab) renderStage(tab, problem && `${problem.why}. ${problem.remedy}`);
  showDialog(problem ? undefined : tab);
  filterTimeline();
  sayWhatIsShown();
}

/** @param {Tab} tab @param {string | null} problem */
function renderStage(tab, problem) {
  const mode = frontMode();
  const stage = part('#stage');
  const wasYours = stage.classList.contains('yours');
  stage.dataset.mode = mode;
  stage.classList.toggle('yours', isYours());
  showName(part('#name'), tab.name, tab.id);
  setText(part('#title'), tab.title);
  setText(part('#url'), tab.url);
  setText(part('#notice'), problem ?? (mode === 'asked' ? leaderOf(tab).asked : MODES[mode].notice));
  /** @type {string[]} */
  const offered = mode === 'crashed' && tab.paused ? ['resume'] : MODES[mode].buttons;
  for (const button of part('#buttons').querySelectorAll('button')) {
    button.hidden = button.id !== 'zoom' && !offered.includes(button.id);
  }
  part('#keys').hidden = !isYours();
  if (!wasYours && !tab.dialog) focusPage();
}

function wireButtons() {
  const messages = { pause: 'pause', takeover: 'takeover', resume: 'handback', handback: 'handback', done: 'handback' };
  for (const [id, type] of Object.entries(messages)) {
    part(`#${id}`).addEventListener('click', ({ detail }) => {
      const tab = tabOf(front);
      // The second half of a double click lands on whichever button has taken the first one's place.
      if (tab && detail < 2) send({ type, tab: leaderOf(tab).id });
    });
  }
  part('#only').addEventListener('change', filterTimeline);
}

function start() {
  const token = takeToken();
  if (token) connect(token);
  else setTrouble('tokenless');
  addEventListener('hashchange', () => location.reload());
  addEventListener('pagehide', () => socket?.close()); // the back/forward cache would keep it open
  document.addEventListener('visibilitychange', sayWhatIsShown);
  for (const wire of [wireButtons, wireFollowing, wireSheets, wireZoom, wireMouse, wireFingers, wireKeys]) wire();
}

start();
