// Training a bot for one table: asking for it, its curve as it grows, and how it compares with the shipped bot.

import { ApiError, get, post, sleep } from "/static/api.js";
import { fill, h, svg } from "/static/dom.js";
import { numberInput } from "/static/edits.js";
import { button, dialog, field, link, meter } from "/static/ui.js";
import { number, percent, t } from "/static/words.js";
import { start } from "./lobby.js";

const LOOK_MS = 1000;
const [WIDTH, HEIGHT, LEFT, BOTTOM, EDGE] = [360, 200, 42, 22, 10];

/** `planOf()` gives the table, the forces and the house rules, or false if they are not ready. */
export function trainButton(planOf, options = {}) {
  async function ask() {
    const plan = planOf();
    if (!plan) return undefined;
    const { possible, most_minutes: max } = await get("/solo/trainings");
    if (!possible) {
      return dialog(t("Train a bot for this table"),
        h("p", t("Training needs PyTorch, which is not installed. In wargym's folder, run this, and start wargym again:")),
        h("pre.library-text", { translate: "no" }, 'pip install -c constraints.txt ".[train]"'));
    }
    let minutes = 10;
    const input = numberInput(minutes, (typed) => (minutes = typed), { min: 0.05, max });
    async function begin() {
      if (input.reportValidity()) location.hash = `#/solo/training/${(await post("/solo/trainings", { plan, minutes })).id}`;
    }
    return dialog(t("Train a bot for this table"),
      h("p", t("The shipped bot practises on this table, with these forces and house rules. You can play meanwhile.")),
      field(t("Minutes"), input), button(t("Start training"), begin, { kind: "primary" }));
  }
  return button(t("Train a bot for this table"), ask, { icon: "chart", ...options });
}

export async function training(view, id) {
  const path = `/solo/trainings/${id}`;
  const [progress, chart, actions] = [h("div.stack"), h("div.card.stack"), h("div.stack")];
  let shown = "";

  async function refresh() {
    const latest = await get(path, view.signal);
    const { state, share, title, bot } = latest;
    const heading = { training: t("Training…"), comparing: t("Comparing it with the shipped bot…"), over: t("Training is over") }[state];
    fill(progress, h("h2", heading), state !== "over" && meter(share));
    fill(chart, curve(latest));
    if (shown !== `${state} ${bot}`) { // buttons stay as they are under the finger
      shown = `${state} ${bot}`;
      view.bar(title);
      fill(actions, state === "over" ? outcome(latest) : state === "training" && [
        button(t("Stop, and compare now"), () => post(`${path}/stop`), { icon: "close" }),
        h("p.muted", t("You can leave this page. If wargym is stopped, training goes on when it starts again.")),
      ]);
    }
    return state;
  }

  function outcome({ comparison, is_better: isBetter, bot, may_keep: mayKeep, error, plan }) {
    if (error) return h("p.notice.bad", error);
    if (!comparison) return h("p.notice", t("It was stopped before it had learnt anything."));
    const { games, trained, shipped, margin } = comparison;
    const figures = { games: number(games), trained: percent(trained, 1), shipped: percent(shipped, 1), gain: `${number(100 * (trained - shipped))}\u00a0±\u00a0${number(100 * margin)}` };
    async function play() {
      const { seats } = await get(`/solo/rules/${plan.game}`);
      const seated = (seat, at) => (seat.player !== "person" && seats[at].bots.some(([key]) => key === bot) ? { ...seat, player: bot } : seat);
      await start(view, { ...plan, seats: plan.seats.map(seated) });
    }
    return [
      h("p.notice", { class: isBetter && "good" }, isBetter ? t("The new bot is better on this table. It is now one of the levels.") : t("The new bot is not clearly better, so the shipped one stays.")),
      h("p", t("In the same {games} fresh games against the shipped bot, the new one scores {trained} and the shipped one {shipped}. The difference is {gain} points, at 95% confidence.", figures)),
      bot
        ? h("div.row", button(t("Play against it"), play, { icon: "play", kind: "primary grow" }), link(t("Your library"), "#/library"))
        : mayKeep && button(t("Keep it anyway"), () => post(`${path}/keep`).then(refresh)),
    ];
  }

  let state = await refresh();
  view.show(h("div.page.narrow.stack", progress, chart, actions));
  while (state !== "over" && !view.signal.aborted) {
    await sleep(LOOK_MS);
    try {
      state = await refresh();
      document.body.classList.remove("offline");
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 0)) throw error;
      document.body.classList.add("offline");
    }
  }
}

/** The first point is the shipped bot against itself, so it is the level to beat. */
function curve({ curve: points, minutes, curve_games: games }) {
  const title = h("h3", t("Its score against the shipped bot"));
  if (!points.length) return [title, h("p.muted", t("The first point comes once the rules are compiled."))];
  const [bottom, top] = [Math.floor(10 * Math.min(...points.map(({ low }) => low))) / 10, Math.ceil(10 * Math.max(...points.map(({ high }) => high))) / 10];
  const end = Math.max(minutes, points.at(-1).minutes);
  const x = (at) => LEFT + ((WIDTH - LEFT - EDGE) * at) / end;
  const y = (score) => EDGE + ((HEIGHT - BOTTOM - EDGE) * (top - score)) / (top - bottom || 1);
  const trace = (key, along = points) => along.map((point) => `${x(point.minutes)},${y(point[key])}`).join(" ");
  const level = (score, kind) => svg(`line.${kind}`, { x1: LEFT, x2: x(end), y1: y(score), y2: y(score) });
  return [
    title,
    svg("svg.solo-curve", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title.textContent },
      [bottom, (bottom + top) / 2, top].map((score) => [level(score, "grid"), svg("text", { x: LEFT - 6, y: y(score) + 4 }, percent(score))]),
      svg("text", { x: LEFT + 4, y: HEIGHT - 4 }, "0"), svg("text", { x: x(end), y: HEIGHT - 4 }, `${number(end, end < 1 ? 2 : 1)} min`),
      svg("polygon", { points: `${trace("high")} ${trace("low", points.toReversed())}` }),
      svg("polyline", { points: trace("score") }),
      level(points[0].score, "shipped"),
      points.map((point) => svg("circle", { cx: x(point.minutes), cy: y(point.score), r: 3 }))),
    h("small.muted", t("Each point rests on {games} games, and the band is its 95% interval. The dashed line is the shipped bot's score in those games.", { games: number(games) })),
  ];
}
