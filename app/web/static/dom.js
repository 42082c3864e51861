// Making elements. Strings only ever become text nodes, so nobody's name is read as markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** h("p.note", {onclick, title, style: {color}}, "text", child, [more]). False and null are skipped. */
export function h(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, contents);
}

export function svg(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, contents);
}

/** Replace an element's children, given as to `h`. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

const isShown = (value) => value !== null && value !== undefined && value !== false;

function build(element, classes, contents) {
  const attributes = contents[0]?.constructor === Object ? contents.shift() : {};
  fill(element, contents);
  for (const [name, value] of Object.entries(attributes).filter(([, value]) => isShown(value))) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else if (!PROPERTIES.has(name)) element.setAttribute(name, value === true ? "" : value);
  }
  // These come last, since a slider's value is held to its min and max.
  for (const name of PROPERTIES) if (isShown(attributes[name])) element[name] = attributes[name];
  if (classes.length) element.classList.add(...classes);
  return element;
}
