// What the browser draws outside the page, and no picture shows: a dialog, and a dropdown's list.

/** @typedef {{index: number, label: string, selected: boolean, disabled: boolean}} ListOption */

let shownDialog = '';

/** @param {Tab | undefined} tab */
function showDialog(tab) {
  const dialog = tab?.dialog;
  const identity = dialog ? JSON.stringify([tab.id, dialog, tab.proposal]) : '';
  if (identity === shownDialog) return;
  shownDialog = identity;
  part('#dialog').hidden = !dialog;
  if (!dialog) return focusPage();
  const asksText = dialog.type === 'prompt';
  setText(part('#question'), dialog.type === 'beforeunload' ? 'Leave this page?' : dialog.message);
  part('#dismiss').hidden = dialog.type === 'alert';
  field('#answer').hidden = !asksText;
  field('#answer').value = tab.proposal;
  // Never OK itself: the dialog may open under a key that was meant for the page.
  part(asksText ? '#answer' : '#dialog').focus();
  if (asksText) field('#answer').select();
}

/** @param {boolean} accept */
function answerDialog(accept) {
  send({ type: 'dialog', accept, answer: field('#answer').value });
  shownDialog = 'answered'; // the next may be worded the same
}

/** @param {{tab: string, options: ListOption[] | null}} list */
function showList({ tab, options }) {
  const shown = (tab === front && options) || [];
  part('#list').hidden = shown.length === 0;
  part('#options').replaceChildren(
    ...shown.map((option) => {
      const button = document.createElement('button');
      button.textContent = option.label;
      button.disabled = option.disabled;
      button.ariaCurrent = String(option.selected);
      button.addEventListener('click', () => choose(option));
      return button;
    }),
  );
  part('#options [aria-current=true]')?.scrollIntoView({ block: 'nearest' });
}

/** @param {ListOption | {index: number}} option one that the list lacks only closes it */
function choose(option) {
  sendInput({ type: 'choose', option });
  focusPage();
}

function wireSheets() {
  part('#dialog').addEventListener('submit', (event) => {
    event.preventDefault();
    answerDialog(true);
  });
  part('#dialog').addEventListener('keydown', ({ key }) => key === 'Escape' && answerDialog(false));
  part('#dismiss').addEventListener('click', () => answerDialog(false));
  part('#unlist').addEventListener('click', () => choose({ index: -1 }));
}
