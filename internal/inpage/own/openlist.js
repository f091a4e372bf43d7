// Runs in an isolated world, for the viewer: a screencast does not show a native dropdown's list.

/** The options of the dropdown that has this document's focus. In a tab that is not in front, Chrome opens no list.
 * With a choice, it closes any list, and chooses that option if its label is still the same.
 * @param {{index: number, label: string} | null} choice
 * @returns {string} JSON */
function openList(choice) {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  if (!(el instanceof HTMLSelectElement) || el.multiple || el.size > 1) {
    return JSON.stringify({ inFrame: Boolean(el?.matches('iframe, frame')) });
  }
  const options = [...el.options]
    .filter((option) => getComputedStyle(option).display !== 'none')
    .map((option) => ({
      index: option.index,
      label: option.label,
      selected: option.selected,
      disabled: option.matches(':disabled'),
    }));
  if (choice) {
    const chosen = options.find(({ index, label }) => index === choice.index && label === choice.label);
    // Only the loss of the focus lets a script close the list.
    if (CSS.supports('selector(:open)') && el.matches(':open')) el.blur();
    el.focus({ preventScroll: true });
    if (chosen && !chosen.disabled && !chosen.selected) {
      el.selectedIndex = chosen.index;
      el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
      el.dispatchEvent(new Event('change', { bubbles: true }));
    }
  }
  return JSON.stringify({ options });
}
