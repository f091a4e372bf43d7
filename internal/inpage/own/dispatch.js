// Runs in the page's own world, on one element: only there are a framework's properties to be seen.

/**
 * @this {Element}
 * @param {{event: string, init: object, handlers: boolean}} request handlers lists React's instead of firing
 */
function dispatch(request) {
  const { event, init, handlers } = request;
  if (!handlers) {
    /** @type {[RegExp, new (type: string, init: object) => Event][]} */
    const classes = [
      [/^(click|dblclick|mousedown|mouseup)$/, MouseEvent],
      [/^key(down|up|press)$/, KeyboardEvent],
      [/^pointer(down|up|move)$/, PointerEvent],
      [/^(input|change)$/, Event],
    ];
    const Class = classes.find(([names]) => names.test(event))?.[1] ?? ('detail' in init ? CustomEvent : Event);
    this.dispatchEvent(new Class(event, init));
    return [];
  }
  const found = [];
  /** @type {Element | null} */
  let el = this;
  for (; el; el = el.parentNode instanceof ShadowRoot ? el.parentNode.host : el.parentElement) {
    const props = Object.entries(el).find(([key]) => key.startsWith('__reactProps'))?.[1] ?? {};
    const names = Object.keys(props).filter((name) => name.startsWith('on') && typeof props[name] === 'function');
    if (!names.length) continue;
    found.push({
      tag: el.tagName,
      role: el.getAttribute('role'),
      testid: el.getAttribute('data-testid'),
      className: (el.getAttribute('class') ?? '').slice(0, 60),
      handlers: names,
    });
  }
  return found;
}
