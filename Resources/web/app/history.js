// What was said before: in one session, and in past conversations.

import { yours } from "./chat.js";
import { h, markdown } from "./dom.js";
import { read } from "./link.js";
import { act, blank, group, load, row, sheet } from "./parts.js";
import { thenChat } from "./state.js";
import { baseName, dotted, t, when } from "./words.js";

const LAST = 50;

/** @param {Session} session */
export function historySheet({ id: target }) {
  const log = h("div", "log");
  const search = h("input", { type: "search", dir: "auto", "aria-label": t("Search"), placeholder: t("Search"), enterkeyhint: "search" });
  const refresh = async () => {
    await load(log, async () => {
      const { messages, html } = await read("read_session", { target, last: LAST, search: search.value.trim() || undefined });
      if (!messages?.length) return blank("clock", t("Nothing found"), "");
      return messages.map(({ role, text }, i) => {
        if (role === "tool") return h("p", "step", h("bdi", {}, text));
        return role === "user" ? yours(text) : h("article", "theirs", markdown(html[i] ?? ""));
      });
    });
    log.lastElementChild?.scrollIntoView();
  };
  search.addEventListener("change", refresh);
  sheet(t("History"), h("div", "field pinned", search), log).classList.add("tall");
  refresh();
}

export function conversationsSheet() {
  const list = h("div");
  sheet(t("Resume a conversation"), list).classList.add("tall");
  load(list, async () => {
    const { conversations } = await read("list_conversations");
    if (!conversations?.length) return blank("clock", t("Nothing found"), "");
    const rows = conversations.map(({ id, title, cwd, at }) =>
      row({
        title,
        detail: dotted(baseName(cwd), when(Date.parse(at))),
        action: () => thenChat(act("resume_conversation", { conversation: id, path: cwd })),
      }),
    );
    return group("", rows);
  });
}
