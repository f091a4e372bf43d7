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

function arrivedFiles() {
  const transfer = new DataTransfer();
  for (const { about, parts } of arrivingFiles) {
    transfer.items.add(new File(parts, about.name, { type: about.type, lastModified: about.modified }));
  }
  return transfer;
}

/** @param {null} _ @param {Node[]} nodes the file input */
function giveFiles(_, [input]) {
  /** @type {HTMLInputElement} */ (input).files = arrivedFiles().files;
  arrivingFiles.length = 0;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
}

/** One step of a drag that carries the files which have arrived. @param {{type: string} & Point} step */
function dragArrivedFiles({ type, x, y }) {
  const options = { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y };
  const name = type === 'dragCancel' ? 'dragleave' : type.toLowerCase();
  elementAt(x, y)?.dispatchEvent(new DragEvent(name, { ...options, dataTransfer: arrivedFiles() }));
  if (name === 'drop' || name === 'dragleave') arrivingFiles.length = 0;
}
