// Runs in the page's own world, during upload alone. Chrome lets nobody answer the chooser of showOpenFilePicker,
// so a stand-in answers the page with the handles of files that skeg drops.

/** @this {Document} */
function standInForPicker() {
  const view = /** @type {any} */ (window);
  const original = view.showOpenFilePicker;
  const asked = Promise.withResolvers();
  const handles = Promise.withResolvers();
  const listening = new AbortController();

  /** @param {any} item */
  const handleOf = async (item) => {
    const file = item.getAsFile();
    // A file that has come from another machine is on no disk, and has no handle.
    return (await item.getAsFileSystemHandle()) ?? { kind: 'file', name: file.name, getFile: async () => file };
  };
  /** @param {DragEvent} event */
  const keepFromPage = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === 'drop') handles.resolve(Promise.all([...(event.dataTransfer?.items ?? [])].map(handleOf)));
  };
  const standIn =
    original &&
    new Proxy(original, {
      apply(_, __, [options]) {
        for (const type of /** @type {const} */ (['dragenter', 'dragover', 'drop']))
          addEventListener(type, keepFromPage, { capture: true, signal: listening.signal });
        asked.resolve(options?.multiple ? 'selectMultiple' : 'selectSingle');
        return handles.promise;
      },
    });
  if (standIn) view.showOpenFilePicker = standIn;
  handles.promise.catch(() => {}); // most pages never ask

  return {
    asked: () => asked.promise,
    withdraw() {
      if (standIn && view.showOpenFilePicker === standIn) view.showOpenFilePicker = original;
      listening.abort();
      asked.resolve('');
      handles.reject(new DOMException('The user aborted a request.', 'AbortError'));
    },
  };
}
