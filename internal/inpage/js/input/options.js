// Choosing options in a native select.

/** @param {string} text */
function plainLabel(text) {
  return text.replace(/\s+/g, ' ').trim().toLowerCase();
}

/** @template T @param {T[]} things @param {string} wanted
 * @param {(thing: T) => string} labelOf @param {(thing: T) => string | null | undefined} keyOf */
function pickExact(things, wanted, labelOf, keyOf) {
  return (
    things.find((thing) => tidy(labelOf(thing)) === wanted) ??
    things.find((thing) => keyOf(thing) === wanted) ??
    things.find((thing) => plainLabel(labelOf(thing)) === plainLabel(wanted))
  );
}

/** The one of several labelled things that is meant: by value, by label, then by a part of one label alone.
 * @template T @param {T[]} things @param {string} wanted
 * @param {(thing: T) => string} labelOf @param {(thing: T) => string | null | undefined} keyOf */
function pick(things, wanted, labelOf, keyOf) {
  /** Whole words only, so that "Level 1" is never "Level 19". @param {string} label */
  const words = (label) =>
    ` ${plainLabel(label)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  const partial = words(wanted).trim() ? things.filter((thing) => words(labelOf(thing)).startsWith(words(wanted))) : [];
  return pickExact(things, wanted, labelOf, keyOf) ?? (partial.length === 1 ? partial[0] : undefined);
}

/** @param {{id: number, values: string[], mode: 'only' | 'add' | 'remove', apply: boolean}} target */
function chooseNative({ id, values, mode, apply }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLSelectElement)) return { missing: values[0], options: [] };
  const options = [...el.options];
  const chosen = values.map(
    (value) =>
      options.find((o) => o.value === value) ??
      pick(
        options,
        value,
        (o) => o.label,
        (o) => o.value,
      ),
  );
  const labels = options.filter((option) => !option.matches(':disabled')).map((option) => option.label);
  const missing = values.find((_, index) => !chosen[index]);
  const disabled = chosen.find((option) => option?.matches(':disabled'))?.label;
  if (missing !== undefined || disabled !== undefined) return { missing, disabled, options: labels };
  /** @param {HTMLOptionElement} option */
  const stays = (option) => (chosen.includes(option) ? mode !== 'remove' : option.selected && mode !== 'only');
  /** @param {(option: HTMLOptionElement) => boolean} test */
  const labelsWhere = (test) => options.filter(test).map((option) => option.label);
  const result = {
    unseen: isUnseen(el),
    chosen: labelsWhere((option) => chosen.includes(option)),
    goal: labelsWhere(stays),
    dropped: el.multiple ? labelsWhere((option) => option.selected && !stays(option)) : [],
  };
  if (apply) {
    el.focus({ preventScroll: true });
    const selected = options.map(stays);
    for (const [index, option] of options.entries()) option.selected = selected[index];
    announceChange(el);
  }
  return result;
}
