/**
 * @typedef {object} Answer The server's JSON, and whether its status was a success.
 * @property {boolean} ok
 * @property {string} [message]
 * @property {Record<string, string>} [fields] Why each refused field is wrong.
 */

/**
 * @param {string} path
 * @param {FormData} data
 * @returns {Promise<Answer>}
 */
export async function post(path, data) {
  try {
    const response = await fetch(path, { method: 'POST', body: new URLSearchParams(data) });
    return { ...(await response.json()), ok: response.ok };
  } catch {
    return { ok: false, message: 'The server did not answer' };
  }
}

/**
 * Shows why a field is wrong or, with no message, that it no longer is.
 * @param {HTMLElement} field
 * @param {string} [message]
 */
export function mark(field, message = '') {
  field.ariaInvalid = message ? 'true' : null;
  const note = document.getElementById(field.getAttribute('aria-describedby'));
  if (note.textContent !== message) note.textContent = message;
}

/**
 * Marks the fields that were refused, and moves to the first.
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} [fields]
 */
export function markAll(form, fields = {}) {
  for (const field of form.querySelectorAll('input, select')) mark(field, fields[field.name]);
  form.querySelector('[aria-invalid]')?.focus();
}
