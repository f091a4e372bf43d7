const form = document.querySelector('[data-return]');

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const sent = confirm(`Send back the ${form.querySelector('select').value}?`);
  form.querySelector('[role=status]').textContent = sent ? 'A real shop would now expect your parcel' : 'You keep it';
});
