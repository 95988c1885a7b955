import { alertsFollowLink } from "./alerts.js";
import { startLink } from "./link.js";
import { forget, isPaired, showPairing } from "./pairing.js";
import { showShell } from "./shell.js";

if (isPaired()) {
  showShell();
  alertsFollowLink();
  startLink(forget);
  // Each visit renews the cookie.
  fetch("/ws/pair").catch(() => {});
} else {
  showPairing();
}
