// Whether a locator would find an action's target alone, so that a saved flow need not guess.

/** Above this many controls of one name, trying the locator would slow the action, and their rows are compared as shown. */
const MOST_TWINS_TRIED = 300;

/** @param {{role: string, name: string, row?: string}} locator */
function foundBy({ role, name, row }) {
  return inModelByRole(document, { kind: 'role', source: role, text: name, exact: true, row });
}

/** @param {{role: string, name: string, row: string}} locator */
function locatorFinds(locator) {
  return foundBy(locator).length > 0;
}

/** @param {Element} el */
function standingOf(el) {
  const line = model.lines.find((line) => line.el === el);
  if (!line) return { unsure: true };
  const [role, name] = [line.role, captionOf(line)];
  const twins = foundBy({ role, name });
  if (twins.length < 2) return { role, name, row: line.row, unsure: twins[0] !== el };
  // A field's value is no name for it, but a clickable box's words are.
  let row = line.row || (name || isField(el) || line.text.length > 60 ? '' : line.text);
  if (twins.length > MOST_TWINS_TRIED) {
    const alike = model.lines.some((other) => other !== line && other.role === role && other.row === row);
    return { role, name, row, shared: row.split(' · ').map((_, index) => index), unsure: !row || alike };
  }
  let found = row ? foundBy({ role, name, row }) : twins;
  if (!found.includes(el)) [row, found] = ['', twins];
  const pieces = row.split(' · ');
  const shared = pieces.flatMap((piece, index) =>
    pieces.length > 1 && foundBy({ role, name, row: piece }).length > 1 ? index : [],
  );
  return { role, name, row, shared, place: found.length > 1 ? found.indexOf(el) + 1 : 0 };
}
