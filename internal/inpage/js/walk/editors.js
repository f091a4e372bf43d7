// Code editors, which take keys in a hidden field and draw the text themselves.

const EDITORS = '.CodeMirror,.monaco-editor,.ace_editor,.xterm';
const KEY_SINKS = 'textarea:not([aria-hidden=true]),.native-edit-context';
const DRAWN_ROWS = '.CodeMirror-line,.view-line,.ace_line';
const ONLY_IN_VIEW = 'only the lines in view, skeg get value gives all';

/** The editor whose keys this element takes. @param {Element} el */
function editorAround(el) {
  const editor = el.matches(KEY_SINKS) && el.parentElement?.closest(EDITORS);
  return editor && editor.querySelector(KEY_SINKS) === el && isShown(editor) ? editor : null;
}

/** @param {Element} el */
function isEditor(el) {
  if (shadowsSeen && rootOf(el) !== document) return el.matches(EDITORS);
  // Chrome finds one class many times faster than a list of them.
  perCall.editors ??= new Set(EDITORS.split(',').flatMap((kind) => [...document.querySelectorAll(kind)]));
  return perCall.editors.has(el);
}

/** What the editor draws, which for a long text is only the part in view. @param {Element} editor */
function drawnText(editor) {
  const layer = editor.querySelector('.CodeMirror-code,.view-lines,.ace_text-layer');
  const rows = [...(layer?.querySelectorAll(DRAWN_ROWS) ?? [])];
  // Rows are recycled, so the document's order is not the screen's.
  const placed = rows.map((row) => ({ text: row.textContent, y: row.getBoundingClientRect().y }));
  const lines = placed.sort((a, b) => a.y - b.y).map(({ text }) => text);
  const text = rows.length ? lines.join('\n') : shownText(layer ?? editor);
  return text.replace(/[\u200b\ufeff]/g, '').replaceAll('\u00a0', ' ');
}

/** The editor as one field, followed by its real controls, such as a search bar. Gutters and minimaps are left out.
 * @param {Element} editor @param {RopeList} rope @param {number} context @returns {Rope} */
function editorLines(editor, rope, context) {
  alwaysWalkAgain();
  const sink = editor.querySelector(KEY_SINKS);
  if (!sink || !editorAround(sink)) return rope;
  const line = newControl(sink, 'textbox', editor, context);
  const terminal = isPainted(sink) ? 'terminal; drawn, skeg screenshot shows it' : 'terminal';
  const hint = isTerminal(sink) ? terminal : `code editor${isCut(sink) ? `; ${ONLY_IN_VIEW}` : ''}`;
  Object.assign(line, { text: drawnText(editor).trim(), hint });
  /** @param {Line[]} lines @returns {Line[]} */
  const controls = (lines) =>
    lines.flatMap((inner) => {
      const real = CONTROL_ROLES.has(inner.role) && inner.el !== sink && inner.el?.ariaHidden !== 'true';
      return real ? [inner] : controls(inner.children);
    });
  return [line, controls(fold(rope, false, false))];
}

/** A terminal passes keys on, and keeps no text of its own. @param {Element} el */
function isTerminal(el) {
  return Boolean(editorAround(el)?.matches('.xterm'));
}

/** Whether the editor shows its text only as pixels. @param {Element} el its field */
function isPainted(el) {
  const editor = editorAround(el);
  return Boolean(editor?.querySelector('.xterm-screen canvas') && !shownText(editor).trim());
}

/** Whether the editor may hold more than it draws. @param {Element} el its field */
function isCut(el) {
  if (el.classList.contains('cm-content')) return el.querySelector('.cm-gap') !== null;
  const editor = editorAround(el);
  const rows = [...(editor?.querySelectorAll(DRAWN_ROWS) ?? [])];
  if (!editor || !rows.length) return false;
  const boxes = rows.map((row) => row.getBoundingClientRect());
  const span = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  const scrolledOn = rows.every(
    (row) => row instanceof HTMLElement && Number.parseFloat(row.style.top) >= boxes[0].height,
  );
  return scrolledOn || span + boxes[0].height > editor.clientHeight;
}

/** Pastes as an editor expects it: Monaco would indent what is typed, and rich editors make paragraphs only so.
 * @param {{id: number, text: string, code?: boolean}} target code pastes a single line too
 * @returns {boolean} whether the editor has taken it */
function pasteText({ id, text, code }) {
  const el = elementOf(id);
  if (!el || !(code || (editorAround(el)?.matches('.monaco-editor') ?? text.includes('\n')))) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !el.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** All of Monaco's text, which it gives only to a copy. The clipboard is not touched, and the selection and focus go back.
 * @param {{id: number}} target @returns {string | null} */
function copyCode({ id }) {
  const [el, focus] = [elementOf(id), focusedElement()];
  if (!(el instanceof HTMLElement) || !editorAround(el)?.matches('.monaco-editor')) return null;
  const modifier = /Mac/.test(navigator.userAgent) ? 'metaKey' : 'ctrlKey';
  /** @param {string} letter */
  const shortcut = (letter) => {
    const key = { key: letter.toLowerCase(), code: `Key${letter}`, keyCode: letter.charCodeAt(0), [modifier]: true };
    return !el.dispatchEvent(new KeyboardEvent('keydown', { ...key, bubbles: true, cancelable: true }));
  };
  const clipboardData = new DataTransfer();
  el.focus({ preventScroll: true });
  const selected = shortcut('A');
  if (selected) {
    el.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }));
    shortcut('U'); // takes the last change of the selection back
  }
  if (focus instanceof HTMLElement) focus.focus({ preventScroll: true });
  else el.blur();
  return clipboardData.types.includes('text/plain') ? clipboardData.getData('text/plain') : null;
}

/** A terminal's screen as a block of code, from the rows that it draws or offers to screen readers. @param {Element} terminal */
function terminalScreen(terminal) {
  const rows = terminal.querySelector('.xterm-rows,.xterm-accessibility-tree')?.children ?? [];
  const [block, words] = [new Line('code', terminal), new Line('text', null)];
  words.text = [...rows].map((row) => row.textContent.trimEnd()).join('\n');
  if (words.text.trim()) return Object.assign(block, { states: ['block'], children: [words] });
  words.text = '(a terminal that is drawn and exposes no text; skeg screenshot shows it)';
  return terminal.querySelector('canvas') ? words : null;
}
