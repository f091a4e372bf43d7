// The lines that differ between two models, without those that tickers have changed.

const MAX_DIFF_LINES = 400;

/** @typedef {{lines: Line[], ids: (number | undefined)[]}} Baseline */

/** @returns {Baseline} */
function baseline() {
  return { lines: model.lines, ids: model.lines.map((line) => line.identity?.id) };
}

/** @param {Line} line @param {number | undefined} id */
function signature(line, id) {
  return `${id} ${line.role} ${line.name}\n${line.text}\n${line.states.filter((state) => state !== 'transparent')}`;
}

/** What differs between an earlier model and the present one. @param {Baseline} old */
function difference(old) {
  const { lines } = model;
  const same = (/** @type {number} */ i, /** @type {number} */ j) => {
    const [was, is, id] = [old.lines[i], lines[j], old.ids[i]];
    if (id !== is.identity?.id) return false;
    return (
      was === is ||
      (was.role === is.role && was.name === is.name && was.text === is.text && was.states === is.states) ||
      signature(was, id) === signature(is, id)
    );
  };
  let [start, oldEnd, end] = [0, old.lines.length, lines.length];
  while (start < oldEnd && start < end && same(start, start)) start++;
  while (oldEnd > start && end > start && same(oldEnd - 1, end - 1)) [oldEnd, end] = [oldEnd - 1, end - 1];
  const says = (/** @type {{line: Line}} */ { line }) =>
    line.name || line.text || line.wantsRef || /dialog|alert|status|menu|tooltip|progressbar/.test(line.role);
  const was = old.lines
    .slice(start, oldEnd)
    .map((line, i) => ({ line, id: old.ids[start + i] }))
    .filter(says);
  const is = lines
    .slice(start, end)
    .map((line) => ({ line, id: line.identity?.id }))
    .filter(says);
  const [removed, stayed] = partition(was, is);
  const [added, remain] = partition(is, was);
  // Lines that read alike cannot be told to have changed places.
  const key = (/** @type {Entry} */ { line, id }) => signature(line, id);
  const copies = tally([...was, ...is].map(key));
  const [before, after] = [stayed, remain].map((entries) => entries.filter((entry) => copies.get(key(entry)) === 2));
  const firstMoved = after.findIndex((entry, i) => key(entry) !== key(before[i]));
  return { added, removed, moved: firstMoved < 0 ? [] : after.slice(firstMoved) };
}

/** @typedef {{line: Line, id: number | undefined}} Entry */

/** Splits entries into those that the others lack and those that they have.
 * @param {Entry[]} entries @param {Entry[]} others */
function partition(entries, others) {
  const spare = tally(others.map(({ line, id }) => signature(line, id)));
  /** @type {[Entry[], Entry[]]} */
  const parts = [[], []];
  for (const entry of entries) {
    const key = signature(entry.line, entry.id);
    const count = spare.get(key) ?? 0;
    spare.set(key, count - 1);
    parts[count > 0 ? 1 : 0].push(entry);
  }
  return parts;
}

/** Whether a line is a message, which is sent however many other lines have changed. @param {Line} line @param {Line} previous */
function isTelling(line, previous) {
  return (
    LIVE_ROLES.has(line.role) || line.role.endsWith('dialog') || (line.role === 'text' && LIVE_ROLES.has(previous.role))
  );
}

/** A line that is reported alone needs more than one in its place: a cell its row, text its urgency,
 * and an option its list. @param {Line} line @param {Line[]} lists */
function wireChange(line, lists) {
  const el = anchorOf(line);
  const wire = wireLine(
    line,
    line.role === 'text' && el && (el.closest(LIVE_SELECTOR) || isNotice(el)) ? IS_MESSAGE : 0,
  );
  const lead = CELL_ROLES.has(line.role) ? el?.parentElement?.firstElementChild : null;
  if (lead && lead !== el) wire.w ??= shorten(tidy(lead.textContent ?? ''), 40);
  if (line.role === 'option' && lists.length > 1) wire.w ??= lists.find((list) => list.el?.contains(el))?.name;
  return wire;
}

/** A card that has changed places stands for the links and words in it. @param {Entry[]} entries */
function withoutParts(entries) {
  /** @type {Element | null} */
  let whole = null;
  return entries.filter(({ line }) => {
    if (whole && encloses(whole, anchorOf(line))) return false;
    whole = line.control && line.name ? line.el : null;
    return true;
  });
}

/** The difference without tickers, ready for Go. @param {Baseline | null} old */
function changesSince(old) {
  const { added, removed, moved } = old ? difference(old) : { added: [], removed: [], moved: [] };
  const shape = (/** @type {Entry} */ { line }) =>
    `${line.role} ${skeleton(line.name)} ${skeleton(line.text)} ${line.states}`;
  const formerly = Map.groupBy(removed, shape);
  /** @type {Set<Entry>} */
  const dropped = new Set([...added, ...removed].filter(({ line }) => isNoise(line)));
  let unsure = 0;
  for (const entry of added) {
    const previous = formerly.get(shape(entry))?.shift();
    if (!previous) continue;
    const verdict = dropped.has(entry) ? 'ticker' : judgeRecount(entry.line);
    if (verdict === 'ticker') dropped.add(entry).add(previous);
    else dropped.delete(previous);
    if (verdict === 'unsure') unsure += 2;
  }
  const [fresh, gone] = [added, removed].map((entries) => entries.filter((entry) => !dropped.has(entry)));
  const order = moved.filter(({ line }) => !isNoise(line));
  // An element that now stands for something else is one change, not a loss and a gain.
  const formerIds = new Map(gone.map(({ line, id }) => [line.el, id]));
  const successors = new Map(
    fresh.map(({ line, id }) => [line, id && formerIds.get(line.el) !== id ? formerIds.get(line.el) : undefined]),
  );
  const lists = fresh.length ? model.lines.filter(({ role }) => role === 'listbox') : [];
  const send = (/** @type {Entry[]} */ entries) =>
    entries
      .filter(({ line }, i) => i < MAX_DIFF_LINES || isTelling(line, entries[i - 1].line))
      .slice(0, 2 * MAX_DIFF_LINES)
      .map(({ line, id }) => ({ ...wireChange(line, lists), i: id, p: successors.get(line) }));
  return {
    added: send(fresh),
    removed: send(gone),
    moved: send(withoutParts(order.slice(0, MAX_DIFF_LINES)).slice(0, 12)),
    unsent: Math.max(0, fresh.length - MAX_DIFF_LINES) + Math.max(0, gone.length - MAX_DIFF_LINES),
    sure: fresh.length + gone.length + order.length > unsure,
    fresh: fresh.map(({ line }) => line),
    gone: gone.map(({ line }) => line),
    passed: takePassedMessages(old?.lines ?? []),
  };
}
