// The browser's own recognition and synthesis, for calls with no voice model.

import { arabic, language } from "./words.js";

/** Recognition can exist and yet never start, as in iOS Home Screen apps. */
const START_TIMEOUT = 4000;
/** This many rounds in a row that end at once mean that it does not work. */
const MAX_STILLBORN = 5;

/**
 * @typedef {object} Listeners
 * @property {(text: string, final: boolean) => void} heard
 * @property {(text: string) => void} cutOff gets half an utterance, which must not be acted on
 * @property {(works: boolean) => void} works
 */

export class Ear {
  /** @type {Recognition | undefined} */
  #round;
  #wanted = false;
  #stillborn = 0;
  #timer = 0;
  #listeners;

  /** @param {Listeners} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
  }

  /** @param {boolean} wanted on false, what has been said so far still counts */
  listen(wanted) {
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    this.#stillborn = 0;
    clearTimeout(this.#timer);
    if (!wanted) this.#round?.stop();
    else if (this.#round) this.#expectStart();
    else this.#begin();
  }

  close() {
    this.#wanted = false;
    clearTimeout(this.#timer);
    if (this.#round) Object.assign(this.#round, { onend: null, onresult: null, onerror: null, onstart: null }).abort();
  }

  #expectStart() {
    clearTimeout(this.#timer);
    // The round goes on, because the delay may be a permission prompt.
    this.#timer = setTimeout(() => this.#listeners.works(false), START_TIMEOUT);
  }

  // Each round hears one utterance: continuous mode does nothing on Android.
  #begin() {
    const Recogniser = window.SpeechRecognition ?? window.webkitSpeechRecognition;
    if (!Recogniser || this.#stillborn >= MAX_STILLBORN) return this.#listeners.works(false);
    const round = new Recogniser();
    const began = performance.now();
    let text = "";
    let told = false;
    const tell = () => {
      if (text && !told) this.#listeners.heard(text, true);
      told = true;
    };
    round.lang = language;
    round.interimResults = true;
    round.onstart = () => {
      clearTimeout(this.#timer);
      this.#listeners.works(true);
    };
    round.onresult = ({ results }) => {
      text = Array.from(results, (result) => result[0].transcript)
        .join("")
        .trim();
      if (results[results.length - 1]?.isFinal && text) tell();
      else if (!told) this.#listeners.heard(text, false);
    };
    round.onerror = ({ error }) => {
      if (text && !told) this.#listeners.cutOff(text);
      told = true;
      if (error !== "no-speech" && error !== "aborted") this.#stillborn = Number.POSITIVE_INFINITY;
    };
    round.onend = () => {
      // Safari may end without marking a result final.
      tell();
      clearTimeout(this.#timer);
      this.#round = undefined;
      if (!text && performance.now() - began < 500) this.#stillborn++;
      else if (Number.isFinite(this.#stillborn)) this.#stillborn = 0;
      if (this.#wanted) this.#begin();
    };
    this.#round = round;
    this.#expectStart();
    round.start();
  }
}

export class Mouth {
  /** @type {Set<SpeechSynthesisUtterance>} holding them also stops Chrome from collecting one in mid-sentence */
  #unfinished = new Set();
  #sounding;

  /**
   * Must be made within a tap, or iOS keeps it silent.
   * @param {(sounding: boolean) => void} sounding
   */
  constructor(sounding) {
    this.#sounding = sounding;
    window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  }

  /** @param {string} text */
  speak(text) {
    if (!window.speechSynthesis) return;
    // Chrome cuts a long utterance off, and each sentence may need another voice.
    for (const piece of text.split(/(?<=[.!?؟。])\s+/)) {
      const utterance = new SpeechSynthesisUtterance(piece);
      if (/\p{Script=Arabic}{2}/u.test(piece)) utterance.lang = arabic ? language : "ar";
      else utterance.lang = arabic ? "en-US" : language;
      utterance.onstart = () => this.#unfinished.has(utterance) && this.#sounding(true);
      utterance.onend = utterance.onerror = () => {
        if (this.#unfinished.delete(utterance) && this.#unfinished.size === 0) this.#sounding(false);
      };
      this.#unfinished.add(utterance);
      speechSynthesis.speak(utterance);
    }
  }

  hush() {
    this.#unfinished.clear();
    window.speechSynthesis?.cancel();
    this.#sounding(false);
  }
}
