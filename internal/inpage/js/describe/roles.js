// Roles by WAI-ARIA and HTML-AAM.

const CONTROL_ROLES = wordSet(`button link textbox searchbox checkbox radio switch combobox listbox option menuitem
  menuitemcheckbox menuitemradio slider spinbutton tab treeitem`);
const CELL_ROLES = wordSet('cell gridcell columnheader rowheader');
/** Roles that get a line in the snapshot without being controls. */
const STRUCTURE_ROLES = wordSet(`alert alertdialog article banner blockquote cell columnheader complementary
  contentinfo deletion dialog feed figure form grid gridcell group heading img list listitem log main menu menubar meter
  navigation paragraph progressbar radiogroup region row rowheader search status table tablist tabpanel timer toolbar
  tooltip tree treegrid application`);
const OTHER_ROLES = wordSet(`caption code definition directory document emphasis generic image insertion mark marquee
  math none note presentation rowgroup scrollbar separator strong subscript superscript term time`);

const TAG_ROLES = new Map(
  Object.entries({
    address: 'group',
    article: 'article',
    blockquote: 'blockquote',
    button: 'button',
    caption: 'caption',
    code: 'code',
    datalist: 'listbox',
    dd: 'definition',
    del: 'deletion',
    details: 'group',
    dfn: 'term',
    dialog: 'dialog',
    dt: 'term',
    em: 'emphasis',
    fieldset: 'group',
    figure: 'figure',
    form: 'form',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hgroup: 'group',
    hr: 'separator',
    ins: 'insertion',
    li: 'listitem',
    main: 'main',
    mark: 'mark',
    math: 'math',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    optgroup: 'group',
    option: 'option',
    output: 'status',
    p: 'paragraph',
    progress: 'progressbar',
    s: 'deletion',
    search: 'search',
    strong: 'strong',
    sub: 'subscript',
    summary: 'button',
    sup: 'superscript',
    table: 'table',
    tbody: 'rowgroup',
    textarea: 'textbox',
    tfoot: 'rowgroup',
    thead: 'rowgroup',
    time: 'time',
    tr: 'row',
    ul: 'list',
  }),
);

const INPUT_ROLES = new Map(
  Object.entries({
    button: 'button',
    checkbox: 'checkbox',
    file: 'button',
    hidden: 'none',
    image: 'button',
    number: 'spinbutton',
    radio: 'radio',
    range: 'slider',
    reset: 'button',
    search: 'searchbox',
    submit: 'button',
  }),
);

/** @param {Element} el @param {string} tag */
function roleOf(el, tag = el.localName) {
  const declared = el.getAttribute('role');
  for (const word of declared ? declared.toLowerCase().split(/\s+/) : []) {
    if (word === 'none' || word === 'presentation') {
      if (el.matches('a[href],button,input,select,textarea,[tabindex],[aria-describedby]') || isLabelled(el)) break;
      return 'none';
    }
    if ((word === 'region' || word === 'form') && !isLabelled(el) && !el.hasAttribute('title')) continue;
    if (word === 'image') return 'img';
    if (word === 'directory') return 'list';
    if (CONTROL_ROLES.has(word) || STRUCTURE_ROLES.has(word) || OTHER_ROLES.has(word)) return word;
  }
  return nativeRole(el, tag);
}

/** @param {Element} el */
function isLabelled(el) {
  return Boolean(el.getAttribute('aria-label')?.trim()) || referenced(el, 'aria-labelledby').length > 0;
}

/** @param {Element} el @param {string} tag @returns {string} */
function nativeRole(el, tag) {
  switch (tag) {
    case 'a':
    case 'area':
      return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : 'generic';
    case 'input': {
      const input = /** @type {HTMLInputElement} */ (el);
      const role = INPUT_ROLES.get(input.type) ?? 'textbox';
      return input.list && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
    }
    case 'select':
      return el.hasAttribute('multiple') || /** @type {HTMLSelectElement} */ (el).size > 1 ? 'listbox' : 'combobox';
    case 'img':
      return el.getAttribute('alt') === '' && !isLabelled(el) && !el.getAttribute('title') ? 'none' : 'img';
    case 'svg':
      return 'img';
    case 'section':
      return isLabelled(el) || el.getAttribute('title')?.trim() ? 'region' : 'generic';
    case 'aside':
      return el.parentElement?.closest('article,aside,nav,section') &&
        !isLabelled(el) &&
        !el.getAttribute('title')?.trim()
        ? 'generic'
        : 'complementary';
    case 'header':
    case 'footer':
      if (el.parentElement?.closest('article,aside,main,nav,section')) return 'generic';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'td':
      return el.closest('table')?.getAttribute('role')?.endsWith('grid') ? 'gridcell' : 'cell';
    case 'th': {
      const scope = el.getAttribute('scope') ?? (watched(sharesRowWithData, el) ? 'row' : 'col');
      return scope.startsWith('row') ? 'rowheader' : 'columnheader';
    }
    default:
      return TAG_ROLES.get(tag) ?? 'generic';
  }
}

/** @param {Element} header */
function sharesRowWithData(header) {
  return Boolean(header.parentElement?.querySelector('td:not(:empty)'));
}

/** Whether the table only arranges the page, so that its rows and cells mean nothing.
 * @param {HTMLTableElement} table */
function isLayoutTable(table) {
  const declared = table.getAttribute('role');
  if (declared) return declared === 'none' || declared === 'presentation';
  if (table.caption || table.tHead || table.querySelector(':scope > * > tr > th')) return false;
  return table.querySelector('table') !== null || [...table.rows].every((row) => row.cells.length < 2);
}

/** Whether the element is the outermost part of a rich-text editor. @param {Element} el */
function isEditorRoot(el) {
  if (!(el instanceof HTMLElement) || !el.isContentEditable || el === document.documentElement) return false;
  return el === document.body || !el.parentElement?.isContentEditable; // design mode makes the root editable too
}
