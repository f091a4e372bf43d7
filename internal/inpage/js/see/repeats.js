// Sending a large page's lines costs about as much as checking them, so a snapshot refers to those that Go holds already.

/** @typedef {{at: number, from: number, count: number}} Repeat a run of lines that the last snapshot had too */

const lastSent = {
  edition: 0,
  /** @type {WireLine[]} */
  wire: [],
};

/**
 * @param {WireLine[]} wire all with the same fields
 * @param {{sentAt: number}[]} origins for each, where it may have stood in the last snapshot
 * @param {number | undefined} held the edition that Go has, which is an older one if an answer was lost
 */
function withoutRepeats(wire, origins, held) {
  const known = held === lastSent.edition ? lastSent.wire : [];
  /** @type {Repeat[]} */
  const repeats = [];
  const lines = wire.filter((line, at) => {
    const from = origins[at].sentAt;
    origins[at].sentAt = at;
    if (from >= known.length || !hasSameFields(line, known[from])) return true;
    const run = repeats.at(-1);
    if (run && run.at + run.count === at && run.from + run.count === from) run.count++;
    else repeats.push({ at, from, count: 1 });
    return false;
  });
  lastSent.wire = wire;
  return { lines, repeats, edition: ++lastSent.edition };
}

/** @param {Record<string, unknown>} a @param {Record<string, unknown>} b */
function hasSameFields(a, b) {
  for (const field in a) if (a[field] !== b[field]) return false;
  return true;
}
