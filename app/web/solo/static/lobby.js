// Choosing a game, and setting it up.

import { houseRules } from "/library/house.js";
import { get, post } from "/static/api.js";
import { Board } from "/static/board.js";
import { fill, h } from "/static/dom.js";
import { attempt, button, field, levelName, link, segmented, select, showCompiling, toggle } from "/static/ui.js";
import { t } from "/static/words.js";
import { GAMES, picture, rulesButton } from "./games.js";
import { trainButton } from "./training.js";

const DEALS = 1_000_000;
const LEVELS = ["easy", "normal", "hard", "champion"];

export async function start(view, plan) {
  await showCompiling(view.element, await post(`/solo/rules/${plan.game}`), view.signal);
  const { id } = await post("/solo/games", plan, view.signal);
  location.hash = `#/solo/game/${id}`;
}

export function chooseGame(view) {
  const quickStart = (name) => () => start(view, { game: name }).catch((error) => {
    chooseGame(view);
    throw error;
  });
  const card = ([name, game]) =>
    h("article.card.solo-card", { "aria-label": game.title() }, picture(game), h("h3", game.title()), h("p.muted", game.blurb()),
      h("div.row",
        button(t("Play"), quickStart(name), { icon: "play", kind: "primary grow" }),
        link(t("Set up"), `#/solo/new/${name}`, { icon: "sliders" }),
        rulesButton(game, { iconOnly: true }),
      ));
  view.bar(t("Play solo"));
  view.show(h("div.page", h("div.cards", Object.entries(GAMES).map(card))));
}

/** `choice` is a level, or an entry of the library, to begin with. */
export async function setUp(view, name, choice) {
  await showCompiling(view.element, await post(`/solo/rules/${name}`), view.signal);
  const { title, settings, seats, fewest, judged_by_eye: isJudged, plan } = await get(`/solo/rules/${name}`, view.signal);
  const [board, seating] = [new Board(), h("div.stack")];
  let [level, previews] = ["normal", 0];
  const has = (options, wanted) => options.some(([key]) => key === wanted);
  const levels = [...LEVELS.map((each) => [each, levelName(each)]), ...new Map(seats.flatMap(({ bots }) => bots))];
  const botFor = (number) => (LEVELS.includes(level) || has(seats[number].bots, level) ? level : "normal");

  const preview = () => attempt(async () => {
    const number = ++previews;
    const scene = await post("/solo/tables", plan, view.signal);
    if (number === previews) board.show(scene);
  });

  /** A handler that changes the plan, then shows it. */
  const changing = (change) => (value) => {
    change(value);
    showSeats();
    return preview();
  };

  function seatRow(seat, number) {
    const { name: label, colour, forces } = seats[number];
    const players = [[true, t("Person")], [false, t("Bot")]];
    return h("div.solo-seat", { role: "group", "aria-label": label, style: { "--colour": colour } },
      h("b", label),
      segmented(players, seat.player === "person", (isPerson) => (seat.player = isPerson ? "person" : botFor(number))),
      forces.length > 0 && select(forces, seat.force, changing((force) => (seat.force = force)), { "aria-label": t("Forces") }));
  }

  function showSeats() {
    const count = plan.seats.length;
    const add = changing(() => plan.seats.push({ player: botFor(count), force: seats[count].forces[0]?.[0] ?? "" }));
    fill(seating, plan.seats.map(seatRow), fewest < seats.length && h("div.row",
      button(t("Add a seat"), add, { icon: "plus", kind: "small grow", disabled: count === seats.length }),
      button(t("Remove a seat"), changing(() => plan.seats.pop()), { icon: "minus", kind: "small grow", disabled: count === fewest }),
    ));
  }

  function setLevel(chosen) {
    level = chosen;
    for (const [number, seat] of plan.seats.entries()) if (seat.player !== "person") seat.player = botFor(number);
  }

  if (has(levels, choice)) setLevel(choice);
  for (const { key, choices } of settings) if (has(choices, choice)) plan.settings[key] = choice;
  const fitting = plan.seats.filter((_, number) => has(seats[number].forces, choice));
  if (fitting.length) (fitting.find(({ player }) => player === "person") ?? fitting[0]).force = choice;
  const rules = await houseRules(name, {}, changing((chosen) => (plan.house_rules = chosen)), { first: choice, signal: view.signal });

  const setting = ({ key, label, choices }) =>
    field(label, select(choices, plan.settings[key], changing((value) => (plan.settings[key] = value))));
  const dealAgain = changing(() => (plan.deal = Math.floor(Math.random() * DEALS)));
  const goodPlan = () => (rules?.reportValidity() ?? true) && plan;
  const begin = async () => goodPlan() && (location.hash = `#/solo/game/${(await post("/solo/games", plan)).id}`);

  view.bar(title, "#/solo", rulesButton(GAMES[name], { iconOnly: true, kind: "quiet" }));
  view.show(h("div.stage.solo-setup", board.element, h("div.side",
    h("div.solo-settings", settings.map(setting)),
    field(t("The bots' level"), segmented(levels, level, setLevel)),
    field(t("Who plays"), seating, t("Several people can share this screen.")),
    isJudged && toggle(t("Exact measures"), plan.exact, (exact) => (plan.exact = exact), t("For practice. Otherwise you judge distances by eye, and err as the bots do.")),
    rules,
    trainButton(goodPlan, { kind: "small" }),
    link(t("Your library"), "#/library", { icon: "book", kind: "small" }),
    h("div.row.solo-begin",
      button(t("Start"), begin, { icon: "play", kind: "primary grow" }),
      button(t("Deal again"), dealAgain, { icon: "dice" }),
    ),
  )));
  showSeats();
  await preview();
}
