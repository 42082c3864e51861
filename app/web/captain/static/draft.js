// A draft under way: the chance of a win, the step to play, the sheet, and what has happened so far.

import { fill, h, svg } from "/static/dom.js";
import { button, confirm, field, select } from "/static/ui.js";
import { number, percent, t } from "/static/words.js";
import { heatMap, legend, scenarioTabs, tint } from "./heatmap.js";
import { stepPanel } from "./step.js";
import { SIDES, chanceText, moveText, other, rulesText, stepName, valueText } from "./terms.js";

const SMALLEST_COST = { win: 0.0005, majority: 0.0005, points: 0.005, standing: 0.005 }; // any less would be shown as zero

/** Replace an element's children, and keep the keyboard on the control that has the same `data-key`. */
export function refill(element, ...children) {
  const key = document.activeElement?.dataset.key;
  fill(element, children);
  if (key) [...element.querySelectorAll("[data-key]")].find((control) => control.dataset.key === key)?.focus({ preventScroll: true });
}

/**
 * Returns a function that draws a match. `actions` has pick, play, undo and perhaps editCell, chooseBot and robustness.
 * While there is no advice, `waiting` stands in for the step.
 */
export function draftScreen(element, actions) {
  let local = {};
  return function draw(match, waiting) {
    const played = JSON.stringify(match.history.map(({ us, them }) => [us, them]));
    if (local.played !== played) {
      local = { played, half: {}, grid: null };
      element.closest(".screen")?.scrollTo(0, 0);
    }
    local.redraw = () => draw(match, waiting);
    const { position, advice, history } = match;
    const isOver = position.step === "over";
    refill(element,
      h("div.captain-draft",
        h("div.stack.now",
          gauge(match),
          match.mode === "practice" && [opponent(match, actions), verdict(match)],
          isOver ? finale(match) : advice ? stepPanel(match, actions, local) : waiting,
        ),
        h("div.stack.past",
          h("section.card.stack", sheetCard(match, actions, local)),
          !isOver && match.mode === "live" && actions.robustness && button(t("What if our sheet is wrong?"), actions.robustness, { icon: "hint" }),
          !isOver && position.battles.length > 0 && h("section.card.stack", h("h3", t("Paired")), battles(match)),
          history.length > 0 && story(match, actions),
        ),
      ),
    );
  };
}

function gauge(match) {
  const { advice, rules, position, history } = match;
  const about = rules.is_chance || position.step === "over" ? "" : "≈ ";
  const value = advice && { value: valueText(rules, advice.value) };
  const aim = advice && { points: t("Expected total: {value}", value), standing: t("Lead in tournament points: {value}", value) }[rules.objective];
  const chances = [...history.map((step) => step.review?.chance), advice?.chance].filter((chance) => chance !== undefined);
  return h("section.card.captain-gauge",
    h("div", h("span.label", t("Chance of a win")), h("output", advice ? about + chanceText(advice.chance) : "…")),
    trend(chances),
    aim && h("b.aim", aim),
    h("small.muted", rulesText(match)),
  );
}

/** The chance after each step, about the dotted line of an even match. */
function trend(chances) {
  const reach = Math.max(0.1, ...chances.map((chance) => Math.abs(chance - 0.5)));
  const points = chances.map((chance, at) => [6 + (at * 148) / Math.max(chances.length - 1, 6), 28 - (22 * (chance - 0.5)) / reach]);
  return svg("svg", { viewBox: "0 0 160 56", "aria-hidden": "true" },
    svg("path.even", { d: "M0 28H160" }),
    svg("polyline", { points: points.join(" ") }),
    points.map(([cx, cy], at) => svg("circle", { cx, cy, r: at === points.length - 1 ? 4 : 2 })),
  );
}

function costOf({ rules }, step) {
  const cost = step.review?.cost ?? null;
  return cost !== null && cost < SMALLEST_COST[rules.objective] ? 0 : cost;
}

function played(match, step) {
  return SIDES.filter((side) => step[side]).map((side) =>
    h("span.captain-move", { class: side }, h("small.muted", side === "us" ? t("Us") : t("Them")), moveText(match, step.step, side, step[side])));
}

function opponent({ bots, bot }, actions) {
  const choices = [[null, t("A perfect captain")], ...Object.entries(bots)];
  return choices.length > 1 && field(t("Opponent"), select(choices, bot in bots ? bot : null, actions.chooseBot));
}

/** In practice: what was just shown, and what our move cost. */
function verdict(match) {
  const step = match.history[match.history.length - 1];
  if (!step) return h("p.notice", match.bot in match.bots
    ? t("You draft against your bot, with no advice. After each move you see what it would cost against a perfect captain.")
    : t("You draft against a perfect captain, with no advice. After each move you see what it cost."));
  const cost = costOf(match, step);
  const mix = () => step.review.advised.map(([move, share]) => `${moveText(match, step.step, "us", move)} (${percent(share)})`).join(", ");
  return h("section.notice.captain-verdict", { class: cost === null ? "" : cost ? "costly" : "perfect" },
    cost !== null && h("b", cost ? t("That cost {cost}.", { cost: valueText(match.rules, cost, true) }) : t("That cost nothing.")),
    played(match, step),
    cost !== null && h("small.muted", t("The best mix was {mix}.", { mix: mix() })),
  );
}

function finale(match) {
  const total = match.position.battles.reduce((sum, battle) => sum + battle.score, 0);
  const cost = match.history.reduce((sum, step) => sum + costOf(match, step), 0);
  return h("section.card.stack",
    h("h3", t("The draft is over")),
    battles(match),
    h("p", t("These battles should give us {total} of {most}.", { total: number(total), most: 20 * match.players })),
    match.mode === "practice" && h("p", h("b", cost ? t("Your choices cost {cost} in all.", { cost: valueText(match.rules, cost, true) }) : t("A perfect draft."))),
  );
}

function battles({ position, sheet }) {
  return h("ul.captain-battles", position.battles.map(({ us, them, scenario, score }) =>
    h("li", h("b", sheet.us[us]), h("span.score", { style: tint(score) }, number(score)), h("b", sheet.them[them]),
      scenario !== null && h("small.muted", sheet.scenarios[scenario]))));
}

function sheetCard({ position, sheet }, actions, local) {
  const { step, drawn, moves } = position;
  const grid = sheet.score.length > 1 ? (local.grid ?? drawn[step === "click" ? 1 : 0] ?? position.deck[0] ?? 0) : 0;
  const offered = Object.fromEntries(SIDES.map((side) => [side, step === "choose" ? moves[other(side)].flat() : []]));
  const onCell = actions.editCell && ((us, them) => actions.editCell(grid, us, them));
  return [
    scenarioTabs(sheet, grid, (shown) => Object.assign(local, { grid: shown }).redraw()),
    heatMap(sheet, grid, { marks: { ...position, offered }, onCell }),
    legend(sheet),
    onCell && h("small.muted", t("Tap a cell to change your estimate. The advice follows.")),
  ];
}

function story(match, actions) {
  const { history, rules } = match;
  async function restart() {
    if (await confirm(t("Start this draft again?"), t("Start again"))) await actions.undo(0);
  }
  function line(step) {
    const cost = costOf(match, step);
    return h("li", h("span.label", stepName(step.step)), h("div.grow", played(match, step)),
      cost !== null && (cost ? h("span.chip.bad", `−${valueText(rules, cost, true)}`) : h("span.chip.good", t("best"))));
  }
  return h("section.card.stack",
    h("div.row.between", h("h3", t("So far")),
      h("div.row", button(t("Undo"), () => actions.undo(history.length - 1), { icon: "undo", kind: "small", "data-key": "undo" }),
        button(t("Start again"), restart, { kind: "quiet small" }))),
    h("ol.captain-story", history.map(line)),
  );
}
