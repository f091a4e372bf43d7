// Uploads for a browser on another machine: the files arrive in pieces, and are put together here.

/** @typedef {{file: number, first: boolean, name: string, type: string, modified: number, data: string}} FilePiece */

/** @type {{about: FilePiece, parts: Blob[]}[]} */
const arrivingFiles = [];

/** @param {FilePiece} piece */
function takePiece(piece) {
  if (piece.first) arrivingFiles.splice(piece.file, Infinity, { about: { ...piece, data: '' }, parts: [] });
  const binary = atob(piece.data);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  arrivingFiles[piece.file].parts.push(new Blob([bytes]));
}

/** @param {null} _ @param {Node[]} nodes the file input */
function giveFiles(_, [input]) {
  const transfer = new DataTransfer();
  for (const { about, parts } of arrivingFiles.splice(0)) {
    transfer.items.add(new File(parts, about.name, { type: about.type, lastModified: about.modified }));
  }
  /** @type {HTMLInputElement} */ (input).files = transfer.files;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
}
