// Everything that the page shows, and how events change it.

import { tapping } from "./dom.js";
import { keep, recall } from "./storage.js";
import { t } from "./words.js";

const KEPT = 100;
const MAX_OUTPUT = 20_000;

export const state = {
  /** @type {"connecting" | "online" | "offline"} */
  link: "connecting",
  /** @type {Greeting | undefined} */
  hello: undefined,
  /** @type {Snapshot} */
  laptop: { sessions: [], cards: [], requests: [], results: [], jobs: [], on_call: false },
  /** Whether any snapshot has come, so that "no sessions" means it. */
  known: false,
  /** @type {Map<string, string>} rendered Markdown, by the id of a result or card */
  html: new Map(),
  /** @type {Map<string, Output[]>} by the id of a working session, and then of its result */
  output: new Map(),
  /** @type {Entry[]} */
  entries: recall("entries", []),
  /** @type {"chat" | "terminal" | "changes" | "sessions"} */
  view: "chat",
  /** The card to show first. */
  card: "",
};

/** @type {(() => void)[]} */
const painters = [];
let scheduled = false;
let clockOffset = 0;
let moves = 0;

/**
 * @param {() => void} paint runs after each change, at most once a frame
 * @param {"first" | "last"} [place]
 */
export function onChange(paint, place = "last") {
  painters.splice(place === "first" ? 0 : painters.length, 0, paint);
  changed();
}

export function changed() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(async () => {
    await tapping;
    scheduled = false;
    for (const paint of painters) paint();
  });
}

/** @param {typeof state.view} view */
export function show(view) {
  state.view = view;
  moves++;
  changed();
}

/** @param {Promise<unknown>} work leads to the chat, unless the person has gone elsewhere meanwhile */
export async function thenChat(work) {
  const before = moves;
  await work;
  if (moves === before) show("chat");
}

export const activeSession = () => state.laptop.sessions.find((session) => session.active);

/** The session in the title. Until the laptop has answered, that is the one from the last visit. */
export const shownSession = () => (state.known ? activeSession() : recall("session", /** @type {Session | undefined} */ (undefined)));

/** @param {Session | undefined} session */
export const isBusy = (session) => session?.status === "working" || session?.status === "waiting";

/** @param {string} path */
export function shortPath(path) {
  const home = state.hello?.home;
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export const newID = () => `r_${[...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("")}`;

/**
 * Adds an entry to the conversation, or changes the one with its id. It is timed by the laptop's clock.
 * @param {Omit<Entry, "at" | "id"> & {id?: string}} entry
 */
export function note(entry) {
  const id = entry.id ?? newID();
  const at = state.entries.find((other) => other.id === id)?.at ?? Date.now() + clockOffset;
  upsert(state.entries, { ...entry, id, at });
  while (state.entries.length > KEPT && state.entries[0].state !== "sending") {
    const oldest = state.entries.shift();
    if (oldest?.kind === "picture") URL.revokeObjectURL(oldest.text);
  }
  saveEntries();
}

/** @param {string} id */
export function unnote(id) {
  state.entries = without(state.entries, id);
  saveEntries();
}

function saveEntries() {
  const lasting = state.entries.filter((entry) => entry.kind !== "picture");
  keep("entries", lasting);
  changed();
}

/**
 * @template {{id: string}} T
 * @param {T[]} list
 * @param {T} item
 */
function upsert(list, item) {
  const i = list.findIndex((other) => other.id === item.id);
  list[i < 0 ? list.length : i] = item;
}

/**
 * @template {{id: string}} T
 * @param {T[]} list
 * @param {string} id
 */
const without = (list, id) => list.filter((item) => item.id !== id);

/** @param {Down["event"]} message */
export function apply({ event, html }) {
  const { laptop } = state;
  switch (event.type) {
    case "snapshot":
      clockOffset = Date.parse(event.at) - Date.now();
      Object.assign(state, { laptop: event, known: true, html: new Map(), output: new Map() });
      break;
    case "status":
      upsert(laptop.sessions, event.info);
      if (event.info.status === "idle") state.output.delete(event.session);
      break;
    case "session_closed":
      laptop.sessions = without(laptop.sessions, event.session);
      state.output.delete(event.session);
      break;
    case "request":
      upsert(laptop.requests, event.request);
      laptop.requests = laptop.requests.filter((task, i, all) => task.state === "queued" || i >= all.length - 2 * KEPT);
      break;
    case "output":
      addOutput(event.session, { text: event.text ?? "", step: Boolean(event.step) });
      break;
    case "result":
      addResult(event.result);
      break;
    case "card":
      upsert(laptop.cards, event.card);
      break;
    case "card_closed":
      laptop.cards = without(laptop.cards, event.card.id);
      state.html.delete(event.card.id);
      if (event.answer && event.card.kind !== "dialog") noteAnswer(event.card, event.answer);
      break;
    case "job":
      upsert(laptop.jobs, event.job);
      break;
    case "job_closed":
      laptop.jobs = without(laptop.jobs, event.job.id);
      break;
    case "call":
      laptop.on_call = Boolean(event.live);
      break;
    case "notice":
      note({ kind: "voxa", text: event.text ?? "" });
      break;
    case "screenshot": {
      const jpeg = Uint8Array.from(atob(event.image), (byte) => byte.charCodeAt(0));
      note({ kind: "picture", text: URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" })) });
    }
  }
  if (["snapshot", "status", "session_closed"].includes(event.type)) {
    const active = activeSession();
    keep("session", active && { id: active.id, name: active.name });
  }
  for (const [id, rendered] of Object.entries(html ?? {})) state.html.set(id, rendered);
  changed();
}

/**
 * @param {string} session
 * @param {Output} piece
 */
function addOutput(session, piece) {
  const pieces = state.output.get(session) ?? [];
  const last = pieces.at(-1);
  if (last && !last.step && !piece.step) last.text = (last.text + piece.text).slice(-MAX_OUTPUT);
  else pieces.push(piece);
  state.output.set(session, pieces.slice(-KEPT));
}

/** @param {Result} result */
function addResult(result) {
  const pieces = state.output.get(result.session) ?? [];
  // What follows the last step is the result itself.
  state.output.set(result.id, pieces.slice(0, pieces.findLastIndex((piece) => piece.step) + 1));
  state.output.delete(result.session);
  upsert(state.laptop.results, result);
  for (const { id } of state.laptop.results.splice(0, state.laptop.results.length - KEPT)) {
    state.html.delete(id);
    state.output.delete(id);
  }
}

const outcomes = new Map(Object.entries({ Approve: t("Approved"), Decline: t("Declined"), Cancel: t("Cancelled") }));

/**
 * @param {Card} card
 * @param {string} answer
 */
function noteAnswer(card, answer) {
  const labels = answer.split(",").map((id) => card.options?.find((option) => option.id === id)?.label);
  const chosen = labels.every(Boolean) ? labels.join(", ") : answer;
  const text = outcomes.get(chosen) ?? chosen;
  const about = card.format === "command" ? card.detail.slice(0, 200) : card.title;
  note({ id: card.id, kind: answer === "no" ? "no" : "yes", text, reason: about });
}
