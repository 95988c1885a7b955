// The frame around the screens: the title, the tabs, and links into the app.

import { callBar, talkButton } from "./callbar.js";
import { cardTray } from "./cards.js";
import { changesView } from "./changes.js";
import { chatView } from "./chat.js";
import { composer } from "./composer.js";
import { fill, h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { ask, on, ping } from "./link.js";
import { closeSheet, iconButton } from "./parts.js";
import { sessionSheet } from "./session.js";
import { describe, sessionsView } from "./sessions.js";
import { settingsSheet } from "./settings.js";
import { activeSession, onChange, show, shownSession, state } from "./state.js";
import { keep, recall } from "./storage.js";
import { terminalView } from "./terminal.js";
import { toast } from "./toast.js";
import { t } from "./words.js";

export function showShell() {
  const app = h(
    "div",
    "app",
    header(),
    sessionsView(),
    chatView(),
    terminalView(),
    changesView(),
    h("div", { class: "dock", onmousedown: keepFocus }, cardTray(), callBar(), composer()),
    tabs(),
    talkButton(),
  );
  fill(document.body, app);
  app.dataset.side = "terminal";
  // First of all painters, so that each screen can tell whether it is showing.
  onChange(() => {
    app.dataset.view = state.view;
    if (state.view === "terminal" || state.view === "changes") app.dataset.side = state.view;
  }, "first");
  fitKeyboard(app);
  // A page that has just woken may not know of the card yet, so a link waits for word from the laptop.
  addEventListener("hashchange", ping);
  on("pong", followLink);
  on("hello", ({ hello }) => reloadIfUpdated(hello.version));
}

/**
 * Leaving a field would lower the keyboard, and move the button from under the finger.
 * @param {MouseEvent} press
 */
function keepFocus(press) {
  if (press.target instanceof Element && press.target.closest("button")) press.preventDefault();
}

function header() {
  const name = h("h1", { dir: "auto" });
  const dot = h("span", "dot");
  const status = h("bdi", { role: "status" });
  const options = iconButton("more", t("Session options"), () => sessionSheet(activeSession()));
  onChange(() => {
    const session = activeSession();
    const { length: cards } = state.laptop.cards;
    const link = { connecting: t("Connecting…"), offline: t("Offline, reconnecting…"), online: "" }[state.link];
    setText(name, shownSession()?.name ?? "Voxa");
    setText(status, link || (session ? describe(session) : t("Connected")));
    dot.dataset.status = link ? state.link : (session?.status ?? "finished");
    options.disabled = !session;
    document.title = `${cards ? `(${cards}) ` : ""}Voxa`;
  });
  return h(
    "header",
    "top",
    iconButton("settings", t("Settings"), settingsSheet),
    h("div", "title", name, h("p", {}, dot, status)),
    options,
  );
}

function tabs() {
  /** @type {[typeof state.view, import("./icons.js").IconName, string][]} */
  const all = [
    ["chat", "chat", t("Chat")],
    ["terminal", "terminal", t("Terminal")],
    ["changes", "branch", t("Changes")],
    ["sessions", "sessions", t("Sessions")],
  ];
  const buttons = all.map(([view, symbol, label]) => {
    const tab = h("button", { type: "button", "data-tab": view, onclick: () => show(view) }, icon(symbol), label);
    onChange(() => tab.setAttribute("aria-current", String(state.view === view)));
    return tab;
  });
  return h("nav", "tabs", buttons);
}

/**
 * iOS lays its keyboard over the page instead of shrinking it.
 * @param {HTMLElement} app
 */
function fitKeyboard(app) {
  let tallest = 0;
  let width = 0;
  const fit = () => {
    if (visualViewport?.scale !== 1) return;
    tallest = Math.max(width === innerWidth ? tallest : 0, visualViewport.height);
    width = innerWidth;
    const typing = visualViewport.height < tallest * 0.75 && matchMedia("(pointer: coarse)").matches;
    app.classList.toggle("typing", typing);
    document.documentElement.style.setProperty("--height", typing ? `${visualViewport.height}px` : null);
    if (!typing) return;
    document.activeElement?.scrollIntoView({ block: "nearest" });
    scrollTo(0, 0);
  };
  visualViewport?.addEventListener("resize", fit);
  fit();
}

/** An alert opens #card=ID or #session=ID. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!(link.has("card") || link.has("session"))) return;
  history.replaceState(null, "", "/");
  const card = state.laptop.cards.find(({ id }) => id === link.get("card"));
  const target = card?.session ?? link.get("session");
  if (link.has("card") && !card) toast(t("That card has closed: it was answered or withdrawn."), "bad");
  state.card = card?.id ?? "";
  if (target && target !== activeSession()?.id) {
    ask({ type: "call", tool: "switch_session", args: { target } }).catch((error) => toast(error, "bad"));
  }
  closeSheet();
  show("chat");
  document.getElementById("talk")?.focus();
}

/**
 * A page left open, or served from the phone's own copy, may be older than the laptop.
 * @param {string} version
 */
function reloadIfUpdated(version) {
  const known = recall("version", version);
  keep("version", version);
  if (known !== version && recall("version", "") === version) location.reload();
}
