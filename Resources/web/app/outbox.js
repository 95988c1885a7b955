// Typed text and answers wait here, across drops and reloads, until the laptop has replied.
// The laptop remembers each id, so sending one again repeats only the reply.

import { on, send } from "./link.js";
import { changed, newID, note, shownSession, state, unnote } from "./state.js";
import { keep, keys, recall } from "./storage.js";
import { toast } from "./toast.js";
import { t } from "./words.js";

/** After a day a request is more likely a surprise than a wish. */
const LIFE = 24 * 60 * 60 * 1000;
/** Under the laptop's limit for a frame, however the text is encoded. */
export const MAX_TEXT = 150_000;
/** Under the laptop's limit for messages at once. */
const WINDOW = 16;

/** @typedef {{message: Up & {id: string}, at: number, tell?: boolean}} Letter */

/** Each has a key of its own in storage, so that two tabs cannot overwrite each other's. */
const letters = keys("out:")
  .flatMap((key) => recall(key, /** @type {Letter | []} */ ([])))
  .sort((a, b) => a.at - b.at);
/** @type {Set<string>} the ids sent on the present link */
const sent = new Set();

/**
 * @param {Up & {id: string}} message
 * @param {boolean} [tell] whether the reply is news
 */
function post(message, tell) {
  const letter = { message, tell, at: Math.max(Date.now(), (letters.at(-1)?.at ?? 0) + 1) };
  letters.push(letter);
  keep(`out:${message.id}`, letter);
  flush();
  changed();
}

function flush() {
  for (const { message, at } of [...letters]) {
    if (sent.has(message.id)) continue;
    if (Date.now() - at > LIFE) settle({ id: message.id, error: t("This waited for over a day, so it is no longer being sent.") });
    else if (sent.size < WINDOW && send(message)) sent.add(message.id);
  }
}

/**
 * @param {string} text
 * @param {string[]} cards those that were open when the person began to write
 */
export function say(text, cards) {
  const id = newID();
  const behind = letters.some(({ message }) => message.type === "say");
  note({ id, kind: "you", text, state: "sending" });
  post({ type: "say", id, text, seen: { session: shownSession()?.id, cards, behind } });
}

/**
 * @param {string} card
 * @param {string[]} options
 * @param {string} [text]
 */
export function answer(card, options, text) {
  // Claude's own cards lead to a result. Of Voxa's, such as a push, only the reply says how it went.
  const own = state.laptop.cards.some(({ id, kind }) => id === card && (kind === "git" || kind === "confirm"));
  if (!isAnswering(card)) post({ type: "answer", id: newID(), card, options, text }, own && options[0] === "yes");
}

/** @param {string} card */
export const isAnswering = (card) => letters.some(({ message }) => message.card === card);

/**
 * Shows how the person's words fared.
 * @param {string} text
 * @param {Reply} reply
 */
export function noteReply(text, { id, error, text: said, result }) {
  if (error) return note({ id, kind: "you", text, state: "failed", reason: error });
  // A request has its own receipt, and needs no reply.
  if (result?.request === id) return unnote(id);
  note({ id, kind: "you", text, state: "sent" });
  if (said) note({ id: `${id}-reply`, kind: "voxa", text: said });
}

/** @param {Reply} reply */
function settle(reply) {
  const i = letters.findIndex(({ message }) => message.id === reply.id);
  if (i < 0) return;
  const [{ message, tell }] = letters.splice(i, 1);
  sent.delete(message.id);
  keep(`out:${message.id}`, undefined);
  if (message.text && (message.type === "say" || reply.error)) noteReply(message.text, reply);
  else if (tell) note({ kind: "voxa", text: reply.error ?? reply.text ?? "" });
  const inSight = (message.text || tell) && state.view === "chat";
  if (reply.error && !inSight) toast(reply.error, "bad");
  else if (reply.text && (message.type === "say" || tell) && !inSight) toast(reply.text);
  changed();
}

// Another tab may have seen these through.
state.entries = state.entries.filter((entry) => entry.state !== "sending" || letters.some(({ message }) => message.id === entry.id));
for (const { message } of letters) {
  if (message.type === "say") note({ id: message.id, kind: "you", text: message.text ?? "", state: "sending" });
}
on("reply", (reply) => {
  if (!reply.id) toast(reply.error, "bad");
  settle(reply);
  flush();
});
on("online", () => {
  sent.clear();
  flush();
});
