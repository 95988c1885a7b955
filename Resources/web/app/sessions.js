// Sessions, the queue, open terminals and jobs.

import { h, patch } from "./dom.js";
import { folderSheet } from "./folders.js";
import { conversationsSheet } from "./history.js";
import { icon } from "./icons.js";
import { jobRow } from "./jobs.js";
import { ask, read } from "./link.js";
import { act, button, group, iconButton, isSeen, row } from "./parts.js";
import { sessionSheet } from "./session.js";
import { changed, onChange, shortPath, show, state, thenChat } from "./state.js";
import { baseName, sentence, t } from "./words.js";

/** Terminals open and close with no event, so they are listed again while the screen shows. */
const RELIST = 10_000;

/** @param {Session} session */
export function describe({ status, step, queued }) {
  const words = {
    idle: t("Ready"),
    working: step || t("Working"),
    waiting: t("Waiting for you"),
    finished: t("Finished"),
    errored: t("Failed"),
  };
  return queued ? `${words[status]} · ${t("{} queued", queued)}` : words[status];
}

export function sessionsView() {
  const view = h("section", { class: "view sessions", "aria-label": t("Sessions") });
  /** @type {OpenTerminal[]} */
  let terminals = [];
  /** How many sessions there were at the last listing, or -1 when the screen was not showing. */
  let listedFor = -1;
  const list = async () => {
    if (!isSeen(view)) return;
    const found = await read("list_terminals").catch(() => undefined);
    terminals = (found?.terminals ?? []).filter((terminal) => !terminal.session).map(({ id, cwd, app, hint }) => ({ id, cwd, app, hint }));
    changed();
  };
  setInterval(list, RELIST);
  onChange(() => {
    const { sessions, requests, jobs } = state.laptop;
    const count = isSeen(view) ? sessions.length : -1;
    if (count !== listedFor) list();
    listedFor = count;
    const queues = sessions.map((session) => {
      const tasks = requests.filter((task) => task.session === session.id && task.state === "queued");
      return tasks.length > 0 && { key: session.id, data: [tasks, session.paused], build: () => queue(session, tasks) };
    });
    patch(view, [
      sessions.length > 0 && { key: "sessions", data: sessions, build: () => group(t("Sessions"), sessions.map(sessionRow)) },
      ...queues,
      jobs.length > 0 && { key: "jobs", data: jobs, build: () => group(t("Jobs"), jobs.map(jobRow).reverse()) },
      { key: "terminals", data: terminals, build: () => openTerminals(terminals) },
      { key: "start", data: 0, build: start },
    ]);
  });
  return view;
}

/** @param {Session} session */
function sessionRow(session) {
  const activate = () =>
    session.active ? show("chat") : thenChat(ask({ type: "call", tool: "switch_session", args: { target: session.id } }));
  const element = row({
    lead: h("span", "avatar", [...session.name][0], h("span", { class: "dot", "data-status": session.status })),
    title: session.name,
    detail: describe(session),
    action: activate,
    end: iconButton("more", t("Options for {}", session.name), () => sessionSheet(session)),
  });
  element.setAttribute("aria-current", String(session.active));
  return element;
}

/**
 * @param {Session} session
 * @param {Task[]} tasks
 */
function queue({ id: target, name, paused }, tasks) {
  const resume = button(t("Resume"), () => act("resume_queue", { target }), "small");
  return group(t("Queue for {}", name), [
    paused && row({ lead: icon("warning"), title: t("Paused"), detail: sentence(paused), end: resume, look: "wrap paused" }),
    ...tasks.map((task, i) =>
      row({
        lead: h("span", "position", String(i + 1)),
        title: task.text,
        end: iconButton("close", t("Remove"), () => act("remove_task", { task: task.id, target })),
      }),
    ),
  ]);
}

/** @param {OpenTerminal[]} terminals */
function openTerminals(terminals) {
  const rows = terminals.map(({ id, cwd, app, hint }) => {
    const attach = () => thenChat(act("attach_terminal", { target: id }));
    return row({
      lead: icon("terminal"),
      title: baseName(cwd),
      detail: `${app} · ${hint || shortPath(cwd)}`,
      end: button(t("Attach"), attach, "small"),
    });
  });
  return group(t("Open terminals"), rows, rows.length ? undefined : t("Claude Code that you start in a terminal yourself shows up here."));
}

const start = () =>
  group("", [
    row({ lead: icon("plus"), title: t("Open a folder"), action: () => folderSheet(), look: "link" }),
    row({ lead: icon("clock"), title: t("Resume a conversation"), action: conversationsSheet, look: "link" }),
    row({
      lead: icon("picture"),
      title: t("Take a screenshot"),
      action: () => thenChat(act("take_screenshot")),
      look: "link",
    }),
  ]);
