// The service worker: it shows alerts, and keeps a copy of the empty page so that the
// app opens, and takes requests, while the laptop is out of reach.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const CACHE = "page";
/** A sleeping laptop does not refuse a connection; it says nothing. */
const PATIENCE = 2500;
const KEPT = /^\/($|app\/|lang\/|style\/|icons\/|worklet\.js$)/;

/** Whether the page now loading came from the copy, so that all its files are of one version. */
let fromCopy = false;

worker.addEventListener("install", (event) => event.waitUntil(copyPage().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

async function copyPage() {
  const cache = await caches.open(CACHE);
  const page = await (await fetch("/")).text();
  const files = Array.from(page.matchAll(/(?:href|src)="(\/[^"]+)"/g), (match) => match[1]).filter((path) => KEPT.test(path));
  await cache.addAll(new Set(["/", "/lang/ar.js", ...files]));
}

worker.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (event.request.method === "GET" && url.origin === location.origin && KEPT.test(url.pathname)) {
    event.respondWith(laptopOrCopy(event.request, url.pathname));
  }
});

/**
 * @param {Request} request
 * @param {string} path
 */
async function laptopOrCopy(request, path) {
  const cache = await caches.open(CACHE);
  const copy = await cache.match(path);
  if (copy && fromCopy && path !== "/") return copy;
  const fresh = fetch(request).then((response) => {
    if (response.ok) cache.put(path, response.clone());
    return response;
  });
  if (!copy) return fresh;
  /** @type {Response | undefined} */
  const response = await Promise.race([fresh.catch(() => undefined), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  if (path === "/") fromCopy = !response?.ok;
  return response?.ok ? response : copy;
}

/** @typedef {{at: number, open: string[] | null}} Cards those that were open at a time, by the laptop's clock */
/** @typedef {{card?: string, actions?: boolean, navigate: string, cards?: Cards}} Data */

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/**
 * Chromium loses a notification if the list is read while it is being shown, so the two take turns.
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const turn = lastTurn.then(work, work);
  lastTurn = turn;
  return turn;
}

function alerts() {
  return inTurn(() => worker.registration.getNotifications());
}

/**
 * Takes down the alerts of cards that have closed. News can come out of order, so a later alert stays.
 * @param {Cards | undefined} cards
 */
async function withdrawClosed(cards) {
  if (!cards?.open) return;
  for (const notification of await alerts()) {
    const { card, cards: then } = notification.data ?? {};
    if (card && (then?.at ?? 0) < cards.at && !cards.open.includes(card)) notification.close();
  }
}

worker.addEventListener("message", (event) => event.waitUntil(withdrawClosed(event.data)));

/**
 * @param {string} title
 * @param {string} body
 * @param {string} tag
 * @param {Data} data
 */
function notify(title, body, tag, data) {
  const arabic = navigator.language.startsWith("ar");
  const buttons = [
    { action: "yes", title: arabic ? "موافقة" : "Approve" },
    { action: "no", title: arabic ? "رفض" : "Decline" },
  ];
  const options = {
    body,
    tag,
    data,
    icon: "/icons/icon-192.png",
    requireInteraction: Boolean(data.card),
    actions: data.actions ? buttons : [],
  };
  return inTurn(() => worker.registration.showNotification(title, options));
}

// Every push shows a notification, or iOS ends the subscription.
worker.addEventListener("push", (event) => {
  const { title = "Voxa", body = "", tag = "", navigate = "/", data = {} } = event.data?.json().notification ?? {};
  event.waitUntil(notify(title, body, tag, { ...data, navigate }).then(() => withdrawClosed(data.cards)));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(event.action ? answer(event.notification, event.action) : openPage(event.notification.data.navigate));
});

/**
 * @param {Notification} notification
 * @param {string} option
 */
async function answer({ title, tag, data }, option) {
  const { error, cards } = await fetch("/ws/answer", {
    method: "POST",
    body: JSON.stringify({ card: data.card, option }),
    signal: AbortSignal.timeout(20_000),
  })
    .then((response) => response.json())
    .catch(() => ({ error: "Voxa is out of reach; open it to check" }));
  const closed = cards?.open?.includes(data.card) === false;
  if (error) await notify(title, `Not answered: ${error}.`, tag, closed ? { navigate: "/" } : { ...data, actions: false });
  await withdrawClosed(cards);
}

/** @param {string} address */
async function openPage(address) {
  const [page] = await worker.clients.matchAll({ type: "window" });
  // An open page is told, not navigated, so that a call on it goes on.
  page?.postMessage(new URL(address, location.origin).href);
  await (page ? page.focus() : worker.clients.openWindow(address));
}
