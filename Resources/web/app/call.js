// A call: what the person wants, what the laptop says, and the devices that follow from the two.

import { Sound } from "./audio.js";
import { edit } from "./composer.js";
import { ask, on, send, sendAudio } from "./link.js";
import { noteReply } from "./outbox.js";
import { Ear, Mouth } from "./speech.js";
import { changed, newID, note, state, unnote } from "./state.js";
import { keep, recall } from "./storage.js";
import { toast } from "./toast.js";
import { t } from "./words.js";

/** How long a call waits for a lost link. Nobody expects the microphone to come back on after that. */
const REJOIN_WITHIN = 60_000;
/** The end of the last word is still on its way when the button is let go. */
const RELEASE_DELAY = 250;

export const call = {
  on: false,
  /** @type {Line | undefined} missing while the line is being joined */
  line: undefined,
  muted: false,
  pushToTalk: recall("push-to-talk", false),
  held: false,
  /** Set when the browser's recognition does not work. */
  deaf: false,
  playing: false,
  speaking: false,
  caption: { who: "you", text: "" },
  /** @type {(level: number) => void} */
  onLevel: () => {},
};

/** @type {Sound | undefined} */
let sound;
/** @type {Ear | undefined} */
let ear;
/** @type {Mouth | undefined} */
let mouth;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLock;
/** @type {Line | undefined} */
let lastLine;
let wasOpen = false;
let wasSounding = false;
let lostAt = 0;
let lostTimer = 0;
let releaseTimer = 0;

export const isInterrupted = () => sound?.interrupted ?? false;
const wantsToTalk = () => (call.pushToTalk ? call.held : !call.muted);
const micIsOpen = () => Boolean(call.line) && wantsToTalk();

/** Brings the devices and the laptop into line with the state. */
function settle() {
  const sounding = call.playing || call.speaking;
  if (sounding !== wasSounding) send({ type: "playing", on: sounding });
  const open = micIsOpen() && !isInterrupted();
  if (wasOpen && !open) send({ type: "pause" });
  [wasOpen, wasSounding] = [open, sounding];
  // Recognition goes on while the link is down, so that a drop neither halves a request nor loses one.
  ear?.listen(wantsToTalk() && lastLine?.mode === "local" && (lastLine.barge_in || !sounding) && !document.hidden);
  changed();
}

/** @param {Partial<typeof call>} change */
function update(change) {
  Object.assign(call, change);
  settle();
}

/** Must be called within a tap. */
export async function start() {
  if (state.link !== "online") return toast(t("Voxa is out of reach; try again once it is connected."), "bad");
  mouth = new Mouth((speaking) => update({ speaking }));
  ear = new Ear({ heard, cutOff, works });
  update({ on: true, muted: false, held: false, deaf: false, caption: { who: "you", text: "" } });
  stayAwake();
  if (state.hello?.voice) await openMicrophone();
  // The link may have dropped while the browser asked for the microphone; then it joins when it is back.
  if (call.on && !call.line) join();
}

export async function openMicrophone() {
  sound ??= new Sound({
    frame(pcm, level) {
      if (micIsOpen()) sendAudio(pcm);
      call.onLevel(micIsOpen() ? level : 0);
    },
    sounding: (playing) => update({ playing: playing && call.on }),
    changed: settle,
  });
  try {
    await sound.listen();
  } catch (error) {
    const refused = error instanceof Error && error.name === "NotAllowedError";
    end(
      refused
        ? t("The microphone is blocked; allow it for this page, or type instead.")
        : t("The microphone cannot be opened; type instead."),
    );
  }
  settle();
}

function join() {
  // A join that the link cuts short is made again when the link is back.
  ask({ type: "join" }).catch((error) => state.link === "online" && end(error.message));
}

/** @param {string} [reason] */
export function end(reason) {
  if (!call.on) return;
  send({ type: "hangup" });
  clearTimeout(lostTimer);
  sound?.close();
  ear?.close();
  mouth?.hush();
  sound = ear = mouth = lastLine = undefined;
  wakeLock?.then((lock) => lock?.release());
  update({ on: false, line: undefined, playing: false });
  if (reason) note({ kind: "voxa", text: reason });
}

function stayAwake() {
  wakeLock = navigator.wakeLock?.request("screen").catch(() => undefined);
}

/** @param {boolean} muted */
export const setMuted = (muted) => update({ muted });

/** @param {boolean} pushToTalk */
export function setPushToTalk(pushToTalk) {
  keep("push-to-talk", pushToTalk);
  update({ pushToTalk, held: false });
}

/** @param {boolean} held */
export function hold(held) {
  clearTimeout(releaseTimer);
  if (held) update({ held });
  else releaseTimer = setTimeout(() => update({ held }), RELEASE_DELAY);
}

/**
 * @param {string} text
 * @param {boolean} final
 */
async function heard(text, final) {
  update({ caption: { who: "you", text } });
  if (!final) return;
  const id = newID();
  const reply = await ask({ type: "heard", id, text }).catch((error) => ({ id, error: error.message, text: "" }));
  // With neither, it was an echo of Voxa's own voice.
  if (reply.error || reply.text) noteReply(text, reply);
}

/** @param {string} text */
const cutOff = (text) =>
  note({ kind: "you", text, state: "failed", reason: t("Speech recognition stopped partway, so this was not sent.") });

/** @param {boolean} working */
function works(working) {
  if (working === !call.deaf) return;
  update({ deaf: !working });
  unnote("deaf");
  if (working) return;
  note({
    id: "deaf",
    kind: "voxa",
    text: t("Speech recognition is not working in this browser. Type instead, or use the keyboard’s own microphone."),
  });
  edit();
}

on("line", ({ line }) => {
  // An end that comes before this call's beginning belongs to the one before.
  if (!call.on || (line.phase === "ended" && !call.line)) return;
  if (line.phase === "ended") return end(line.reason);
  if (line.reason && line.reason !== call.line?.reason) note({ kind: "voxa", text: line.reason });
  if (line.mode === "local" && sound) {
    // Recognition needs the microphone for itself.
    sound.close();
    sound = undefined;
    call.playing = false;
  }
  if (line.mode !== "local" && !sound) openMicrophone();
  lastLine = line;
  update({ line });
});
on("speech", (pcm) => sound?.play(pcm));
on("caption", ({ who, text = "" }) => update({ caption: { who, text } }));
on("speak", ({ text }) => {
  mouth?.speak(text);
  update({ caption: { who: "voxa", text } });
});
function hush() {
  sound?.play(null);
  mouth?.hush();
}
on("flush", hush);

const giveUp = () => end(t("The call ended because the connection was lost."));
on("offline", () => {
  if (!call.on) return;
  hush();
  lostAt = Date.now();
  lostTimer = setTimeout(giveUp, REJOIN_WITHIN);
  update({ line: undefined });
});
on("online", () => {
  clearTimeout(lostTimer);
  // Timers stand still in a locked phone, so the clock is asked as well.
  if (call.on && Date.now() - lostAt > REJOIN_WITHIN) giveUp();
  else if (call.on) join();
});
document.addEventListener("visibilitychange", () => {
  if (call.on && !document.hidden) {
    stayAwake();
    if (isInterrupted()) openMicrophone();
  }
  update({ held: false });
});
