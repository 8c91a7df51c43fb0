// Pieces of the page. Text goes in as text nodes, so nothing from the file is read as markup.

/**
 * @typedef {Node | string} Child
 * @typedef {{colour: ?Vector, title: string, note: string, tag?: string, kind?: string}} Badge `kind` styles the tag.
 */

/** How many entries a list shows at first, and adds when asked for more. */
const PAGE_LENGTH = 200;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, classes: string, ...children: Child[]) => HTMLElement} */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/** @type {(classes: string, action: () => void, ...children: Child[]) => HTMLElement} */
function button(classes, action, ...children) {
  const made = element("button", classes, ...children);
  made.addEventListener("click", action);
  return made;
}

/** @type {(count: number) => string} */
const whole = (count) => count.toLocaleString("en");

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(value: number, digits?: number) => string} */
const rounded = (value, digits = 4) => String(Number(value.toPrecision(digits)));

/** @type {(length: number) => string} */
const metres = (length) => (length < 1000 ? `${rounded(length)} m` : `${rounded(length / 1000)} km`);

/** @type {(point: Vector) => string} */
const coordinates = (point) => point.map((part) => Number(part.toFixed(3))).join(", ");

/** @type {(named: Named) => string} */
const nameOf = (named) => `${named.class} ${named.id}`;

/** @type {(colour: Vector) => string} */
const cssColour = (colour) => `rgb(${colour})`;

/** A light's colour at full brightness, from 0 to 255. @type {(colour: Vector) => Vector} */
const hueOf = (colour) => colour.map((part) => (255 * part) / (Math.max(...colour) || 1));

/** Hollow without a colour. @type {(colour: ?Vector) => HTMLElement} */
function swatch(colour) {
  const made = element("span", "dot");
  if (colour) made.style.background = made.style.borderColor = cssColour(colour);
  return made;
}

/** @type {(title: string, note?: string) => HTMLElement} */
const heading = (title, note = "") => element("h2", "", `${title} `, element("span", "", note));

/** Lets a field's name wrap after its underscores. @type {(name: string) => Child[]} */
const breakable = (name) => name.split(/(?<=_)/).flatMap((word) => [word, element("wbr", "")]);

/** Names and values, without those that have no value. @type {(pairs: [string, ?Child][]) => HTMLElement} */
function facts(pairs) {
  const list = element("dl", "");
  for (const [name, value] of pairs) {
    if (value) list.append(element("dt", "", ...breakable(name)), " ", element("dd", "", value), " ");
  }
  return list;
}

/** One line of a list. @type {(badge: Badge, action: () => void) => HTMLElement} */
function entry({ colour, title, tag = "", kind = tag, note }, action) {
  const line = element("span", "line", element("span", `tag ${kind}`, tag), " ", title);
  return button("entry", action, swatch(colour), line, " ", element("small", "", note));
}

/** What tells one placement from others of its class. @type {(placed: Placed) => string} */
const placementNote = ({ label, via }) => [label, via.length && `via ${via.join(" › ")}`].filter(Boolean).join(" · ");

/** @type {(light: Light) => Badge} */
const lightBadge = (light) => ({
  colour: light.state === "on" ? hueOf(light.colours.diffuse) : null,
  title: nameOf(light),
  note: placementNote(light),
});

/** @type {(scene: Scene, row: number) => Badge} */
function rowBadge(scene, row) {
  const primitive = scene.primitive(row);
  return { colour: [...scene.colours.subarray(row * 3, row * 3 + 3)], title: nameOf(primitive), note: placementNote(primitive) };
}

/** Makes a list one stop for Tab, within which the arrow keys move. @param {HTMLElement} list */
function rove(list) {
  list.onkeydown = (event) => {
    const from = /** @type {HTMLElement} */ (event.target);
    const to = { ArrowDown: from.nextElementSibling, ArrowUp: from.previousElementSibling }[event.key];
    if (!(to instanceof HTMLButtonElement)) return;
    event.preventDefault();
    [from.tabIndex, to.tabIndex] = [-1, 0];
    to.focus();
  };
  list.querySelectorAll(":scope > button").forEach((item, at) => item.setAttribute("tabindex", at ? "-1" : "0"));
}

/**
 * Fills `list` a page at a time. The button that asks for more goes after it.
 * @template Item
 * @param {HTMLElement} list @param {Item[]} items @param {(item: Item) => Node} show
 */
function fillPaged(list, items, show, firstLength = PAGE_LENGTH) {
  const more = button("more", addPage);
  function addPage() {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + (shown ? PAGE_LENGTH : firstLength)).map(show));
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${whole(left)} left)`;
    rove(list);
    if (shown) /** @type {HTMLElement} */ (list.children[shown]).focus();
    if (left === 0) more.remove();
  }
  list.parentElement?.querySelector(":scope > .more")?.remove();
  list.replaceChildren();
  list.after(more);
  addPage();
}

/** @type {<Item>(items: Item[], show: (item: Item) => Node) => HTMLElement} */
function paged(items, show) {
  const list = element("div", "");
  const box = element("div", "", list);
  fillPaged(list, items, show, 12);
  return box;
}

