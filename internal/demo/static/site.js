import { post } from './forms.js';

const TOAST_MS = 4000;

/** @param {string} message */
function toast(message) {
  const note = document.createElement('p');
  note.textContent = message;
  document.querySelector('[data-toasts]').append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** @param {{count: number, total: number, items: {id: string, price: number, quantity: number}[]}} basket */
function showBasket({ count, total, items }) {
  document.querySelector('[data-count]').textContent = count;
  const totalCell = document.querySelector('[data-total]');
  if (!totalCell) return;
  totalCell.textContent = `€${total}`;
  document.querySelector('[data-if-empty]').hidden = count > 0;
  document.querySelector('[data-if-filled]').hidden = count === 0;
  for (const line of document.querySelectorAll('[data-line]')) {
    const item = items.find(({ id }) => id === line.dataset.line);
    if (!item) {
      line.remove();
      continue;
    }
    line.querySelector('[data-quantity]').textContent = item.quantity;
    line.querySelector('[data-line-total]').textContent = `€${item.price * item.quantity}`;
    line.querySelector('[value=fewer]').disabled = item.quantity === 1;
  }
}

for (const form of document.querySelectorAll('[data-basket]')) {
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const answer = await post('/api/basket', new FormData(form, event.submitter));
    if (answer.ok) showBasket(answer);
    if (answer.message) toast(answer.message);
  });
}

const banner = document.querySelector('[data-cookies]');
banner?.addEventListener('submit', async (event) => {
  event.preventDefault();
  const answer = await post('/api/consent', new FormData(event.target, event.submitter));
  if (answer.ok) banner.remove();
  else toast(answer.message);
});
