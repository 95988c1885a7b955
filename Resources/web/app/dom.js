// Building elements. Text is only ever set as text; the one exception is markdown().

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Makes an element. A function is a listener, and a false or missing value is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] a string is the class
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
  return element;
}

/**
 * Text that someone else wrote, each paragraph in its own direction.
 * @param {string} className
 * @param {string} text
 */
export const prose = (className, text) => h("div", { class: `prose ${className}`, dir: "auto" }, text);

/** @param {string} html rendered by the daemon, which keeps raw HTML, unsafe links and images as text */
export function markdown(html) {
  const element = h("div", "markdown");
  element.innerHTML = html;
  for (const block of element.querySelectorAll(":scope > :not(pre)")) block.setAttribute("dir", "auto");
  return element;
}

/** @typedef {{key: string, data: unknown, build: () => Element}} Part */

/** @type {WeakMap<Element, {key: string, version: string}>} */
const built = new WeakMap();

/**
 * Makes an element's children match the parts, and rebuilds only those whose data has
 * changed, so that focus, selection and scrolling survive in the rest.
 * @param {Element} parent
 * @param {(Part | false | undefined)[]} parts
 */
export function patch(parent, parts) {
  const old = new Map([...parent.children].map((child) => [built.get(child)?.key, child]));
  const wanted = parts.flatMap((part) => {
    if (!part) return [];
    const version = JSON.stringify(part.data);
    const before = old.get(part.key);
    if (before && built.get(before)?.version === version) return [before];
    const element = part.build();
    element.classList.toggle("fresh", !before);
    built.set(element, { key: part.key, version });
    return [element];
  });
  const kept = new Set(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  for (const [i, element] of wanted.entries()) {
    if (parent.children[i] !== element) parent.insertBefore(element, parent.children[i] ?? null);
  }
}

/** A finger that stays down longer is not tapping. */
const LONGEST_TAP = 500;

/** @type {Promise<unknown> | undefined} ends with the tap under way, which would miss if its control were moved or rebuilt */
export let tapping;

addEventListener("pointerdown", ({ target }) => {
  // The talk button never moves, and must show at once that it is held.
  if (!(target instanceof Element && target.closest("button:not(#talk), a, summary"))) return;
  tapping = new Promise((resolve) => {
    setTimeout(resolve, LONGEST_TAP);
    addEventListener("click", () => setTimeout(resolve), { once: true });
  });
});

/**
 * Sets text only when it differs, so that a screen reader announces it once.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Keeps a scroller at its end as things grow, unless the person has scrolled up to read.
 * @param {HTMLElement} scroller
 * @param {HTMLElement} content
 * @returns {() => void} goes to the end, and stays there again
 */
export function followEnd(scroller, content) {
  let following = true;
  let top = 0;
  const follow = () => {
    if (following) scroller.scrollTop = scroller.scrollHeight;
  };
  scroller.addEventListener("scroll", () => {
    const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 48;
    following = atEnd || (following && scroller.scrollTop >= top);
    top = scroller.scrollTop;
  });
  const observer = new ResizeObserver(follow);
  observer.observe(scroller);
  observer.observe(content);
  return () => {
    following = true;
    follow();
  };
}
