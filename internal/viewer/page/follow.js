// Which tab is in front. It never changes under a person's hands, and not before they could read why a tab has gone.

/** How long the view stays with a tab after its last action, and with one that has gone. */
const LINGER_MS = 1500;
const EXPLAIN_MS = 5000;

let lastActed = '';
let acts = 0;
/** Whether a command has acted since the view last moved, or since its tab went. */
let behind = false;
let stayUntil = 0;
/** Whether the pointer is on its way to one of the tab's buttons. */
let aiming = false;

/** @param {number} ms */
function stayFor(ms) {
  stayUntil = Math.max(stayUntil, performance.now() + ms);
}

/** @param {{lastActed: string, acts: number}} news */
function noteAction(news) {
  if (news.acts !== acts) {
    behind = true;
    if (news.lastActed === front) stayFor(LINGER_MS);
  }
  ({ lastActed, acts } = news);
}

function noteFrontGone() {
  behind = false;
  stayFor(EXPLAIN_MS);
}

/** The tab that the view should move to at once, if any. @param {Tab[]} before the tabs as they were */
function calledTo(before) {
  const calling = tabs.filter(
    (tab) => callsPerson(tab) && !before.some((was) => was.id === tab.id && was.asked === tab.asked),
  );
  const popup = calling.find((tab) => tab.opener === front);
  if (!departed) return popup ?? (frontMode() === 'watching' && !aiming ? calling[0] : undefined);
  const { opener, name } = departed;
  return (
    tabs.find((tab) => tab.id === opener && isMine(modeOf(tab))) ??
    tabs.find((tab) => name && tab.name === name && !before.some((was) => was.id === tab.id && was.name === name)) ??
    calling[0]
  );
}

function follow() {
  const needy = tabs.find((tab) => tab.asked)?.id;
  if (!front) return bringToFront(needy ?? lastActed);
  const free = ['watching', 'closed', 'ended', 'crashed'].includes(frontMode()) && !frontTab()?.dialog;
  if (!free || aiming || !field('#follow').checked || performance.now() < stayUntil) return;
  if (needy || (lastActed && (behind || !departed))) bringToFront(needy ?? lastActed);
}

function wireFollowing() {
  const buttons = part('#buttons');
  buttons.addEventListener('pointermove', () => {
    aiming = true;
  });
  for (const type of ['pointerleave', 'pointercancel', 'click']) {
    buttons.addEventListener(type, () => {
      aiming = false;
    });
  }
  // A finger or a key gives no warning, and the daemon's answer takes a moment.
  for (const type of ['pointerdown', 'focusin', 'click']) buttons.addEventListener(type, () => stayFor(LINGER_MS));
  setInterval(follow, LINGER_MS / 6);
}
