// Web Push, and the service worker that receives it.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { ask, on } from "./link.js";
import { button, iconButton } from "./parts.js";
import { changed, state } from "./state.js";
import { keep, recall } from "./storage.js";
import { t } from "./words.js";

export const canAlert = () => "PushManager" in window && "serviceWorker" in navigator;
export const alertsAreOn = () => canAlert() && recall("alerts", false) && Notification.permission === "granted";

/** @type {Promise<ServiceWorkerRegistration> | undefined} */
let registration;
/** When the page's list of cards was last known to be right, by the laptop's clock. */
let lastEvent = 0;

export function alertsFollowLink() {
  // A certificate that was only clicked through allows no worker; the page works without.
  registration = navigator.serviceWorker?.register("/worker.js").then(() => navigator.serviceWorker.ready);
  registration?.catch(() => {});
  navigator.serviceWorker?.addEventListener("message", ({ data }) => location.replace(new URL(data).hash || "#"));
  // The browser may have replaced the subscription, or the laptop dropped it.
  on("online", () => alertsAreOn() && subscribe().catch(() => {}));
  on("event", ({ event }) => {
    lastEvent = Date.parse(event.at);
    if (event.type === "card_closed" || event.type === "snapshot") reportCards();
  });
  document.addEventListener("visibilitychange", reportCards);
}

async function pushService() {
  const ready = await registration?.catch(() => undefined);
  if (!ready) throw new Error(t("This browser does not trust Voxa’s certificate; scan a new QR code and follow its steps."));
  return ready.pushManager;
}

async function subscribe() {
  const pushManager = await pushService();
  const key = state.hello?.push_key;
  if (recall("push-key", key) !== key) await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  keep("push-key", key);
  await ask({ type: "subscribe", args: subscription.toJSON() });
}

/** @param {boolean} wanted */
export async function setAlerts(wanted) {
  if (wanted && (await Notification.requestPermission()) !== "granted") {
    throw new Error(t("Notifications are blocked; allow them for Voxa in the phone’s settings."));
  }
  if (wanted) await subscribe();
  else {
    await ask({ type: "subscribe" });
    await (await (await pushService()).getSubscription())?.unsubscribe();
  }
  keep("alerts", wanted);
  dropOffer();
}

export const INSTALL_HINT = t("For alerts, add Voxa to the Home Screen from the Share menu, and open it there.");

let offering = !recall("alerts-offered", false) && matchMedia("(pointer: coarse)").matches;

function dropOffer() {
  offering = false;
  keep("alerts-offered", true);
  changed();
}

/** A browser asks for permission only after a tap, so a phone is offered alerts once it has had a result. */
export function alertsOffer() {
  const build = () =>
    h(
      "aside",
      "offer",
      icon("bell"),
      h("p", {}, canAlert() ? t("Get an alert when Claude needs you or finishes.") : INSTALL_HINT),
      canAlert() && button(t("Turn on"), () => setAlerts(true), "small"),
      iconButton("close", t("Close"), dropOffer),
    );
  return offering && state.laptop.results.length > 0 && { key: "offer", data: 0, build };
}

function reportCards() {
  const cards = { at: lastEvent, open: state.laptop.cards.map(({ id }) => id) };
  registration?.then(({ active }) => active?.postMessage(cards)).catch(() => {});
}

/** @param {string} dir */
export const isMuted = (dir) => state.hello?.muted?.includes(dir) ?? false;

/**
 * @param {string} dir
 * @param {boolean} muted
 */
export async function setMuted(dir, muted) {
  const { result } = await ask({ type: "mute", text: dir, on: muted });
  if (state.hello) state.hello.muted = result;
}
