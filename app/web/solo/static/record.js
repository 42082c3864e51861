// For the front page: how the user has done against each level, and the one to try next.

import { h } from "/static/dom.js";
import { levelName, link } from "/static/ui.js";
import { t } from "/static/words.js";
import { GAMES } from "./games.js";

export function recordCard({ game, levels, next }) {
  const cells = (tag, ...texts) => texts.map((text) => h(tag, String(text)));
  return h("article.card.stack.solo-record", { "aria-label": GAMES[game].title() },
    h("h3", GAMES[game].title()),
    h("table",
      h("tr", cells("th", t("Level"), t("Won"), t("Drawn"), t("Lost"))),
      levels.map(({ name, won, drawn, lost }) => h("tr", cells("td", name, won, drawn, lost)))),
    link(t("Next: {level}", { level: levelName(next) }), `#/solo/new/${game}/${next}`, { icon: "play", kind: "small" }));
}
