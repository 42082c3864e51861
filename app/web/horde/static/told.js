// What has just happened, which the players must make the real table match, and what the app has assumed.

import { h } from "/static/dom.js";
import { button, logLine } from "/static/ui.js";
import { t } from "/static/words.js";

/** Whether more pages of the turn's end come before anything else. Rolls are made first. */
export const isWalking = ({ pages, stage }) => pages.length > 1 && stage !== "roll";

function entry(line) {
  const item = logLine(line);
  if (line.badge) item.prepend(h("b.horde-badge", { title: t("Crate {letter}", { letter: line.badge }) }, line.badge));
  item.classList.toggle("muted", Boolean(line.minor));
  return item;
}

export function toldBox(evening) {
  const { pages: [page], pages, stage, roll, assumed } = evening.game;
  const isShown = stage !== "roll" || page.topic === "news";
  const lines = [...(isShown ? page.lines : []), ...(page.after ?? []), ...(roll?.so_far ?? [])];
  const more = isWalking(evening.game) && t("Then: {next}", { next: pages.slice(1).map(({ title }) => title).join(" · ") });
  return [
    assumed && h("div.notice.horde-line.horde-assumed", h("span.grow", assumed), button(t("No, undo"), () => evening.undo(), { kind: "small" })),
    lines.length > 0 && h("div.horde-told", { "data-topic": page.topic },
      isShown && page.title && h("h2", page.title),
      h("ul.log", { "aria-live": "polite", "aria-label": t("What has just happened") }, lines.map(entry)),
      more && h("small.muted", more)),
  ];
}
