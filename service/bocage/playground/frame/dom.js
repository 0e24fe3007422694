// Builds elements. Text only ever goes in as text.

/**
 * `h("button.primary", {onclick, disabled: true}, "Grow")`. The attributes may be left out. `style` is an object, set
 * through the CSSOM because the Content-Security-Policy refuses the attribute. Children may be nested, null or false.
 */
export function h(selector, ...contents) {
  return build((tag) => document.createElement(tag), selector, contents);
}

/** Like `h`, for SVG. */
export function svg(selector, ...contents) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, contents);
}

/** Replaces an element's children, which are given as to `h`. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** Like `fill`, and gives the focus back to the control with the same `data-key`, or else the same label. */
export function refill(element, ...children) {
  const keyOf = (control) => control.dataset.key ?? control.ariaLabel ?? control.textContent;
  const key = element.contains(document.activeElement) ? keyOf(document.activeElement) : null;
  fill(element, children);
  if (key == null) return element;
  [...element.querySelectorAll("button, input, select")]
    .find((one) => keyOf(one) === key)
    ?.focus({ preventScroll: true });
  return element;
}

/** The service's messages put names in backticks. `draw` may set a name otherwise than as code. */
export function withCode(message = "", draw = (name) => h("code", name)) {
  return message.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? draw(piece) : piece));
}

/** A plain button. `look` is classes, such as ".primary". */
export function button(label, onclick, look = "") {
  return h(`button${look}`, { onclick }, label);
}

/** A button that shows only an icon. */
export function iconButton(name, label, onclick) {
  return h("button.quiet.square", { onclick, title: label, "aria-label": label }, icon(name));
}

function build(create, selector, contents) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = contents[0]?.constructor === Object ? contents.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, contents);
}

/** An image of a PNG or an SVG, ready to draw. An SVG in an image can run nothing. */
export async function picture(blob, alt = "") {
  const image = h("img", { alt, src: URL.createObjectURL(blob) });
  try {
    await image.decode();
  } finally {
    URL.revokeObjectURL(image.src);
  }
  return image;
}

/** Hands the user a file. */
export function saveFile(blob, name) {
  const link = h("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The value of a colour token such as "--leaf", for a canvas. `window` gets a "themechange" event when they change. */
export function token(name) {
  const probe = document.body.appendChild(h("span", { hidden: true, style: { color: `var(${name})` } }));
  const colour = getComputedStyle(probe).color;
  probe.remove();
  return colour;
}

/** "1 quest", "2,600 quests". */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

const ICONS = {
  back: "M12.5 4.5L7 10l5.5 5.5",
  book: "M10 5C8 3.5 5 3.5 2.5 4v11.5c2.5-.5 5.5-.5 7.5 1 2-1.5 5-1.5 7.5-1V4C15 3.5 12 3.5 10 5v11.5",
  close: "M5 5l10 10M15 5L5 15",
  dice: "M6 3h8a3 3 0 013 3v8a3 3 0 01-3 3H6a3 3 0 01-3-3V6a3 3 0 013-3zM6.8 7h.4M12.8 7h.4M9.8 10h.4M6.8 13h.4M12.8 13h.4",
  download: "M10 3v10M6 9l4 4 4-4M3.5 16.5h13",
  forward: "M7.5 4.5L13 10l-5.5 5.5",
  link: "M8.5 11.5a3.5 3.5 0 005 0l2.5-2.5a3.5 3.5 0 00-5-5l-1 1M11.5 8.5a3.5 3.5 0 00-5 0L4 11a3.5 3.5 0 005 5l1-1",
  pause: "M7 4.5v11M13 4.5v11",
  pin: "M7 3h6M8 3v5l-3 4h10l-3-4V3M10 12v5",
  play: "M6 4l10 6-10 6z",
  plus: "M10 4v12M4 10h12",
  redo: "M13 4l3.5 3.5L13 11M16.5 7.5H8a4.25 4.25 0 000 8.5h3",
  sheet: "M3 3h5.5v5.5H3zM11.5 3H17v5.5h-5.5zM3 11.5h5.5V17H3zM11.5 11.5H17V17h-5.5z",
  terminal: "M4 6l4 4-4 4M10.5 14.5H16",
  theme: "M16.5 11.5A7 7 0 018.5 3.5a6.8 6.8 0 108 8z",
  undo: "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 010 8.5H9",
  upload: "M10 13V3M6 7l4-4 4 4M3.5 16.5h13",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}
