// Monaco's selection, which no script can reach: it is moved with keys and measured by copying. The clipboard is not touched.

const KEY_CODES = { Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

/** @param {Element} el @param {keyof typeof KEY_CODES} key @param {KeyboardEventInit} held */
function monacoKey(el, key, held = {}, times = 1) {
  const init = { key, code: key, keyCode: KEY_CODES[key], bubbles: true, cancelable: true, ...held };
  for (let i = 0; i < times; i++) el.dispatchEvent(new KeyboardEvent('keydown', init));
}

/** What is selected, or null if this is not Monaco. @param {{id: number}} target */
function monacoSelection({ id }) {
  const el = elementOf(id);
  if (!el || !editorAround(el)?.matches('.monaco-editor')) return null;
  const clipboardData = new DataTransfer();
  el.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }));
  // With nothing selected it copies the line.
  if (clipboardData.getData('vscode-editor-data').includes('"isFromEmptySelection":true')) return '';
  return clipboardData.getData('text/plain').replaceAll('\r\n', '\n');
}

/** @param {Span & {text: string}} span @returns {boolean} whether this is Monaco, and the selection starts where it should */
function selectInMonaco({ id, start, end, text }) {
  const el = elementOf(id);
  if (!el || !editorAround(el)?.matches('.monaco-editor')) return false;
  /** Wrapped and folded lines make each key's reach unknown, so it measures and corrects. @param {number} from @param {number} to */
  const extend = (from, to) => {
    for (let round = 0, byLines = true; round < 60; round++) {
      const at = from + (monacoSelection({ id })?.length ?? 0);
      if (at === to) return true;
      const between = text.slice(Math.min(at, to), Math.max(at, to));
      const lines = between.split('\n').length - 1;
      byLines &&= at < to;
      if (byLines && lines) monacoKey(el, 'ArrowDown', { shiftKey: true }, lines);
      else monacoKey(el, at < to ? 'ArrowRight' : 'ArrowLeft', { shiftKey: true }, Math.ceil([...between].length / 2));
    }
    return false;
  };
  if (/Mac/.test(navigator.userAgent)) monacoKey(el, 'ArrowUp', { metaKey: true });
  else monacoKey(el, 'Home', { ctrlKey: true });
  if (!extend(0, start)) return false;
  if (start) monacoKey(el, 'ArrowRight');
  return extend(start, end);
}
