// The terminals that Claude keeps running, such as a dev server.

import { h } from "./dom.js";
import { read } from "./link.js";
import { act, button, row, sheet } from "./parts.js";
import { liveScreen } from "./terminal.js";
import { dotted, t } from "./words.js";

/** @param {Job} job */
function describe(job) {
  if (job.status === "running") return t("Running");
  if (job.status === "killed") return t("Stopped");
  return job.exit_code ? t("Exit code {}", job.exit_code) : t("Finished");
}

/** @param {Job} job */
export function jobRow(job) {
  const status = { running: "working", killed: "idle", exited: job.exit_code ? "errored" : "finished" }[job.status];
  return row({
    lead: h("span", { class: "dot", "data-status": status }),
    title: job.title || job.command,
    detail: job.title && job.title !== job.command ? dotted(describe(job), job.command) : describe(job),
    action: () => jobSheet(job),
  });
}

/** @param {Job} job */
function jobSheet(job) {
  const { screen, wake } = liveScreen(
    async () => (await read("read_job", { job: job.id, last: 200 })).lines?.join("\n") ?? "",
    () => 1000,
  );
  const actions = h(
    "div",
    "verdicts",
    button(t("Alert at the end"), () => act("watch_job", { job: job.id })),
    button(t("Stop"), () => act("stop_job", { job: job.id }), "destructive"),
  );
  const dialog = sheet(
    job.title || job.command,
    h("pre", "command", job.command),
    h("div", "window", screen),
    job.status === "running" && actions,
  );
  const timer = setInterval(wake, 1000);
  dialog.addEventListener("close", () => clearInterval(timer));
  wake();
}
