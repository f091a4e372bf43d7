// The map of a page that the HTTP API gives: its controls, forms and overlays, each with a selector.

/** Cuts text without splitting a character. An ellipsis marks the cut. @param {string | null | undefined} text @param {number} limit */
function clip(text, limit) {
  return shorten(text?.trim() ?? '', limit).toWellFormed();
}

/** @typedef {{line: Line, facts: object, href: string | null, selector: string}} Told */

/** What the last map said of each element, by identity. @type {{number: number, told: Map<number, Told>}} */
let lastMap = { number: 0, told: new Map() };

/** @param {{limit: number, slim: boolean, held: number}} options slim ranks the elements by use, and leaves out what is
 * only read; held is the number of the last map that Go has */
function recon({ limit, slim, held }) {
  refresh(true);
  const selectors = currentSelectors();
  const modal = findModal();
  const layers = overlayBoxes(modal).flatMap((el) => {
    const blocks = el === modal?.main;
    const dialog = el.matches(DIALOG_SELECTOR) || el.querySelector(DIALOG_SELECTOR);
    const asks = isAboutConsent(el) && (dialog || blocks || bestExit(controlsIn(el), true));
    const type = asks ? 'cookie/consent' : dialog ? 'dialog' : blocks ? 'overlay' : '';
    return type ? [{ el, type }] : [];
  });
  const lines = /** @type {(Line & {el: Element})[]} */ (model.lines.filter((line) => line.el));
  const screen = viewportBox();
  const listed = lines.filter(isListed).map((line) => {
    const { el } = line;
    const box = line.box ?? boxOf(el);
    if (!slim) return { line, box, rank: 0 };
    const below = !layers.some((layer) => encloses(layer.el, el));
    const kind = isField(el) && line.role !== 'button' ? 0 : line.role === 'link' ? 2 : 1;
    return { line, box, rank: (below ? 8 : 0) + (touches(box, screen) ? 0 : 4) + kind };
  });
  listed.sort((a, b) => a.rank - b.rank || a.box.y - b.box.y);
  const known = held === lastMap.number ? lastMap.told : new Map();
  lastMap = { number: lastMap.number + 1, told: new Map() };
  return {
    map: {
      url: location.href,
      title: document.title,
      totalElements: listed.length,
      forms: formsAmong(lines, selectors),
      overlays: layers.map(({ el, type }) => ({ type, text: clip(tidy(shownText(el)), 200), ...selectors.of(el) })),
      ...(slim ? {} : outlineOf(lines)),
    },
    number: lastMap.number,
    placed: listed.slice(0, limit).map(({ line, box, rank }) => {
      const { id } = identityFor(line.el);
      const news = newsOf(line, id, selectors, known.get(id));
      return { id, x: Math.round(box.x), y: Math.round(box.y), rank, news };
    }),
    frames: lines.flatMap(({ el, states }) => {
      if (!(el instanceof HTMLIFrameElement && el.contentDocument && frameIds.has(el)) || states.includes('empty'))
        return [];
      const box = boxOf(el);
      const [x, y] = [Math.round(box.x + el.clientLeft), Math.round(box.y + el.clientTop)];
      return [{ frame: frameIds.get(el), x, y, ...selectors.of(el) }];
    }),
    embedded: describeFrames(selectors.roots),
    suspects: model.suspects.length,
  };
}

/** An element's entry, unless Go has it already: sending entries takes about as long as making them.
 * @param {Line & {el: Element}} line @param {number} id @param {Selectors} selectors @param {Told | undefined} was */
function newsOf(line, id, selectors, was) {
  const { el } = line;
  const facts = whileKept(knownFacts, el, () => elementFacts(line));
  const href = (el instanceof HTMLAnchorElement && el.href) || null; // it changes with the page's own address
  const { selector, positional } = selectors.of(el);
  lastMap.told.set(id, { line, facts, href, selector });
  if (was?.line === line && was.facts === facts && was.href === href && was.selector === selector) return undefined;
  return { ...facts, href, selector, positional, line: { r: line.role, n: line.name, i: id } };
}

/** @param {Line & {el: Element}} line */
function isListed({ el, role, control, name, text, children }) {
  if (role === 'alert' || (role === 'img' && !listeners.has(el)) || el instanceof HTMLOptionElement) return false;
  if (!control && !el.matches('[role=listitem],[onclick],[tabindex]:not([tabindex="-1"])')) return false;
  return Boolean(name || text || children.length || isField(el) || el.localName === 'button');
}

/** @type {WeakMap<Kept, ReturnType<typeof elementFacts>>} */
const knownFacts = new WeakMap();

/** @param {Line & {el: Element}} line */
function elementFacts({ el, role, name }) {
  const attribute = (/** @type {string} */ key) => el.getAttribute(key) || null;
  const value = el.matches('[type=radio],[type=checkbox],input[type=submit]') ? attribute('value') : null;
  const own = isField(el) ? !isSecret(el) && (value ?? shownValue(el, role)) : tidy(shownText(el));
  const fallback = ['placeholder', 'aria-label', 'title', 'alt', 'name'].map(attribute).find(Boolean);
  const data = ['date', 'iso', 'value', 'testid', 'id']
    .map((key) => [key, key === 'value' && isSecret(el) ? null : attribute(`data-${key}`)])
    .filter(([, set]) => set);
  return {
    tag: el.tagName.toUpperCase(),
    text: clip(own || fallback || name, 120),
    type: isField(el) || el instanceof HTMLButtonElement ? el.type : null,
    id: attribute('id'),
    role: attribute('role'),
    data: data.length ? Object.fromEntries(data) : undefined,
  };
}

/** Reads attributes, as a field named "action" or "id" hides the form's property of that name.
 * @param {(Line & {el: Element})[]} lines @param {Selectors} selectors */
function formsAmong(lines, selectors) {
  const fields = lines.flatMap(({ el, control, name }) => (control && isField(el) && el.form ? [{ el, name }] : []));
  return [...Map.groupBy(fields, ({ el }) => /** @type {Element} */ (el.form))].map(([form, own]) => ({
    action: URL.parse(form.getAttribute('action') || location.href, document.baseURI)?.href ?? null,
    method: (form.getAttribute('method') || 'get').toUpperCase(),
    id: form.getAttribute('id') || null,
    fields: own.map(({ el, name }) => {
      const rule = (/** @type {string} */ key) => el.getAttribute(key) ?? undefined;
      const length = (/** @type {string} */ key) => Number(rule(key)) || undefined;
      const options = el instanceof HTMLSelectElement ? [...el.options] : null;
      return {
        tag: el.localName,
        type: el.type,
        name: el.name || null,
        id: el.id || null,
        label: (name !== rule('placeholder') && clip(name, 100)) || null,
        placeholder: rule('placeholder') || null,
        required: el.required,
        options: options?.slice(0, 20).map((option) => option.label) ?? null,
        totalOptions: options && options.length > 20 ? options.length : undefined,
        pattern: rule('pattern'),
        min: rule('min'),
        max: rule('max'),
        minLength: length('minlength'),
        maxLength: length('maxlength'),
        ...selectors.of(el),
        line: { r: roleOf(el), n: name, i: identityFor(el).id },
      };
    }),
  }));
}

/** @param {(Line & {el: Element})[]} lines */
function outlineOf(lines) {
  const meta = (/** @type {string} */ which) =>
    document.querySelector(`meta[${which}]`)?.getAttribute('content') || null;
  const jsonLd = [...document.querySelectorAll('script[type="application/ld+json"]')].flatMap((script) => {
    try {
      return [JSON.parse(script.textContent ?? '')];
    } catch {
      return []; // search engines skip broken data too
    }
  });
  const navigation = new Map();
  for (const { el, role, name } of lines) {
    if (navigation.size > 50) break;
    if (role !== 'link' || !name || !(el instanceof HTMLAnchorElement)) continue;
    const bar = el.closest('nav,header,[role=navigation]');
    if (bar && !navigation.has(el.href))
      navigation.set(el.href, { text: clip(name, 100), href: el.href, section: bar.ariaLabel || null });
  }
  let summary = '';
  for (const line of model.lines) if (summary.length <= 2000) summary += spoken(line);
  return {
    meta: {
      description: meta('name=description i'),
      ogTitle: meta('property="og:title"'),
      ogDescription: meta('property="og:description"'),
      jsonLd,
    },
    headings: lines
      .filter(({ el, name }) => name && /^h[1-6]$/.test(el.localName))
      .map(({ el, name, text }) => ({ level: Number(el.localName[1]), text: clip(text || name, 200) })),
    navigation: [...navigation.values()].slice(0, 50),
    truncated: navigation.size > 50 ? ['navigation'] : undefined,
    landmarks: lines
      .filter(({ role }) => /^(banner|main|navigation|complementary|contentinfo|search|form|region)$/.test(role))
      .map(({ el, role, name }) => ({ role, label: name || null, tag: el.localName })),
    contentSummary: clip(summary, 2000),
  };
}

/** The words of a line that stand on the page, with a space after them. @param {Line} line */
function spoken({ role, control, name, text }) {
  const words = text || (control || role === 'heading' || CELL_ROLES.has(role) ? name : '');
  return words && `${words} `;
}

/** Every frame's element, drawn or not. */
function embeddedFrames() {
  return describeFrames(allRoots());
}

/** @param {ParentNode[]} roots */
function describeFrames(roots) {
  return roots
    .flatMap((root) => [...root.querySelectorAll('iframe')])
    .map((el) => ({
      src: el.src,
      id: el.id || null,
      visible: isShown(el) && boxOf(el).bottom + scrollY > 0,
      frame: frameIds.get(el),
    }));
}
