// The picture's size: fitted to its pane, or larger, by the button or by two fingers.

const MAX_ZOOM = 6;
let zoom = 1;

/** Keeps what is under a point of the window where it is. @param {number} wanted @param {number} x @param {number} y */
function zoomTo(wanted, x, y) {
  const before = part('#screen').getBoundingClientRect();
  zoom = Math.min(Math.max(wanted, 1), MAX_ZOOM);
  part('#window').classList.toggle('zoomed', zoom > 1);
  part('#window').style.setProperty('--zoom', String(zoom));
  setText(part('#zoom'), zoom > 1 ? 'Fit' : 'Zoom');
  const after = part('#screen').getBoundingClientRect();
  part('#pane').scrollBy(
    after.x + ((x - before.x) * after.width) / before.width - x,
    after.y + ((y - before.y) * after.height) / before.height - y,
  );
}

/** Moves an enlarged picture, and returns the part of the way that it had no room for. @param {number} x @param {number} y */
function pan(x, y) {
  const pane = part('#pane');
  /** @param {number} way @param {number} at @param {number} end */
  const rest = (way, at, end) => ((way < 0 ? at < 1 : at > end - 1) ? way : 0);
  const left = {
    x: rest(x, pane.scrollLeft, pane.scrollWidth - pane.clientWidth),
    y: rest(y, pane.scrollTop, pane.scrollHeight - pane.clientHeight),
  };
  pane.scrollBy(x, y);
  return left;
}

function wireZoom() {
  const pane = part('#pane');
  part('#zoom').addEventListener('click', () => {
    const { x, y, width } = pane.getBoundingClientRect();
    zoomTo(zoom > 1 ? 1 : Math.max(frontSize().width / width, 1.5), x + width / 2, y);
  });
  let span = 0;
  /** @param {TouchEvent} event */
  const pinch = (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = event.touches;
    const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (event.type === 'touchmove' && span > 0) {
      zoomTo((zoom * now) / span, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
    }
    span = now;
  };
  pane.addEventListener('touchstart', pinch, { passive: false });
  pane.addEventListener('touchmove', pinch, { passive: false });
}
