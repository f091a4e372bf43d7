// A menu or a dialog acts on whatever opened it, though its own words are the same for every record.

/** @param {Element | null} el */
function openedLayerOf(el) {
  return climb(el, (box) => box.matches(`[role=menu],${DIALOG_SELECTOR}`));
}

/** The identity and role of the target of the action that brought a control, the number of that action,
 * and where its menu then was.
 * @typedef {{opener?: number, role?: string, action: number, place: string}} Opening */

/** @param {Element} el @returns {Opening} */
function openingNow(el) {
  const { identity, number } = lastAction;
  return { opener: identity?.id, role: identity?.role, action: number, place: placeOfMenu(el) };
}

/** @param {Element} el */
function placeOfMenu(el) {
  const menu = lastAction.number && el.role?.startsWith('menuitem') ? el.closest('[role=menu]') : null;
  const box = menu?.getBoundingClientRect();
  return box ? `${Math.round(box.x / 8)} ${Math.round(box.y / 8)}` : '';
}

/** Whether a control has come back, or its menu has moved, in answer to another control than the one that first brought it.
 * @param {Identity} old @param {Line} line */
function isOpenedAnew({ opening, pass: lastSeen }, { el, control }) {
  const by = lastAction.identity;
  if (!el || !control || opening.action === lastAction.number || (by && by.id === opening.opener)) return false;
  const alike = Boolean(by) && by?.role === opening.role;
  const floats = () => climb(el, (box) => keptOf.get(box)?.floats) !== null;
  const away = lastSeen < pass - 1;
  if (!away && !(alike && opening.place)) return false;
  const layer = openedLayerOf(el);
  if (layer && layer === lastAction.layer) return false;
  return away ? layer !== null || (alike && floats()) : floats() && opening.place !== placeOfMenu(el);
}
