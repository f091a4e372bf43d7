// Chrome's own prompts. This is no part of the script, because it must also run before a new document's first line.

/** @param {string} order @param {any} given */
async function prompts(order, given) {
  /** @typedef {{holding: boolean, asked: {kind: string, what?: string}[], heard: boolean, waiting?: AbortController}} Watch */
  const world = /** @type {{skegPrompts?: Watch}} */ (globalThis);
  const first = !world.skegPrompts;
  world.skegPrompts ??= { holding: false, asked: [], heard: false };
  const own = world.skegPrompts;
  // A frame that lives only to print or to open an app is never asked, so it tells the outermost frame that it can reach.
  /** @param {any} view @returns {Watch} */
  const outermost = (view) =>
    view.frameElement && view.parent.skegPrompts ? outermost(view.parent) : view.skegPrompts;
  const note = (/** @type {Watch['asked'][0]} */ prompt) => outermost(window).asked.splice(4, 1, prompt);
  /** @param {Window | null} view */
  const listenForPrint = (view) => {
    view?.addEventListener('beforeprint', () => note({ kind: 'print' }));
    // With no window, print never ends. What does end was skeg pdf, or a preview, which Go sees for itself.
    view?.addEventListener('afterprint', () => {
      const watch = outermost(window);
      watch.asked = watch.asked.filter(({ kind }) => kind !== 'print');
    });
  };

  if (first) {
    /** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
      const scheme = event.destination.url.split(':')[0];
      if (!own.holding || !event.cancelable || new RegExp(given.ownSchemes).test(scheme)) return;
      event.preventDefault();
      note({ kind: 'app', what: scheme });
    });
    listenForPrint(window);
    const listenInside = (/** @type {Event} */ { target }) => {
      if (own.holding && target instanceof HTMLIFrameElement && target.contentDocument)
        listenForPrint(target.contentDocument.defaultView);
    };
    document.addEventListener('load', listenInside, true);
  }

  // Chrome refuses a second request before it reads it, and this one for its name if it is the first. Neither shows anything.
  /** @param {AbortSignal} [signal] */
  const askForPasskey = (signal) =>
    navigator.credentials.get({ signal, publicKey: { challenge: new Uint8Array(16), rpId: ' ' } }).catch((e) => e.name);
  const mayAsk =
    navigator.credentials && /** @type {any} */ (document).featurePolicy?.allowsFeature('publickey-credentials-get');
  const take = async () => {
    const passkey = Boolean(mayAsk) && (await askForPasskey()) === 'OperationError';
    // A request that only offers passkeys in a field's suggestions shows no prompt.
    const suggested = passkey && document.querySelector('[autocomplete~=webauthn i]') !== null;
    return { asked: own.asked.splice(0), passkey, suggested };
  };

  switch (order) {
    case 'load': {
      own.holding = true;
      if (!given.attended) return null;
      // The command that has loaded the document may end before the page asks, or a person may come first.
      const release = () => {
        own.holding = false;
        waiting.abort();
      };
      const waiting = new AbortController();
      const timer = setTimeout(release, given.graceMs);
      waiting.signal.onabort = () => clearTimeout(timer);
      for (const type of ['pointermove', 'keydown'])
        addEventListener(type, release, { capture: true, signal: waiting.signal });
      own.waiting = waiting;
      return null;
    }
    case 'hold':
      own.waiting?.abort();
      own.holding = true;
      return take();
    case 'release':
      own.holding = false;
      return null;
    case 'cancelPasskey': {
      // Chrome cancels whichever request the document has open.
      const ours = new AbortController();
      askForPasskey(ours.signal);
      ours.abort();
      return take();
    }
    case 'permission':
      return navigator.permissions.query({ name: given.name }).then(
        ({ state }) => state,
        () => '',
      );
    case 'listen': {
      own.heard = false;
      for (const type of ['pointermove', 'mousemove'])
        addEventListener(type, () => Object.assign(own, { heard: true }), { capture: true, once: true });
      // A frame would take the pointer's events for itself.
      const places = [given.at, { x: 1, y: 1 }, { x: innerWidth / 2, y: innerHeight / 2 }];
      return (
        places.find(({ x, y }) => document.elementFromPoint(x, y)?.matches(':not(iframe,frame,embed,object)')) ?? null
      );
    }
    case 'heard':
      return own.heard;
    default:
      return take();
  }
}
