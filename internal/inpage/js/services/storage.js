// Web storage, the history and the clipboard, which an isolated world shares with the page.

/** Applies a change, if there is one, and otherwise lists what is stored.
 * @param {{session: boolean, clear: boolean, set: {name: string, value: string}[] | null}} order */
function useStorage({ session, clear, set }) {
  try {
    const store = session ? sessionStorage : localStorage;
    if (clear) store.clear();
    for (const { name, value } of set ?? []) store.setItem(name, value);
    const names = clear || set ? [] : Array.from({ length: store.length }, (_, index) => store.key(index) ?? '');
    return { items: names.sort().map((name) => ({ name, value: store.getItem(name) })) };
  } catch (error) {
    if (error instanceof DOMException) return { refused: error.name };
    throw error;
  }
}

/** Routers listen for popstate, which pushState does not fire. @param {string} address */
function pushAddress(address) {
  try {
    history.pushState(null, '', address);
  } catch {
    return false;
  }
  dispatchEvent(new PopStateEvent('popstate', { state: null }));
  return true;
}

/** Writes the text, if there is one, and reads the clipboard. @param {string | null} text */
async function useClipboard(text) {
  try {
    if (text !== null) await navigator.clipboard.writeText(text);
    return { text: await navigator.clipboard.readText() };
  } catch (error) {
    return { refused: String(error) };
  }
}
