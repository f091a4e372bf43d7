// The one thing that skeg ever adds to a page, and only on request: boxes and numbers drawn over it.

const marksLayer = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
const marksRoot = marksLayer.attachShadow({ mode: 'closed' });
let marksTimer = 0;

/** @param {{marks: {id: number, label: string}[]}} request */
function measureMarks({ marks }) {
  return marks.flatMap(({ id, label }) => {
    const el = elementOf(id);
    if (!el) return [];
    const { x, y, width, height } = (faceOf(el) ?? el).getBoundingClientRect();
    return [{ id, label, box: { x, y, width, height } }];
  });
}

/** @param {{marks: {id: number, label: string}[], ms?: number}} request ms takes them away again */
async function drawMarks({ marks, ms }) {
  clearMarks();
  const drawn = measureMarks({ marks });
  for (const { label, box } of drawn) {
    const { x, y, width, height } = box;
    const frame = document.createElement('div');
    frame.style.cssText = `position:absolute;box-sizing:border-box;border:2px solid #e11d48;border-radius:3px;left:${x + scrollX}px;top:${y + scrollY}px;width:${width}px;height:${height}px`;
    const tag = frame.appendChild(document.createElement('span'));
    tag.textContent = label;
    tag.style.cssText = `position:absolute;left:-2px;top:${y < 14 ? -2 : -15}px;padding:0 ${label ? 3 : 0}px;background:#e11d48;color:#fff;font:bold 11px/14px sans-serif;border-radius:3px`;
    marksRoot.append(frame);
  }
  if (!drawn.length) return drawn;
  // As a popover it is drawn above modal dialogs too.
  marksLayer.popover = 'manual';
  marksLayer.style.cssText = 'all:initial;position:absolute;left:0;top:0;pointer-events:none';
  document.documentElement.append(marksLayer);
  marksLayer.showPopover();
  if (ms) marksTimer = setTimeout(clearMarks, ms);
  await nextFrame();
  return drawn;
}

function clearMarks() {
  clearTimeout(marksTimer);
  marksLayer.remove();
  marksRoot.replaceChildren();
}
