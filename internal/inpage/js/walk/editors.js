// Code editors, which take keys in a hidden field and draw the text themselves.

const EDITORS = '.CodeMirror,.monaco-editor,.ace_editor,.xterm';
const KEY_SINKS = 'textarea:not([aria-hidden=true]),.native-edit-context';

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
  const rows = [...(layer?.querySelectorAll('.CodeMirror-line,.view-line,.ace_line') ?? [])];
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
  Object.assign(line, { text: drawnText(editor).trim(), hint: 'code editor' });
  /** @param {Line[]} lines @returns {Line[]} */
  const controls = (lines) =>
    lines.flatMap((inner) => {
      const real = CONTROL_ROLES.has(inner.role) && inner.el !== sink && inner.el?.ariaHidden !== 'true';
      return real ? [inner] : controls(inner.children);
    });
  return [line, controls(fold(rope, false, false))];
}

/** Monaco indents and closes brackets as text is typed, and takes it whole only as a paste.
 * @param {{id: number, text: string}} target @returns {boolean} whether the editor has taken it */
function pasteCode({ id, text }) {
  const el = elementOf(id);
  if (!el || !editorAround(el)?.matches('.monaco-editor')) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !el.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
}
