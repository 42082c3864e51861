// What has just happened, which the players must make the real table match.

import { h } from "/static/dom.js";
import { button, logLine } from "/static/ui.js";
import { t } from "/static/words.js";

const linesOf = (game) => [...game.told, ...(game.roll?.so_far ?? [])];

/** The whole of it, with a box to tick beside each line. */
function checklist({ game }) {
  const item = (line) => h("label.horde-toggle", h("input", { type: "checkbox" }), h("ul.log.grow", logLine(line)));
  return [t("What has just happened"), h("div", linesOf(game).map(item))];
}

/** Its `settle` is to be called once it is on the page: it shows the newest lines, and says if any are hidden. */
export function toldBox(evening) {
  const { game } = evening;
  const lines = linesOf(game);
  if (lines.length === 0) return { element: null, settle() {} };
  const list = h("ul.log", { "aria-live": "polite", "aria-label": t("What has just happened") }, lines.map(logLine));
  const all = button(t("All {n}", { n: lines.length }), () => evening.open(checklist), { kind: "small", hidden: true });
  function settle() {
    all.hidden = list.scrollHeight <= list.clientHeight + 2;
    const first = game.stage === "choose" ? 0 : Math.min(game.told.length - game.just_told, lines.length - 1);
    list.scrollTop = list.children[first].offsetTop - list.children[0].offsetTop;
  }
  return { element: h("div.horde-told", list, all), settle };
}
