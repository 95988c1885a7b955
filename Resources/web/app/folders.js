// The folder picker.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { read } from "./link.js";
import { act, button, field, group, iconButton, load, row, sheet } from "./parts.js";
import { shortPath, thenChat } from "./state.js";
import { baseName, t } from "./words.js";

const MAX_RECENT = 4;

/**
 * @param {string} tool
 * @param {string} path
 */
const open = (tool, path) => thenChat(act(tool, { path }));

export function folderSheet() {
  const body = h("div", "picker");
  sheet(t("Open a folder"), body).classList.add("tall");
  /** @param {string} [path] the laptop chooses where to begin */
  const browse = (path) => load(body, () => listing(path, browse));
  browse();
}

/**
 * @param {string | undefined} asked
 * @param {(path: string) => unknown} browse
 */
async function listing(asked, browse) {
  const { path, parent, dirs, more, recent } = await read("list_dirs", { path: asked });
  const inside = (/** @type {string} */ name) => `${path.replace(/\/$/, "")}/${name}`;
  const up = iconButton("back", t("Parent folder"), () => parent && browse(parent));
  up.disabled = !parent || parent === path;
  const recents = (asked ? [] : (recent ?? [])).slice(0, MAX_RECENT);
  const recentRow = (/** @type {string} */ dir) =>
    row({ lead: icon("clock"), title: baseName(dir), detail: shortPath(dir), action: () => open("start_claude_session", dir) });
  const rows = (dirs ?? []).map((name) => row({ lead: icon("folder"), title: name, action: () => browse(inside(name)), look: "folder" }));
  /**
   * @param {string} label
   * @param {(text: string) => unknown} submit
   */
  const askFor = (label, submit) =>
    fill(actions, field(label, t("Open"), submit))
      .querySelector("input")
      ?.focus();
  /** @type {HTMLElement} */
  const actions = h(
    "div",
    "verdicts pinned",
    button(t("New folder"), () => askFor(t("Name of the new folder"), (name) => open("make_dir", inside(name)))),
    button(t("Start here"), () => open("start_claude_session", path), "primary"),
  );
  const typePath = () => askFor(t("Name or path"), (name) => open("start_claude_session", /^[~/]/.test(name) ? name : inside(name)));
  return [
    recents.length > 0 && group(t("Recent"), recents.map(recentRow)),
    h("div", "crumb", up, h("bdi", {}, shortPath(path))),
    group(
      "",
      [...rows, Boolean(more) && row({ lead: icon("more"), title: t("There are more; type a name"), action: typePath, look: "link" })],
      rows.length ? undefined : t("No folders in here."),
    ),
    actions,
  ];
}
