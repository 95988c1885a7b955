// The text box.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { MAX_TEXT, say } from "./outbox.js";
import { act, iconButton } from "./parts.js";
import { activeSession, changed, isBusy, onChange, show, state } from "./state.js";
import { keep, recall } from "./storage.js";
import { toast } from "./toast.js";
import { t } from "./words.js";

const box = h("textarea", { rows: 1, dir: "auto", "aria-label": t("Message"), placeholder: t("Message"), enterkeyhint: "send" });

/** @type {string[] | undefined} the cards that were open when the draft began, and so the only ones that it can answer */
let cards;

/** @param {string} text */
function setDraft(text) {
  cards = text ? (cards ?? state.laptop.cards.map(({ id }) => id)) : undefined;
  if (box.value !== text) box.value = text;
  keep("draft", text || undefined);
  box.style.height = "";
  if (text) box.style.height = `${box.scrollHeight}px`;
  changed();
}

/** @param {string} text goes after any draft */
export const addToDraft = (text) => setDraft([box.value, text].filter(Boolean).join("\n"));

/**
 * Puts the cursor in the box, and adds text after any draft.
 * @param {string} [text]
 */
export function edit(text = "") {
  if (state.view !== "terminal") show("chat");
  box.focus();
  // The box has no size until its screen is showing.
  requestAnimationFrame(() => {
    addToDraft(text);
    box.focus();
  });
}

/** @param {Event} event */
function submit(event) {
  event.preventDefault();
  const text = box.value.trim();
  if (text.length > MAX_TEXT) return toast(t("That is too long to send; put it in a file and ask Claude to read it."), "bad");
  if (text) say(text, cards ?? []);
  setDraft("");
}

export function composer() {
  const send = h("button", { class: "icon-button send", "aria-label": t("Send") }, icon("send"));
  const stop = iconButton("stop", t("Stop Claude"), () => act("stop_claude", { target: activeSession()?.id }));
  box.addEventListener("input", () => setDraft(box.value));
  box.addEventListener("keydown", (event) => {
    // Safari ends a composition before its Enter arrives, and marks that key with code 229.
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229) submit(event);
  });
  // Some keyboards send the Enter as a character too.
  box.addEventListener("keypress", (event) => event.key === "Enter" && !event.shiftKey && event.preventDefault());
  requestAnimationFrame(() => setDraft(box.value || recall("draft", "")));
  onChange(() => {
    stop.hidden = !isBusy(activeSession());
    send.disabled = !box.value.trim();
  });
  return h("form", { class: "composer", onsubmit: submit }, box, stop, send);
}
