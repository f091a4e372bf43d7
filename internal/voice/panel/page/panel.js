// Shows the conversation. With ?audio this copy is also the microphone and the loudspeaker.
import { SoundCard } from './soundcard.js';

/**
 * @typedef {object} Message
 * @property {string} type
 * @property {string} text
 * @property {string} [detail]
 * @property {boolean} [failed]
 * @property {boolean} [muted]
 * @property {number} [level]
 */

/** @type {Record<string, [string, string]>} */
const STATES = {
  asleep: ['Asleep', 'Say “hey browser”'],
  listening: ['Listening', 'Say “just stop” to end'],
  thinking: ['Thinking', 'Speak to interrupt'],
  speaking: ['Speaking', 'Speak to interrupt'],
  muted: ['Muted', 'No audio leaves this machine'],
  deaf: ['Not listening', 'You can still type'],
  ended: ['Not connected', 'Run skeg voice and open the address it prints'],
};

/** @type {Record<string, string>} */
const SPEAKERS = { heard: 'You: ', ignored: 'Ignored: ', said: 'skeg: ', problem: 'Problem: ' };
const KEPT_ENTRIES = 300;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const log = byId('log');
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

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {HTMLElement} entry */
function addEntry(entry) {
  const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  log.append(entry);
  if (log.childElementCount > KEPT_ENTRIES) log.firstElementChild?.remove();
  if (following) log.scrollTop = log.scrollHeight;
}

/** @param {string} state */
function showState(state) {
  const [name, hint] = STATES[state] ?? [state, ''];
  document.body.dataset.state = state;
  byId('state').textContent = name;
  byId('hint').textContent = hint;
}

/** @param {Message} message */
function show({ type, text, detail = '', failed, muted = false, level = 0 }) {
  if (type === 'state') {
    showState(text);
    mute.ariaPressed = String(muted);
    card?.mute(muted);
  } else if (type === 'level') {
    /** @type {HTMLMeterElement} */ (byId('level')).value = level;
    byId('orb').style.setProperty('--level', String(level));
  } else if (type === 'partial') {
    byId('partial').textContent = text;
  } else if (type === 'step') {
    const summary = element('summary', failed ? 'failed' : '', failed ? `Not finished: ${text}` : text);
    addEntry(element('details', 'step', summary, element('small', '', detail)));
  } else if (type in SPEAKERS) {
    addEntry(
      element('p', type, element('span', 'spoken-only', SPEAKERS[type] ?? ''), text, element('small', '', detail)),
    );
  }
}

socket.addEventListener('open', () => card?.start());
socket.addEventListener('message', ({ data }) => {
  const message = data instanceof ArrayBuffer ? data : JSON.parse(data);
  if (message instanceof ArrayBuffer || ['mark', 'pause', 'resume', 'clear'].includes(message.type))
    card?.queue(message);
  else show(message);
});
socket.addEventListener('close', () => {
  showState('ended');
  card?.stop();
  if (isAudio || window.name === WINDOW_NAME) window.close();
});

mute.addEventListener('click', () => send({ type: 'mute', muted: mute.ariaPressed !== 'true' }));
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
