// Builds elements. A string always becomes a text node, so nothing is ever parsed as markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

/**
 * As `fill`, but keeps each child that would look the same, which spares its layout and painting.
 * The children must have no listeners.
 * @param {Element} element
 * @param {Child[]} children
 */
export function update(element, children) {
  const wanted = children.flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));
  for (const [place, node] of wanted.entries()) {
    const old = element.childNodes[place];
    if (!old) element.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  }
  while (element.childNodes.length > wanted.length) element.lastChild?.remove();
}

/**
 * A name that starts with `--` sets a CSS variable: the page's policy forbids `style` attributes.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function configure(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  fill(element, children.flat());
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return configure(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return configure(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A link, or its bare text if it leads nowhere.
 * @param {{ text: string, href?: string | null }} target
 */
export function link({ text, href }) {
  return href ? html("a", { href }, text) : html("span", {}, text);
}

/**
 * The data that the host embedded: first the page's own, and then each game's.
 * @param {number} place
 */
export function embedded(place) {
  return JSON.parse(document.querySelectorAll("script[type='application/json']")[place]?.textContent ?? "null");
}
