// The sums of money that a control stands for, so that a yes to one sum is no yes to another.

/** @type {RegExp | undefined} */
let amountPattern;

/** Every number beside a currency's sign or code, as it is written. @param {string} text @returns {string[]} */
function amountsIn(text) {
  if (!amountPattern) {
    const words = [...Intl.supportedValuesOf('currency'), 'kr', 'zł', 'Kč', 'Ft', 'lei', 'Rs', 'Fr'].join('|');
    const unit = String.raw`(?:\p{Sc}|[円元원]|(?<!\p{L})(?:${words})(?!\p{L}))`;
    const number = String.raw`\d{1,15}(?:[.,'’]\d{1,3}|[ \u00a0\u202f]\d{3}(?!\d)){0,6}`;
    const gap = String.raw`[ \u00a0\u202f]?`;
    amountPattern = new RegExp(`${unit}\\.?${gap}${number}|${number}${gap}${unit}(?!${gap}\\d)`, 'gu');
  }
  return text.match(amountPattern) ?? [];
}

/** Those in the control's own words if it has any, else in its row, its dialog or the whole page.
 * @param {{id?: number}} control */
function amountsFor({ id }) {
  const el = id ? elementOf(id) : null;
  const dialog = el?.closest('dialog,[role=dialog],[role=alertdialog]');
  const places = [
    () => el && nameOf(el, roleOf(el)),
    () => el && identityOfElement.get(el)?.label,
    () => dialog && shownText(dialog),
    () => document.body && shownText(document.body),
  ];
  for (const place of places) {
    const amounts = amountsIn(place() ?? '');
    if (amounts.length) return amounts;
  }
  return [];
}
