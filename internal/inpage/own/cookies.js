// Runs in the top frame's isolated world, without the engine. The promise resolves soon after a script may have
// changed a cookie. Only secure pages are told of that; on the others, a click or a key is the best sign.

new Promise((resolve) => {
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  const touched = () => {
    listening.abort();
    // The pause keeps a page that writes cookies without end from keeping the daemon busy.
    setTimeout(resolve, 200);
  };
  if (typeof cookieStore === 'undefined') {
    for (const type of ['click', 'keydown']) addEventListener(type, touched, options);
  } else {
    cookieStore.addEventListener('change', touched, options);
  }
});
