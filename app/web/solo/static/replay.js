// Stepping back and forth through a game, with the costliest decisions marked.

import { get, post } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { attempt, button, showProgress } from "/static/ui.js";
import { percent, t } from "/static/words.js";
import { GAMES } from "./games.js";
import { openGame } from "./play.js";
import { Theatre } from "./theatre.js";

export async function replay(view, id) {
  const { moment: last, plan, title } = await openGame(view, id);
  const theatre = new Theatre(GAMES[plan.game]);
  const slider = h("input", { type: "range", max: last, value: 0, "aria-label": t("Moment"), oninput: () => go(slider.valueAsNumber) });
  const [counter, ticks, review] = [h("small.muted"), h("div.solo-ticks"), h("div.solo-review")];
  let [wanted, marks] = [0, []];

  const go = (to) => attempt(async () => {
    const [from, at] = [wanted, Math.max(0, Math.min(to, last))];
    slider.value = wanted = at;
    const moment = await get(`/solo/games/${id}/moments/${at}`, view.signal);
    if (at !== wanted) return;
    theatre.board.draw("over", []);
    if (at === from + 1) await theatre.move(moment.moves);
    if (at !== wanted) return;
    theatre.show(moment.scene, moment.log);
    theatre.caption(moment.lines);
    fill(counter, t("{n} of {total}", { n: at, total: last }));
    const sketch = marks.filter((mark) => mark.moment === at).flatMap((mark) => mark.sketch);
    theatre.board.draw("over", sketch);
    theatre.frame(sketch.flatMap((shape) => shape.points ?? []), 0);
  });

  function markRow({ moment, cost, margin, games, played, better }) {
    const figures = { cost: percent(cost), margin: percent(margin), games };
    return button([
      h("b.bad", t("Cost {cost} of a win (± {margin}, over {games} playouts)", figures)),
      h("small", t("You: {order}", { order: played })),
      h("small.good", t("Better: {order}", { order: better })),
    ], () => go(moment), { kind: "solo-option" });
  }

  async function findMarks() {
    const job = await post(`/solo/games/${id}/review`, {}, view.signal);
    marks = await showProgress(review, job, t("Weighing your decisions…"), null, view.signal);
    fill(ticks, marks.map(({ moment }) => h("i", { style: { left: `${(100 * moment) / (last || 1)}%` } })));
    fill(review, h("h3", t("The costliest decisions")),
      marks.length ? marks.map(markRow) : h("p.muted", t("None was clearly worse than the bot's.")));
  }

  const step = (label, icon, to) => button(label, () => void go(to()), { icon, iconOnly: true });
  const onKey = ({ key, target }) => target !== slider && /^Arrow(Left|Right)$/.test(key) && go(wanted + (key === "ArrowLeft" ? -1 : 1));
  addEventListener("keydown", onKey, { signal: view.signal });
  view.bar(t("Replay: {title}", { title }), `#/solo/game/${id}`);
  view.show(h("div.stage", theatre.board.element, h("div.side.solo-side",
    h("div.row.between", { "data-repeats": true },
      step(t("To the start"), "first", () => 0), step(t("Step back"), "back", () => wanted - 1),
      counter,
      step(t("Step forward"), "next", () => wanted + 1), step(t("To the end"), "last", () => last)),
    h("div.solo-timeline", ticks, slider),
    review,
    theatre.records,
  )));
  await go(0);
  await attempt(findMarks);
}
