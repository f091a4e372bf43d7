// What a person types while the tab is theirs, so that Go can keep what is private from the caller.

const typing = {
  watched: false,
  edits: 0,
  /** @type {Set<HTMLInputElement | HTMLTextAreaElement>} */
  fields: new Set(),
  wake: () => {},
};

/** A card that the browser fills in goes to fields without the focus, and a closed shadow root hides the target.
 * @param {Event} event */
function noteTyping(event) {
  const [target] = event.composedPath();
  const el = target instanceof Element && isField(target) ? target : focusedElement();
  if (!event.isTrusted || !(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return;
  if (el.type === 'checkbox' || el.type === 'radio') return;
  typing.fields.add(el);
  typing.edits++;
  typing.wake();
}

/** @param {{on: boolean}} request */
function watchTyping({ on }) {
  if (on && !typing.watched) typing.fields.clear();
  typing.watched = on;
  if (on) addEventListener('input', noteTyping, true);
  else removeEventListener('input', noteTyping, true);
}

/** With `after`, it answers at the next edit, before the page can send the value away and leave.
 * @param {{after?: number}} request */
async function typedFields({ after }) {
  if (after === typing.edits) {
    await new Promise((resolve) => {
      typing.wake = () => resolve(null);
      setTimeout(resolve, 1000);
    });
  }
  const fields = [...typing.fields].map((el) => ({
    id: identityFor(el).id,
    name: nameOf(el, 'textbox'),
    param: el.name,
    value: el.value,
    declared: privacyOf(el) !== 0,
  }));
  return { edits: typing.edits, fields };
}

/** From now on the field is shown as a password is. @param {{id: number}} field */
function concealField({ id }) {
  const el = elementOf(id);
  if (el instanceof HTMLInputElement) passwordFields.add(el);
}
