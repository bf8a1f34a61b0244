// Builds elements, and updates the page in place. A string only ever becomes a text node.

const HANDLERS = ["onclick", "oninput"];

/** `h("a.quiet", { href }, "text")`. Attributes are optional. False and null are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    // The security policy forbids the style attribute, but not this.
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(isShown));
  return element;
}

const isShown = (value) => value !== false && value !== null && value !== undefined;

/** Give `parent` these children, reusing its own, so that focus, typing and selection survive. */
export function show(parent, ...children) {
  patchChildren(parent, h("", children));
}

function patchChildren(parent, model) {
  const existing = byIdentity(parent);
  const wanted = byIdentity(model);
  for (const [identity, node] of existing) if (!wanted.has(identity)) node.remove();
  let cursor = parent.firstChild;
  for (const [identity, fresh] of wanted) {
    const node = existing.get(identity) ?? fresh;
    if (node !== fresh) patch(node, fresh);
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** A child is known by its `data-key` if it has one, and else by its place among its kind. */
function byIdentity(parent) {
  const counts = new Map();
  const children = new Map();
  for (const node of parent.childNodes) {
    const kind = `${node.nodeName} ${node.dataset?.key ?? ""}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    children.set(`${counts.get(kind)} ${kind}`, node);
  }
  return children;
}

function patch(node, fresh) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== fresh.data && !isSelected(node)) node.data = fresh.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) === value) continue;
    if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
  for (const handler of HANDLERS) node[handler] = fresh[handler];
  patchChildren(node, fresh);
}

/** Selected text holds still until it is let go. */
function isSelected(node) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(node, true);
}
