import { mark, markAll, post } from './forms.js';

const form = document.querySelector('form');

form.addEventListener('input', ({ target }) => mark(target));

addEventListener('message', async ({ source, data, ports }) => {
  if (source !== parent || data !== 'token') return;
  const { fields, ...answer } = await post('/pay/token', new FormData(form));
  markAll(form, fields);
  ports[0].postMessage(answer);
});
