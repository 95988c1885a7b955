// The socket. It reconnects by itself, and calls itself offline as soon as a heartbeat goes unanswered.

import { apply, changed, newID, state } from "./state.js";
import { t } from "./words.js";

const HEARTBEAT = 4000;
const PATIENCE = 4000;
// A snapshot can be large, and each failure may mean that the link is slow and not dead.
const FIRST_PATIENCE = 6000;
const MAX_RETRY = 4000;
/** Five seconds of speech. Past it the link is dropped: a request with words missing is worse than none. */
const MAX_UNSENT = 160_000;
const REVOKED = 4401;

/** @type {WebSocket | undefined} */
let socket;
let failures = 0;
let deadline = 0;
let retry = 0;
/** @type {() => void} */
let onUnpaired;
/** @type {Map<string, ((message: any) => void)[]>} */
const listeners = new Map();
/** @type {Map<string, (reply: Reply<any>) => void>} */
const waiting = new Map();

/**
 * @template {keyof Down} Type
 * @param {Type} type
 * @param {(message: Down[Type]) => void} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/**
 * @param {string} type
 * @param {unknown} [message]
 */
function emit(type, message) {
  for (const listener of listeners.get(type) ?? []) listener(message);
}

/** @param {() => void} unpaired is called when the laptop no longer knows this device */
export function startLink(unpaired) {
  onUnpaired = unpaired;
  const check = () => (socket ? ping() : connect());
  document.addEventListener("visibilitychange", check);
  addEventListener("online", check);
  addEventListener("offline", check);
  setInterval(ping, HEARTBEAT);
  connect();
}

function connect() {
  clearTimeout(retry);
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => receive(data);
  socket.onclose = ({ code }) => (code === REVOKED ? onUnpaired() : drop());
  expect(FIRST_PATIENCE * Math.min(failures + 1, 4));
}

/** @param {number} patience */
function expect(patience) {
  deadline ||= setTimeout(drop, patience);
}

function heard() {
  clearTimeout(deadline);
  deadline = 0;
}

export function ping() {
  if (send({ type: "ping", on: !document.hidden })) expect(PATIENCE + (socket?.bufferedAmount ?? 0) / 20);
}

function drop() {
  if (!socket) return;
  heard();
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = undefined;
  const wasOnline = state.link === "online";
  state.link = "offline";
  changed();
  for (const [id, settle] of waiting) settle({ id, error: t("The connection dropped; check whether that took effect.") });
  waiting.clear();
  if (wasOnline) emit("offline");
  else checkPaired();
  retry = setTimeout(connect, Math.min(200 * 2 ** failures++, MAX_RETRY));
}

/** A browser does not say why a socket was refused, so ask. */
async function checkPaired() {
  const response = await fetch("/ws/pair", { signal: AbortSignal.timeout(PATIENCE) }).catch(() => undefined);
  if (response?.status === 401) onUnpaired();
}

/** @param {string | ArrayBuffer} data */
function receive(data) {
  if (state.link === "online") heard();
  if (typeof data !== "string") return emit("speech", data);
  const message = JSON.parse(data);
  if (message.type === "hello") state.hello = message.hello;
  if (message.type === "event") apply(message);
  if (message.type === "reply") {
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  }
  emit(message.type, message);
  if (message.event?.type === "snapshot" && state.link !== "online") {
    state.link = "online";
    failures = 0;
    heard();
    ping();
    emit("online");
  }
}

/**
 * @param {Up} message
 * @returns {boolean} whether there was a link to send it on
 */
export function send(message) {
  if (state.link === "online") socket?.send(JSON.stringify(message));
  return state.link === "online";
}

/** @param {ArrayBuffer} pcm */
export function sendAudio(pcm) {
  if (state.link !== "online" || !socket) return;
  if (socket.bufferedAmount > MAX_UNSENT) drop();
  else socket.send(pcm);
}

/**
 * Sends a message now or never: a tap on Stop must not arrive an hour later.
 * @param {Up} message
 * @returns {Promise<Reply<any>>}
 */
export function ask(message) {
  const id = message.id ?? newID();
  return new Promise((resolve, reject) => {
    if (send({ id, ...message })) waiting.set(id, (reply) => (reply.error ? reject(new Error(reply.error)) : resolve(reply)));
    else reject(new Error(t("Voxa is out of reach; try again once it is connected.")));
  });
}

/**
 * Calls a tool that only reads.
 * @template {keyof Tools} Name
 * @param {Name} tool
 * @param {object} [args]
 * @returns {Promise<Tools[Name] & {html: Record<string, string>}>}
 */
export async function read(tool, args = {}) {
  const { result, html = {} } = await ask({ type: "call", tool, args });
  return { ...result, html };
}
