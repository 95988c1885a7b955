// The pieces that every screen is made of.

import { fill, h, tapping } from "./dom.js";
import { icon } from "./icons.js";
import { ask } from "./link.js";
import { changed, state } from "./state.js";
import { toast } from "./toast.js";
import { sentence, t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @typedef {() => unknown} Action */

/**
 * Makes a listener that holds its control busy until the action ends, and shows any error.
 * @param {Action} action
 */
export function busy(action) {
  return async (/** @type {Event} */ event) => {
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    event.preventDefault();
    if (control.getAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", "true");
    try {
      await action();
    } catch (error) {
      toast(error, "bad");
    } finally {
      control.removeAttribute("aria-busy");
    }
  };
}

/**
 * Calls a tool that changes something, then closes the sheet that it came from and shows the outcome or the card.
 * @param {string} tool
 * @param {object} [args]
 */
export async function act(tool, args = {}) {
  const from = openSheet();
  const { result } = await ask({ type: "call", tool, args });
  from?.close();
  if (result.card) state.card = result.card;
  else toast(result.message);
  changed();
}

/**
 * @param {string} label
 * @param {Action} action
 * @param {string} [look]
 * @param {IconName} [symbol]
 */
export const button = (label, action, look = "", symbol) =>
  h(
    "button",
    { type: "button", class: `button ${look}`, onclick: busy(action) },
    symbol && icon(symbol),
    h("span", { dir: "auto" }, label),
  );

/**
 * @param {IconName} symbol
 * @param {string} label
 * @param {Action} action
 */
export const iconButton = (symbol, label, action) =>
  h("button", { type: "button", class: "icon-button", "aria-label": label, title: label, onclick: busy(action) }, icon(symbol));

/**
 * One line of a grouped list. With an action, the whole of it is a button.
 * @param {{lead?: Node, title: string, detail?: Child, action?: Action, end?: Child, look?: string}} parts
 */
export function row({ lead, title, detail, action, end, look = "" }) {
  const content = [lead, h("span", "row-text", h("bdi", "row-title", title), detail && h("bdi", "row-detail", detail))];
  const main = action ? h("button", { type: "button", class: "row-main", onclick: busy(action) }, content) : h("div", "row-main", content);
  return h("li", `row ${look}`, main, end);
}

/**
 * @param {string} title
 * @param {Child[]} rows
 * @param {string} [footnote]
 */
export const group = (title, rows, footnote) =>
  h("section", "group", title && h("h2", {}, title), h("ul", {}, rows), footnote && h("p", "footnote", footnote));

/**
 * @param {IconName} symbol
 * @param {string} title
 * @param {string} text
 * @param {...Child} actions
 */
export const blank = (symbol, title, text, ...actions) =>
  h("div", "blank", h("span", "blank-icon", icon(symbol)), h("h2", {}, title), text && h("p", { dir: "auto" }, text), actions);

export const spinner = () => h("span", { class: "spinner", role: "progressbar", "aria-label": t("Loading") });

/** @type {WeakMap<Element, unknown>} */
const loading = new WeakMap();

/**
 * Fills an element with something that takes time. The latest call wins.
 * @param {HTMLElement} element
 * @param {() => Promise<Child | Child[]>} build
 */
export async function load(element, build) {
  if (!element.firstChild) fill(element, h("div", "blank", spinner()));
  const content = build().catch((error) => blank("warning", t("Nothing to show"), sentence(error)));
  loading.set(element, content);
  const ready = await content;
  await tapping;
  if (loading.get(element) === content) fill(element, ready);
}

/**
 * A one-line form.
 * @param {string} label
 * @param {string} verb
 * @param {(text: string) => unknown} submit
 */
export function field(label, verb, submit) {
  const input = h("input", {
    "aria-label": label,
    placeholder: label,
    dir: "auto",
    required: true,
    autocapitalize: "off",
    enterkeyhint: "go",
  });
  return h("form", { class: "field", onsubmit: busy(() => submit(input.value.trim())) }, input, h("button", "button primary", verb));
}

/**
 * Opens a sheet, in place of any other.
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function sheet(title, ...content) {
  const replacing = Boolean(openSheet());
  closeSheet();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      class: replacing ? "sheet" : "sheet fresh",
      "aria-label": title,
      onclose: () => dialog.remove(),
      onclick: (/** @type {Event} */ event) => event.target === dialog && dialog.close(),
    },
    h("header", {}, h("h1", { dir: "auto", tabindex: -1, autofocus: true }, title), iconButton("close", t("Close"), closeSheet)),
    h("div", "sheet-body", ...content),
  );
  document.body.appendChild(dialog).showModal();
  return dialog;
}

const openSheet = () => /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"));

export const closeSheet = () => openSheet()?.close();

/** @param {HTMLElement} element */
export const isSeen = (element) => element.offsetParent !== null && !document.hidden && state.link === "online";
