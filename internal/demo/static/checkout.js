import { mark, markAll, post } from './forms.js';

const DRAFT_DELAY_MS = 300;
const PAYMENT_LIMIT_MS = 20000;

const form = document.querySelector('[data-checkout]');
const frame = form.querySelector('iframe');
const paymentOrigin = new URL(frame.src).origin;
const alertBox = form.querySelector('[role=alert]');
const submit = form.querySelector('button');

let draftTimer;
// Drafts go one at a time, so that an older one never overtakes a newer one.
let draftSaved = Promise.resolve();

function saveDraft() {
  clearTimeout(draftTimer);
  draftSaved = draftSaved.then(() => post('/api/draft', new FormData(form)));
}

function showTotal() {
  const shipping = Number(form.elements.shipping.selectedOptions[0].dataset.price);
  const total = document.querySelector('[data-goods]');
  document.querySelector('[data-shipping-price]').textContent = `€${shipping}`;
  total.textContent = `€${Number(total.dataset.goods) + shipping}`;
}

/** Shows the basket as the server has it now. If that cannot be had, the server still refuses the old total. */
async function refreshSummary() {
  const html = await fetch('/checkout')
    .then((response) => response.text())
    .catch(() => '');
  const summary = new DOMParser().parseFromString(html, 'text/html').querySelector('aside');
  if (summary) document.querySelector('aside').replaceWith(summary);
  showTotal();
}

/**
 * Asks the payment frame to exchange the card for a token.
 * @returns {Promise<import('./forms.js').Answer & {token?: string}>}
 */
function requestToken() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    frame.contentWindow.postMessage('token', paymentOrigin, [port2]);
    AbortSignal.timeout(PAYMENT_LIMIT_MS).onabort = () =>
      resolve({ ok: false, message: 'The payment form did not answer' });
  });
}

/** @returns {Promise<import('./forms.js').Answer & {location?: string, outdated?: boolean}>} */
async function placeOrder() {
  const invalid = [...form.querySelectorAll(':invalid')];
  if (invalid.length > 0) {
    const fields = Object.fromEntries(invalid.map((field) => [field.name, field.dataset.hint]));
    return { ok: false, message: 'Check the marked fields', fields };
  }
  const shownTotal = document.querySelector('[data-goods]').textContent.replace('€', '');
  const card = await requestToken();
  if (!card.ok) return card;
  clearTimeout(draftTimer);
  await draftSaved;
  const data = new FormData(form);
  data.set('token', card.token);
  data.set('total', shownTotal);
  return post('/api/orders', data);
}

form.addEventListener('input', ({ target }) => {
  mark(target);
  clearTimeout(draftTimer);
  draftTimer = setTimeout(saveDraft, DRAFT_DELAY_MS);
});

form.addEventListener('change', ({ target }) => {
  if (target.name === 'shipping') showTotal();
  if (!target.validity.valid) mark(target, target.dataset.hint);
  saveDraft();
});

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  alertBox.textContent = '';
  submit.disabled = true;
  const answer = await placeOrder();
  if (answer.ok) return location.assign(answer.location);
  if (answer.outdated) await refreshSummary();
  submit.disabled = false;
  alertBox.textContent = answer.message;
  markAll(form, answer.fields);
});

// The browser may bring this page back as it was left, with the button still off, or put back the choice of shipping.
addEventListener('pageshow', () => {
  submit.disabled = false;
  showTotal();
});
