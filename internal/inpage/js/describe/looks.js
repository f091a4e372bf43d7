// What tells a nameless control from its neighbours: its colour, shape and place.
// Only a snapshot asks, so that a hover or a move is no change to the model.

const MAX_LOOKS = 200;
/** Each colour, with the hue at which it ends. @type {[number, string][]} */
const HUES = [
  [15, 'red'],
  [45, 'orange'],
  [70, 'yellow'],
  [165, 'green'],
  [195, 'cyan'],
  [260, 'blue'],
  [295, 'purple'],
  [325, 'magenta'],
  [345, 'pink'],
  [361, 'red'],
];

/** The everyday word for a computed colour, or '' if it is faint or not in sRGB. @param {string} color */
function colourName(color) {
  const [red, green, blue, alpha = 1] = (color.match(/[\d.]+/g) ?? []).map(Number);
  if (!color.startsWith('rgb') || alpha < 0.5) return '';
  const [high, low] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (high - low < 30) return high < 50 ? 'black' : low > 235 ? 'white' : 'grey';
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  const name = HUES.find(([end]) => hue < end)?.[1] ?? '';
  if (name === 'red' && low > 160) return 'pink';
  if (name === 'magenta' && high < 170) return 'purple';
  return name === 'orange' && high < 170 ? 'brown' : name;
}

/** Such as "red circle", or '' for what paints no plain colour. @param {Element} el */
function paintOf(el) {
  const style = getComputedStyle(el);
  const drawn = el instanceof SVGGeometryElement;
  const colour = style.backgroundImage === 'none' ? colourName(drawn ? style.fill : style.backgroundColor) : '';
  if (!colour) return '';
  const { width, height } = boxOf(el);
  const even = Math.abs(width - height) <= 1;
  if (el instanceof SVGPolygonElement) return `${colour} ${el.points.length === 3 ? 'triangle' : 'polygon'}`;
  if (drawn && el.localName !== 'rect')
    return /circle|ellipse/.test(el.localName) ? `${colour} ${el.localName}` : colour;
  if (style.clipPath !== 'none' || style.transform !== 'none') return colour;
  const radius = Number.parseFloat(style.borderRadius) / (style.borderRadius.endsWith('%') ? 100 : width);
  if (radius >= 0.5) return even ? `${colour} circle` : colour;
  return `${colour} ${even ? 'square' : 'rectangle'}`;
}

/** The place of each box among the others, in words. @param {{x: number, y: number}[]} centres */
function placesOf(centres) {
  /** @param {number[]} values */
  const steps = (values) => values.sort((a, b) => a - b).filter((value, i) => !i || value - values[i - 1] > 4);
  const [columns, rows] = [steps(centres.map(({ x }) => x)), steps(centres.map(({ y }) => y))];
  return centres.map(({ x, y }) => {
    const [column, row] = [columns.findLastIndex((at) => at <= x) + 1, rows.findLastIndex((at) => at <= y) + 1];
    const words = [rows.length > 1 && `${row} from top`, columns.length > 1 && `${column} from left`];
    return words.filter(Boolean).join(', ');
  });
}

/** A hint for each control that has no words of its own, or only the icon that its neighbours have. @param {Line[]} lines */
function looksOf(lines) {
  const mute = lines
    .filter((line) => line.control && !line.name && !line.text && line.face && /^(icon: |$)/.test(line.hint))
    .filter((line) => !line.children.length && !TEXT_ROLES.has(line.role))
    .slice(0, MAX_LOOKS);
  /** @type {Map<Line, string>} */
  const looks = new Map();
  const board = (/** @type {Line} */ { el }) =>
    climb(el && parentOf(el), (box) => holdsAtLeast(box, 2) && box.localName !== 'tr');
  for (const group of Map.groupBy(mute, board).values()) {
    const hints = tally(group.map(({ hint }) => hint));
    const faces = group.map(({ face }) => /** @type {Element} */ (face));
    const places = placesOf(faces.map(boxOf).map((box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 })));
    group.forEach((line, index) => {
      if (line.hint && (line.row || hints.get(line.hint) === 1)) return;
      const words = [line.hint, paintOf(faces[index]), line.row ? '' : places[index]];
      looks.set(line, words.filter(Boolean).join(', '));
    });
  }
  return looks;
}
