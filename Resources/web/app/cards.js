// The decisions that wait for the person, one at a time, within reach of the thumb.

import { addToDraft } from "./composer.js";
import { diff } from "./diff.js";
import { fill, h, markdown, patch, prose, setText } from "./dom.js";
import { icon } from "./icons.js";
import { answer, isAnswering } from "./outbox.js";
import { button, field, iconButton } from "./parts.js";
import { changed, onChange, state } from "./state.js";
import { toast } from "./toast.js";
import { sentence, t } from "./words.js";

/** A card that has just come up ignores taps for this long: they were meant for what was there before. */
const GUARD = 700;

/** @type {Record<Card["kind"], [import("./icons.js").IconName, string]>} */
const kinds = {
  permission: ["shield", t("Permission")],
  question: ["question", t("Question")],
  plan: ["list", t("Plan")],
  dialog: ["terminal", t("Claude Code asks")],
  request: ["chat", t("Confirm request")],
  git: ["branch", "Git"],
  confirm: ["question", t("Confirm")],
};

/** @type {Record<string, string>} the laptop's commonest labels, in the page's language */
const usual = { Approve: t("Approve"), Decline: t("Decline"), Cancel: t("Cancel"), Commit: t("Commit"), Push: t("Push") };

export function cardTray() {
  const count = h("span");
  const turn = (/** @type {number} */ by) => {
    const { cards } = state.laptop;
    state.card = cards.at((cards.findIndex(({ id }) => id === state.card) + by) % cards.length)?.id ?? "";
    changed();
  };
  const pager = h(
    "div",
    "pager",
    iconButton("back", t("Previous card"), () => turn(-1)),
    count,
    iconButton("next", t("Next card"), () => turn(1)),
  );
  const slot = h("div", { class: "slot", "aria-live": "assertive" });
  const tray = h("div", "tray", slot, pager);
  // What has been sent becomes the field's default, so that only unsent words are rescued.
  slot.addEventListener("submit", () => {
    for (const input of slot.querySelectorAll("input")) input.defaultValue = input.value;
  });
  let shown = "";
  let since = 0;
  onChange(() => {
    const { cards } = state.laptop;
    const card = cards.find(({ id }) => id === state.card) ?? cards.at(0);
    if (card && card.id !== shown) {
      since = performance.now();
      setTimeout(changed, GUARD + 20);
    }
    shown = card?.id ?? "";
    tray.hidden = !card;
    pager.hidden = cards.length < 2;
    const input = slot.querySelector("input");
    patch(slot, [card && { key: card.id, data: card, build: () => build(card) }]);
    if (input?.value && !input.isConnected && input.value !== input.defaultValue) {
      addToDraft(input.value);
      toast(t("What you wrote on the card was not sent; it is in the text box."), "bad");
    }
    if (!card) return;
    state.card = card.id;
    setText(count, t("{} of {}", cards.indexOf(card) + 1, cards.length));
    const answering = isAnswering(card.id);
    for (const controls of slot.querySelectorAll("fieldset")) controls.disabled = answering || performance.now() - since < GUARD;
    const waiting = state.link === "online" ? t("Sending…") : t("Waiting for the connection");
    for (const line of slot.querySelectorAll(".sending")) setText(line, answering ? waiting : "");
  });
  return tray;
}

/** @param {Card} card */
function build(card) {
  const [symbol, kind] = kinds[card.kind] ?? kinds.confirm;
  const question = card.kind === "question";
  return h(
    "section",
    { class: card.danger ? "card dangerous" : "card", "aria-label": kind },
    h("p", "kind", icon(card.danger ? "warning" : symbol), h("b", {}, kind), h("bdi", {}, card.name)),
    h(
      "div",
      { class: "card-body", tabindex: 0 },
      h("h2", { dir: "auto" }, card.title),
      card.danger &&
        !card.title.includes(card.danger) &&
        prose("danger", sentence(/^[a-z]/.test(card.danger) ? `This ${card.danger}` : card.danger)),
      card.detail && detail(card),
      question && choices(card),
    ),
    card.problem && h("p", { class: "problem", dir: "auto" }, sentence(card.problem)),
    !question && verdicts(card),
    h("p", "sending"),
  );
}

/** @param {Card} card */
function detail(card) {
  if (card.format === "markdown") return markdown(state.html.get(card.id) ?? "");
  if (card.format === "diff") return diff(card.detail);
  const runs = card.kind === "git" && card.detail.match(/^(.*)\nRuns: (.*)$/s);
  if (runs) return [prose("detail", runs[1].trim()), h("pre", "command", runs[2])];
  return card.format === "command" ? h("pre", "command", card.detail) : prose("detail", card.detail);
}

/** @param {Card} card */
function verdicts(card) {
  const pick = (/** @type {string} */ id, /** @type {string} */ look) => {
    const option = card.options?.find((offered) => offered.id === id);
    return option && button(usual[option.label] ?? option.label, () => answer(card.id, [id]), look);
  };
  const others = (card.options ?? []).filter(({ id }) => id !== "yes" && id !== "no").map(({ id }) => pick(id, "plain"));
  const more = h("div", "more", others);
  if (card.kind === "permission" || card.kind === "plan") {
    const explain = () => {
      const form = field(t("What should Claude do instead?"), t("Send"), (text) => answer(card.id, ["no"], text));
      fill(more, form).querySelector("input")?.focus();
    };
    more.append(button(t("Do something else…"), explain, "plain"));
  }
  return h("fieldset", {}, h("div", "verdicts", pick("no", ""), pick("yes", card.danger ? "destructive" : "primary")), more);
}

/** @param {Card} card */
function choices(card) {
  /** @type {Set<string>} */
  const picked = new Set();
  const options = (card.options ?? []).map(({ id, label, description }) => {
    const toggle = () => {
      if (!card.multiple) return answer(card.id, [id]);
      if (!picked.delete(id)) picked.add(id);
      option.setAttribute("aria-checked", String(picked.has(id)));
      own.querySelector("input")?.toggleAttribute("required", picked.size === 0);
    };
    const checkbox = card.multiple ? { role: "checkbox", "aria-checked": "false" } : {};
    const option = h(
      "button",
      { type: "button", class: "choice", dir: "auto", onclick: toggle, ...checkbox },
      card.multiple && h("span", "tick", icon("check")),
      h("span", {}, h("b", {}, label), description && h("small", {}, description)),
    );
    return option;
  });
  const own = field(t("Your own answer"), t("Send"), (text) => answer(card.id, [...picked], text));
  return h("fieldset", "choices", options, own);
}
