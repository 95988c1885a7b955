// The page's language, and how it writes numbers, times and paths.

import { recall } from "./storage.js";

/** The person's choice, or else the browser's. Recognition uses it too. */
export const language = recall("language", "") || navigator.language;
export const arabic = language.startsWith("ar");

/** @type {Record<string, string>} */
const phrases = arabic ? (await import("../lang/ar.js")).default : {};
const locale = arabic ? "ar-u-nu-latn" : "en";

document.documentElement.lang = arabic ? "ar" : "en";
document.documentElement.dir = arabic ? "rtl" : "ltr";

/**
 * Translates a phrase. Each {} takes the next value.
 * @param {string} phrase
 * @param {...(string | number)} values
 */
export const t = (phrase, ...values) => (phrases[phrase] ?? phrase).replaceAll("{}", () => String(values.shift()));

/** @param {number} count */
export const compact = (count) => count.toLocaleString(locale, { notation: "compact", maximumFractionDigits: 1 });

/** @param {number} usd */
export const dollars = (usd) => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;

/** @param {number} at */
export function when(at) {
  const today = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString(arabic ? locale : undefined, { dateStyle: today ? undefined : "medium", timeStyle: "short" });
}

/**
 * The daemon's errors are written for a terminal: in lower case, to follow "voxa:", and with commands in backticks.
 * @param {unknown} error
 */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text
    .replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1))
    .replace(/[\w`]$/, "$&.")
    .replace(/`([^`]+)`/g, "“$1”");
}

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1) || path;

/** @param {...string} parts each keeps its own direction */
export const dotted = (...parts) => parts.map((part) => `\u2068${part}\u2069`).join(" · ");
