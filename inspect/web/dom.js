// Builds elements, and updates the page to match them without disturbing focus,
// scrolling or a click in progress. Strings only ever become text nodes.

const svgTags = new Set(["svg", "g", "path", "rect", "circle", "text", "defs", "marker", "line"]);

// h returns an element. A prop named onX handles the event X, and key names the
// element among its siblings. False and null leave a prop or a child out.
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const el = svgTags.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  const { key, style, class: more, ...rest } = props ?? {};
  classes.push(...Object.keys(more ?? {}).filter((name) => more[name]));
  if (classes.length) el.setAttribute("class", classes.join(" "));
  if (style) el.style.cssText = style;
  el.key = key;
  el.handlers = {};
  for (const [name, value] of Object.entries(rest)) {
    if (name.startsWith("on")) el.handlers[name.slice(2)] = value;
    else if (value !== false && value != null) el.setAttribute(name, value === true ? "" : value);
  }
  el.append(...present(children));
  return el;
}

const present = (children) => children.flat(Infinity).filter((c) => c !== false && c != null && c !== "");

// render makes parent's children like the given ones.
export function render(parent, ...children) {
  const wanted = present(children).map((c) => (c instanceof Node ? c : new Text(c)));
  const identity = (node) => node.key ?? `${node.nodeName} ${node.classList?.[0]}`;
  const spare = new Map();
  for (const old of parent.childNodes) {
    if (!spare.has(identity(old))) spare.set(identity(old), []);
    spare.get(identity(old)).push(old);
  }
  const nodes = wanted.map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    return old ? update(old, fresh) : fresh;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function update(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && !old.matches(old.type === "range" ? ":active" : ":focus")) old.value = fresh.getAttribute("value");
  old.handlers = fresh.handlers;
  const { value } = fresh; // a menu loses it with its options
  render(old, ...fresh.childNodes);
  if (old instanceof HTMLSelectElement && old.value !== value) old.value = value;
  return old;
}

// The nearest element with a handler gets the event. A click on a link is left to the browser.
for (const type of ["click", "input", "keydown", "focusout"]) {
  document.addEventListener(type, (event) => {
    const el = event.composedPath().find((el) => el.handlers?.[type] || (type === "click" && el.href));
    el?.handlers?.[type]?.(event);
  });
}

export const $ = (selector) => document.querySelector(selector);
