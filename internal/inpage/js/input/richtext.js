// A rich editor's content as Markdown, and HTML pasted into it.

/** @param {string} text */
function escapeMarkdown(text) {
  return text.replace(/[\\`*[\]]|~(?=~)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');
}

/** @typedef {ReturnType<typeof marksOf> & {text: string, verbatim?: boolean}} Run */

/** @param {Node} node @param {Element} root @returns {Run[]} */
function runsOf(node, root) {
  const parent = parentOf(node) ?? root;
  if (node instanceof Text) {
    const collapses = getComputedStyle(parent).whiteSpaceCollapse === 'collapse';
    const text = node.data.replace(/[\u200b\ufeff]/g, '');
    return [
      {
        ...marksOf(parent, root),
        text: (collapses ? text.replace(/[ \t\r\n]+/g, ' ') : text).replaceAll('\u00a0', ' '),
      },
    ];
  }
  if (!(node instanceof Element) || !isDrawn(node)) return [];
  if (node.localName === 'br') return [{ ...marksOf(parent, root), text: '\n' }];
  const source = node instanceof HTMLImageElement && node.getAttribute('src');
  if (source)
    return [
      { ...marksOf(parent, root), text: `![${escapeMarkdown(node.alt)}](${destination(source)})`, verbatim: true },
    ];
  return childrenOf(node).flatMap((child) => runsOf(child, root));
}

/** @param {string} address */
function destination(address) {
  return address.replaceAll(' ', '%20').replace(/[\\()]/g, '\\$&');
}

/** Wraps the longest stretches that share a mark, the outer marks first.
 * @param {Run[]} runs @param {('link' | 'bold' | 'italics' | 'strike' | 'code')[]} marks @returns {string} */
function inlineMarkdown(runs, marks = ['link', 'bold', 'italics', 'strike', 'code']) {
  const [mark, ...inner] = marks;
  if (!mark) return runs.map((run) => (run.code || run.verbatim ? run.text : escapeMarkdown(run.text))).join('');
  let out = '';
  for (let from = 0, to = 0; from < runs.length; from = to) {
    const on = runs[from][mark];
    while (to < runs.length && runs[to][mark] === on) to++;
    const [, lead, text, trail] = /^(\s*)(.*?)(\s*)$/s.exec(inlineMarkdown(runs.slice(from, to), inner)) ?? [];
    const ticks = text.includes('`') ? ['`` ', ' ``'] : ['`', '`'];
    const signs = {
      link: ['[', `](${destination(String(on))})`],
      bold: ['**', '**'],
      italics: ['*', '*'],
      strike: ['~~', '~~'],
      code: ticks,
    };
    out += lead + (on && text ? signs[mark].join('\0').replace('\0', () => text) : text) + trail;
  }
  return out;
}

/** @typedef {{text: string, kind?: 'item' | 'code' | 'quote'}} Block */

/** @param {Block[]} blocks */
function joinBlocks(blocks) {
  return blocks
    .map(({ text, kind }, i) => (!i ? '' : kind === 'item' && blocks[i - 1].kind ? '\n' : '\n\n') + text)
    .join('');
}

/** @param {Element} list @param {Element} root @returns {Block[]} */
function listBlocks(list, root) {
  /** @type {number[]} */
  const counts = [];
  return [...list.children].filter(isDrawn).flatMap((item) => {
    const blocks = item.localName === 'li' ? blocksOf(item, root) : listBlocks(item, root);
    // Quill and Draft keep their lists flat, and name the depth and the kind on each item.
    const depth = Number(/(?:ql-indent-|-depth)(\d+)/.exec(item.className)?.[1] ?? 0);
    const numbered = (item.getAttribute('data-list') ?? (list.localName === 'ol' ? 'ordered' : '')) === 'ordered';
    const onlyNests = blocks[0]?.kind === 'item';
    if (!blocks.length) return [];
    if (!onlyNests) counts.splice(depth, counts.length, numbered ? (counts[depth] ?? 0) + 1 : 0);
    const marker = onlyNests ? '    ' : numbered ? `${counts[depth]}. ` : '- ';
    const margin = '    '.repeat(depth);
    return {
      kind: 'item',
      text:
        margin +
        marker +
        joinBlocks(blocks)
          .replace(/\n\n(?=\s*(-|\d+\.) )/g, '\n')
          .replace(/\n(?=.)/g, `\n${margin}    `),
    };
  });
}

/** @param {Element} el @param {Element} root @returns {Block[]} */
function blockOf(el, root) {
  const name = el.localName;
  if (name === 'hr') return [{ text: '---' }];
  if (name === 'ul' || name === 'ol') return listBlocks(el, root);
  if (el.matches('pre,code,.ql-code-block-container')) {
    const code = shownText(el).replace(/\n$/, '');
    const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    return [{ text: `${fence}\n${code}\n${fence}` }];
  }
  if (el instanceof HTMLTableElement && el.rows.length) {
    /** @param {Element} cell */
    const text = (cell) => tidy(joinBlocks(blocksOf(cell, root))).replaceAll('|', '\\|');
    const rows = [...el.rows].map((row) => [...row.cells].map(text));
    rows.splice(
      1,
      0,
      rows[0].map(() => '---'),
    );
    return [{ text: rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n') }];
  }
  const blocks = blocksOf(el, root);
  if (!blocks.length) return [];
  if (name === 'blockquote') return [{ text: joinBlocks(blocks).replace(/^/gm, '> ').replace(/^> $/gm, '>') }];
  return /^h[1-6]$/.test(name) ? [{ text: `${'#'.repeat(Number(name[1]))} ${tidy(joinBlocks(blocks))}` }] : blocks;
}

/** @param {Element} el @param {Element} root @returns {Block[]} */
function blocksOf(el, root) {
  /** @type {Block[]} */
  const blocks = [];
  /** @type {Run[]} */
  let runs = [];
  const endParagraph = () => {
    const lines = inlineMarkdown(runs)
      .trim()
      .split(/ *\n+ */);
    const text = lines.map((line) => line.replace(/^(?=[#>|]|[-+] |-{3})|(?<=^\d+)(?=[.)] )/, '\\')).join('\\\n');
    if (text) blocks.push({ text });
    runs = [];
  };
  for (const child of childrenOf(el)) {
    if (child instanceof Element && child.matches('[data-slate-placeholder]')) continue;
    if (child instanceof Element && child.localName !== 'img' && isDrawn(child) && isBlock(child)) {
      endParagraph();
      blocks.push(...blockOf(child, root));
    } else runs.push(...runsOf(child, root));
  }
  endParagraph();
  return blocks;
}

/** @param {{id: number}} target @returns {string | null} null unless it is a rich editor */
function editorMarkdown({ id }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLElement) || !isEditorRoot(el) || el.classList.contains('cm-content')) return null;
  return el.contentEditable === 'plaintext-only' ? null : joinBlocks(blocksOf(el, el));
}

/** Pastes over the selection. An element with no editor behind it gets the HTML as the browser would put it.
 * @param {{id: number, html: string, text: string}} target */
async function pasteHTML({ id, html, text }) {
  await nextFrame(); // the editor learns of the selection
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/html', html);
  clipboardData.setData('text/plain', text);
  const init = { bubbles: true, cancelable: true, composed: true };
  const el = elementOf(id);
  const untaken =
    el?.dispatchEvent(new ClipboardEvent('paste', { ...init, clipboardData })) &&
    el.dispatchEvent(
      new InputEvent('beforeinput', { ...init, inputType: 'insertFromPaste', dataTransfer: clipboardData }),
    );
  if (untaken) document.execCommand('insertHTML', false, html);
}
