// What became of the files that were given to a page.

const upload = {
  /** @type {HTMLInputElement | null} */
  input: null,
  inPage: false,
  /** @type {DragEvent | null} */
  over: null,
  dropped: false,
  listening: new AbortController(),
};

/** @param {null} _ @param {Node[]} nodes the file input, which need not be in the document */
function watchFileInput(_, [input]) {
  upload.input = /** @type {HTMLInputElement} */ (input);
  upload.inPage = input.isConnected;
}

function readFileInput() {
  const { input } = upload;
  upload.input = null;
  // One that the page has thrown away keeps its files, whatever became of them.
  if (!input || (upload.inPage && !input.isConnected)) return null;
  return {
    names: [...(input.files ?? [])].map((file) => file.name),
    invalid: input.validity.customError || input.ariaInvalid === 'true',
  };
}

/** Must come before a stand-in for the picker listens, which keeps the events from all later listeners. */
function watchFileDrop() {
  endFileDrop();
  Object.assign(upload, { over: null, dropped: false, listening: new AbortController() });
  const { signal } = upload.listening;
  addEventListener('dragover', (over) => Object.assign(upload, { over }), { capture: true, signal });
  /** Chrome would open a file that the page leaves alone. Each box's own listeners come before this one.
   * @param {Event} event */
  const keepClosed = (event) => (event.cancelBubble || event.currentTarget === window) && event.preventDefault();
  /** @param {Event} event */
  const noteDrop = (event) => {
    upload.dropped = true;
    for (const box of event.composedPath()) box.addEventListener('drop', keepClosed, { signal });
  };
  addEventListener('drop', noteDrop, { capture: true, signal });
}

function welcomesFiles() {
  return upload.over?.defaultPrevented ?? false;
}

/** @returns {boolean} whether the drop has arrived */
function endFileDrop() {
  upload.listening.abort();
  upload.over = null;
  return upload.dropped;
}
