// Runs in the page's own world, where CodeMirror and Ace hang themselves on their elements.

/** Selects the span, if one is given, and gives what is selected then.
 * @this {any} the editor's field @param {{start: number, end: number} | null} span @returns {string | null} */
function editorSelection(span) {
  const view = this.cmView?.view ?? this.cmTile?.view;
  if (view) {
    if (span) view.dispatch({ selection: { anchor: span.start, head: span.end }, scrollIntoView: true });
    return view.state.doc.sliceString(view.state.selection.main.from, view.state.selection.main.to);
  }
  const [mirror, ace] = [this.closest('.CodeMirror')?.CodeMirror, this.closest('.ace_editor')?.env?.editor];
  if (!mirror && !ace) return null;
  if (span) {
    const text = (mirror ?? ace).getValue().replaceAll('\r\n', '\n');
    const [start, end] = [span.start, span.end].map((at) => {
      const lines = text.slice(0, at).split('\n');
      const [row, column] = [lines.length - 1, lines.at(-1).length];
      return mirror ? { line: row, ch: column } : { row, column };
    });
    mirror?.setSelection(start, end);
    ace?.exitMultiSelectMode?.();
    ace?.selection.setRange({ start, end });
    ace?.renderer.scrollCursorIntoView();
  }
  return (mirror?.getSelection() ?? ace.getSelectedText()).replaceAll('\r\n', '\n');
}
