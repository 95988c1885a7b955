// What a device sees until the laptop knows it.

import { fill, h } from "./dom.js";
import { field, spinner } from "./parts.js";
import { keep, keys, recall } from "./storage.js";
import { sentence, t } from "./words.js";

/** @typedef {{paired?: boolean, match?: string, error?: string}} Standing */

const LOCAL_LINK = "/ws/pair/local";
const RETRY = 2000;
const fragment = () => new URLSearchParams(location.hash.slice(1));

addEventListener("hashchange", () => fragment().has("pair") && location.reload());

/** What this device believes. The laptop has the last word when the socket opens. */
export const isPaired = () => recall("paired", false) && !fragment().has("pair") && location.pathname !== LOCAL_LINK;

/** Starts again as a stranger, keeping nothing that was said or was still to be sent. */
export function forget() {
  for (const key of ["paired", "entries", "draft", "alerts", "session", ...keys("out:")]) keep(key, undefined);
  location.reload();
}

/**
 * @param {string} path
 * @param {string} [secret]
 * @returns {Promise<Standing | undefined>} undefined when the laptop is out of reach
 */
function request(path, secret) {
  const options = secret === undefined ? {} : { method: "POST", body: JSON.stringify({ secret }) };
  return fetch(path, options)
    .then((response) => response.json())
    .catch(() => undefined);
}

/**
 * @param {string} title
 * @param {...import("./dom.js").Child} content
 */
const screen = (title, ...content) =>
  fill(document.body, h("main", "welcome", h("img", { class: "logo", src: "/icons/icon.svg", alt: "" }), h("h1", {}, title), content));

/** @param {string} [problem] */
function askForCode(problem) {
  const form = field(t("Pairing code"), t("Pair"), async (code) => follow(await request("/ws/pair", code), true));
  Object.assign(form.elements[0], { autocapitalize: "characters", autocomplete: "one-time-code", spellcheck: false });
  screen(
    t("Pair with your laptop"),
    h("p", {}, t("Choose Pair a Phone in Voxa’s menu, or run this command. Then scan the QR code, or type the code under it.")),
    h("code", "command", "voxa pair"),
    form,
    problem && h("p", { class: "problem", role: "alert", dir: "auto" }, sentence(problem)),
  );
}

/**
 * @param {Standing | undefined} standing
 * @param {boolean} tried whether the person offered a link or code, and so is owed the reason for a refusal
 * @returns {Promise<void>}
 */
async function follow(standing, tried) {
  if (standing?.match) {
    screen(
      t("Confirm on your laptop"),
      h("p", {}, t("Say yes there if it shows the same code.")),
      h("output", { class: "match", "aria-label": t("Matching code") }, standing.match),
      spinner(),
    );
    const next = await request("/ws/pair?wait");
    if (!next) await new Promise((resolve) => setTimeout(resolve, RETRY));
    return follow(next ?? standing, true);
  }
  if (!standing) return askForCode(t("Voxa is out of reach; check that it is running, and that this device is on the same network."));
  if (!standing.paired) return askForCode(tried ? standing.error : "");
  keep("paired", true);
  if (!recall("paired", false)) return askForCode(t("This browser keeps no site data; allow it for this page, then reload."));
  // A fresh load also fetches the manifest again, which now carries the pairing into a Home Screen app.
  location.reload();
}

export async function showPairing() {
  const offered = fragment().get("pair");
  const secret = offered ?? fragment().get("install") ?? undefined;
  const spent = location.pathname === LOCAL_LINK;
  if (secret || spent) history.replaceState(null, "", "/");
  const standing = await request("/ws/pair", secret);
  if (spent && standing?.error) standing.error = t("That link is used or expired; get a new one on the laptop.");
  await follow(standing, Boolean(offered) || spent);
}
