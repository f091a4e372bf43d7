// Forms that the browser's own validation has kept from being sent.

const validation = {
  /** The fields that were found invalid since the action's last click or Enter. @type {Element[]} */
  fields: [],
  /** What that click or key went to. @type {Element | null} */
  pressed: null,
  byKey: false,
};

function resetValidation() {
  Object.assign(validation, { fields: [], pressed: null, byKey: false });
}

/** These events do not leave a shadow root. @param {Document | ShadowRoot} root */
function watchValidation(root) {
  /** @param {Event} event */
  const note = (event) => {
    const { type, target } = event;
    if (!activity.acting || !event.isTrusted || !(target instanceof Element)) return;
    if (type === 'invalid') {
      if (validation.pressed) validation.fields.push(target);
    } else if (type === 'submit') validation.fields = [];
    else if (type === 'click' || (event instanceof KeyboardEvent && event.key === 'Enter'))
      Object.assign(validation, { fields: [], pressed: target, byKey: type !== 'click' });
  };
  // Chrome lists a node's listeners of every world, so one of ours on the document would pass for the page's.
  const place = root === document ? window : root;
  for (const type of ['click', 'keydown', 'invalid', 'submit']) place.addEventListener(type, note, true);
}

/** The field that stopped the form. A script's checkValidity fires the same event, but moves no focus and has no submit button. */
function stoppingField() {
  const { fields, pressed, byKey } = validation;
  const button = /** @type {HTMLButtonElement | null} */ (pressed?.closest('button,input') ?? null);
  const submits = /^(submit|image)$/.test(button?.type ?? '') && !button?.formNoValidate && !button?.form?.noValidate;
  const field = fields.find(
    (el) =>
      (submits && button?.form && /** @type {HTMLInputElement} */ (el).form === button.form) ||
      (el === focusedElement() && (byKey || el !== pressed)),
  );
  return field && wireElement(field);
}
