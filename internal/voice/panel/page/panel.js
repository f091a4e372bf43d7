// Shows the conversation. With ?audio this copy is also the microphone and the loudspeaker.
import { addToLog } from './log.js';
import { SoundCard } from './soundcard.js';

/**
 * @typedef {object} Message
 * @property {string} type
 * @property {string} text
 * @property {string} [detail]
 * @property {boolean} [failed]
 * @property {boolean} [muted]
 * @property {number} [level]
 * @property {string} [caveat]
 * @property {string} [hearing]
 * @property {boolean} [pushToTalk]
 * @property {string} [question]
 * @property {number} [asked]
 */

/** @type {Record<string, string>} */
const STATES = {
  asleep: 'Asleep',
  listening: 'Listening',
  ready: 'Ready',
  held: 'Listening',
  thinking: 'Working',
  retrying: 'Trying again',
  speaking: 'Speaking',
  asking: 'Waiting for you',
  muted: 'Muted',
  deaf: 'Not listening',
  refused: 'Speech key refused',
  ended: 'Not connected',
};

/** What a person can do, by how they are heard: at rest, while skeg is busy, and when it has asked.
 * @type {Record<string, string[]>} */
const HINTS = {
  asleep: ['Say “hey browser”', 'Say “hey browser, stop” to interrupt', 'Say “hey browser, yes”, or press'],
  listening: ['Say “help”, or “just stop” to end', 'Speak to interrupt', 'Say yes or no'],
  ready: ['Hold Space to talk', 'Hold Space to interrupt', 'Hold Space to answer, or press'],
  held: ['Let go when you have finished'],
  muted: ['No audio leaves this machine', 'Muted: type to interrupt', 'Muted: press Yes or No'],
  deaf: ['You can still type', 'Type to interrupt', 'Press Yes or No'],
  refused: ['You can still type', 'Type to interrupt', 'Press Yes or No'],
  ended: ['Run skeg voice and open the address it prints'],
};

/** How long work may take before its seconds are counted. */
const BRIEF_SECONDS = 5;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const talk = byId('talk');
const mode = /** @type {HTMLInputElement} */ (byId('mode'));
const mute = byId('mute');
const field = /** @type {HTMLInputElement} */ (byId('text'));

const WINDOW_NAME = 'skeg-voice';
const query = new URLSearchParams(location.search);
const isAudio = query.has('audio');
if (query.has('window')) open(`/${location.hash}`, WINDOW_NAME, 'popup');
if (window.name === WINDOW_NAME) {
  // Chrome's --window-size overrules a size that open() asks for.
  resizeTo(400, 640);
  moveTo(screen.availWidth - 400, 0);
}

const socket = new WebSocket(`ws://${location.host}/socket?token=${location.hash.slice(1)}${isAudio ? '&audio' : ''}`);
socket.binaryType = 'arraybuffer';

/** @param {object} message */
function send(message) {
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(message instanceof ArrayBuffer ? message : JSON.stringify(message));
}

const card = isAudio ? new SoundCard(send) : undefined;

/** @type {Message} */
let state = { type: 'state', text: '' };
let stateSince = 0;
let holding = false;

function showElapsed() {
  const seconds = Math.floor((performance.now() - stateSince) / 1000);
  const slow = ['thinking', 'retrying'].includes(state.text) && seconds >= BRIEF_SECONDS;
  byId('elapsed').textContent = slow ? `${seconds} s` : '';
}

/** @param {Message} now */
function showState(now) {
  const { text, detail, hearing = text, muted = false, pushToTalk = false, question = '' } = now;
  if (text !== state.text) stateSince = performance.now();
  state = now;
  const hints = HINTS[hearing] ?? [];
  const situation = question ? 2 : Number(text !== hearing);
  document.body.dataset.state = text;
  document.body.classList.toggle('muted', muted);
  document.title = question ? '● Waiting for you · skeg voice' : 'skeg voice';
  byId('state').textContent = STATES[text] ?? text;
  byId('hint').textContent = detail || hints[situation] || hints[0] || '';
  showElapsed();
  mute.textContent = muted ? 'Unmute' : 'Mute';
  if (!question && byId('asking').contains(document.activeElement)) field.focus();
  byId('asking').hidden = !question;
  byId('question').textContent = question;
  mode.checked = pushToTalk;
  talk.hidden = !pushToTalk;
  talk.ariaDisabled = String(!['ready', 'held', 'refused'].includes(hearing));
  byId('privacy').textContent = pushToTalk
    ? 'Audio goes to the recogniser only while you hold the key or button.'
    : 'Audio goes to the recogniser while someone speaks, also when asleep.';
  card?.mute(muted);
}

/** @param {Message} message */
function show(message) {
  const { type, text, level = 0 } = message;
  if (type === 'state') {
    showState(message);
  } else if (type === 'level') {
    /** @type {HTMLMeterElement} */ (byId('level')).value = level;
    byId('orb').style.setProperty('--level', String(level));
  } else if (type === 'partial') {
    byId('partial').textContent = text;
  } else {
    addToLog(message);
  }
}

/** @param {boolean} down */
function hold(down) {
  if (down !== holding) send({ type: 'hold', on: down });
  holding = down;
}

/** Space talks wherever it would not type or press something else. @param {KeyboardEvent} event */
function isTalkKey({ code, target }) {
  const hasOwnUse = target instanceof HTMLElement && target !== talk && target.matches('button, input, summary');
  return code === 'Space' && state.pushToTalk && (target === field ? field.value === '' : !hasOwnUse);
}

socket.addEventListener('open', () => card?.start());
socket.addEventListener('message', ({ data }) => {
  const message = data instanceof ArrayBuffer ? data : JSON.parse(data);
  if (message instanceof ArrayBuffer || ['mark', 'pause', 'resume', 'clear'].includes(message.type))
    card?.queue(message);
  else show(message);
});
socket.addEventListener('close', () => {
  showState({ type: 'state', text: 'ended', muted: true });
  card?.stop();
  if (isAudio || window.name === WINDOW_NAME) window.close();
});

mute.addEventListener('click', () => send({ type: 'mute', muted: !state.muted }));
addEventListener('keydown', (event) => {
  if (!event.altKey || event.code !== 'KeyM') return;
  event.preventDefault();
  mute.click();
});
byId('form').addEventListener('submit', (event) => {
  event.preventDefault();
  if (socket.readyState !== WebSocket.OPEN) return;
  send({ type: 'typed', text: field.value });
  field.value = '';
});
for (const id of ['yes', 'no']) {
  // The second half of a double click must not answer the next question.
  byId(id).addEventListener(
    'click',
    ({ detail }) => detail < 2 && send({ type: 'answer', id: state.asked, on: id === 'yes' }),
  );
}
for (const example of byId('examples').querySelectorAll('button')) {
  example.addEventListener('click', () => {
    send({ type: 'typed', text: example.textContent });
    field.focus();
  });
}

mode.addEventListener('change', () => {
  send({ type: 'push-to-talk', on: mode.checked });
  field.focus();
});
talk.addEventListener('pointerdown', ({ button, pointerId }) => {
  talk.setPointerCapture(pointerId);
  hold(button === 0);
});
talk.addEventListener('contextmenu', (event) => event.preventDefault());
talk.addEventListener('lostpointercapture', () => hold(false));
addEventListener('keydown', (event) => {
  if (!isTalkKey(event)) return;
  event.preventDefault();
  hold(true);
});
addEventListener('keyup', ({ code }) => code === 'Space' && hold(false));
// A key that goes up in another window is never heard of.
for (const type of ['blur', 'pagehide']) addEventListener(type, () => hold(false));
// The server lets go by itself unless it keeps hearing this.
setInterval(() => holding && send({ type: 'hold', on: true }), 500);

setInterval(showElapsed, 1000);
field.focus();
