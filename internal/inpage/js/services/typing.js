// What a person types while the tab is theirs, so that Go can keep what is private from the caller.

/** Tells Go at once, before the page can send the value away and leave. Go has put the function into this world.
 * @param {Event} event */
function noteTyping(event) {
  // A card that the browser fills in goes to fields without the focus, and a closed shadow root hides the target.
  const [target] = event.composedPath();
  const el = target instanceof Element && isField(target) ? target : focusedElement();
  if (!event.isTrusted || !(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return;
  if (el.type === 'checkbox' || el.type === 'radio') return;
  forgetPerCall();
  const field = { id: identityFor(el).id, name: nameOf(el, 'textbox'), param: el.name, value: el.value };
  Reflect.get(globalThis, 'personTyped')(JSON.stringify({ ...field, declared: privacyOf(el) !== 0 }));
}

/** @param {{on: boolean}} request */
function watchTyping({ on }) {
  if (on) addEventListener('input', noteTyping, true);
  else removeEventListener('input', noteTyping, true);
}

/** From now on the field is shown as a password is. @param {{id: number}} field */
function concealField({ id }) {
  const el = elementOf(id);
  if (el instanceof HTMLInputElement) passwordFields.add(el);
}
