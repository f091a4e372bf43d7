// Runs in the page's own world, where an editor hangs its document on its elements.

/** @this {any} the editor's field @returns {string | null} */
function editorText() {
  const view = this.cmView?.view ?? this.cmTile?.view;
  const editor = this.closest('.CodeMirror')?.CodeMirror ?? this.closest('.ace_editor')?.env?.editor;
  return view?.state.doc.toString() ?? editor?.getValue() ?? null;
}
