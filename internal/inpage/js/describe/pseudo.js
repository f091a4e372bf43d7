// Text that style sheets add through ::before and ::after.

/** @type {WeakMap<CSSStyleSheet, {rules: number, selectors: string[]}>} */
const decoratingRules = new WeakMap();

/** Resolving a pseudo-element's style is the dearest part of a name, so ask the sheets who may have one.
 * @param {Element} el */
function mayBeDecorated(el) {
  perCall.decorated ??= findDecorated();
  if (perCall.decorated === 'any' || perCall.decorated.has(el)) return true;
  return shadowsSeen && (el.getRootNode() !== document || shadowOf(el) !== null || el.assignedSlot !== null);
}

/** @returns {Set<Element> | 'any'} */
function findDecorated() {
  try {
    const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(decoratingSelectors);
    if (selectors.length > 300) return 'any';
    return new Set(selectors.length ? document.querySelectorAll(selectors.join()) : []);
  } catch {
    return 'any'; // a sheet of another origin, or a selector that does not stand alone
  }
}

/** @param {CSSStyleSheet} sheet @returns {string[]} */
function decoratingSelectors(sheet) {
  const known = decoratingRules.get(sheet);
  if (known?.rules === sheet.cssRules.length) return known.selectors;
  /** @type {string[]} */
  const selectors = [];
  /** @param {CSSRuleList} rules @param {boolean} nested */
  const gather = (rules, nested) => {
    for (const rule of rules) {
      if (rule instanceof CSSImportRule && rule.styleSheet) gather(rule.styleSheet.cssRules, nested);
      if (rule instanceof CSSStyleRule && /::(before|after)/.test(rule.selectorText)) {
        const saysSomething = !/^(""|" "|none|normal|)$/.test(rule.style.content);
        const origin = rule.selectorText.replace(/(^|[\s>+~,])::/g, '$1*::').replace(/::(before|after)/g, '');
        if (saysSomething) selectors.push(nested ? '*' : origin);
      }
      if ('cssRules' in rule) {
        const inner = /** @type {CSSRuleList} */ (rule.cssRules);
        gather(inner, nested || rule instanceof CSSStyleRule || rule instanceof CSSScopeRule);
      }
    }
  };
  gather(sheet.cssRules, false);
  decoratingRules.set(sheet, { rules: sheet.cssRules.length, selectors });
  return selectors;
}

/** @param {Element} el */
function textBefore(el) {
  return mayBeDecorated(el) ? pseudoText(el, '::before') : '';
}

/** @param {Element} el */
function textAfter(el) {
  return mayBeDecorated(el) ? pseudoText(el, '::after') : '';
}

/** @param {Element} el @param {'::before' | '::after'} pseudo */
function pseudoText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || style.display === 'none') return '';
  if (style.visibility !== 'visible' || style.fontSize === '0px') return '';
  /** @type {string[]} */
  const tokens = content.replace(/url\("(\\.|[^"\\])*"\)/g, '').match(/"(\\.|[^"\\])*"|\//g) ?? [];
  const slash = tokens.indexOf('/'); // what follows a slash is the alternative text
  const text = tokens
    .slice(slash + 1)
    .map((token) => token.slice(1, -1).replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gi, unescapeCSS))
    .join('');
  return style.display === 'inline' && slash < 0 ? text : ` ${text} `;
}

/** @param {string} _ @param {string | undefined} hex @param {string} literal */
function unescapeCSS(_, hex, literal) {
  return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : literal;
}
