// The sheets that slide over an evening. Each is a function of it that gives [title, ...elements].

import { get } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { attempt, button, exportLink, field, levelName, link, logLine, segmented, select, toggle } from "/static/ui.js";
import { t } from "/static/words.js";
import { diceChoice, inches, signed, stepper } from "./controls.js";
import { injuryButtons, relicButtons, reminders } from "./models.js";

const RELICS_IN_PLAY = 16;
const SMALL = { kind: "small" };

export function sheetFor({ kind, number }) {
  return (evening) => ({ model: modelSheet, token: tokenSheet, crate: cacheSheet, relic: cacheSheet })[kind](evening, number);
}

/** A button that sends a request and closes the sheet. */
const closing = (evening, label, request, options = SMALL) => button(label, () => (evening.close(), evening.send(request)), options);

function modelSheet(evening, number) {
  const { game } = evening;
  const model = game.models[number];
  if (!model.on_table) return null;
  const mark = (key) => (value) => evening.send({ do: "mark", model: number, [key]: value });
  const markers = (label, key) => stepper(label, model[key], 0, game.limits.markers, mark(key));
  const stats = [[t("Movement"), inches(model.movement)], [t("Ranged"), signed(model.ranged)], [t("Melee"), signed(model.melee)], [t("Armour"), signed(model.armour)]];
  return [
    model.name,
    h("div.horde-figures", stats.map(([label, value]) => h("div", h("b", value), h("small.muted", label)))),
    h("small.muted", model.traits.join(", ")),
    reminders(game, [model]),
    h("div.horde-line.horde-even", injuryButtons(evening, model)),
    h("div", markers(t("Blood"), "blood"), markers(t("Infection"), "infection"), markers(t("Blessings"), "blessings")),
    h("div.horde-fields",
      toggle(t("Down"), model.down, mark("down")),
      toggle(t("Has acted"), model.activated, mark("activated")),
      toggle(t("Dug in"), model.dug_in, mark("dug_in")),
      (model.tough || model.reprieved) && toggle(t("TOUGH is spent"), model.reprieved, mark("reprieved"))),
    h("div.row",
      model.seat > 0 ? [
        closing(evening, t("Activate it"), { do: "activate", model: number }, { ...SMALL, disabled: !model.may_activate }),
        button(t("Its odds"), () => evening.open(oddsSheet(number)), SMALL),
        relicButtons(evening, model),
      ] : [
        button(t("Sight, cover and range"), () => evening.open(overruleSheet(number)), SMALL),
        closing(evening, t("Back in the box"), { do: "leave", model: number }),
      ]),
  ];
}

function tokenSheet(evening, token) {
  return evening.game.tokens[token] && [
    t("Token {n}", { n: token + 1 }),
    h("div.row", closing(evening, t("Reveal it now"), { do: "reveal", token }, {}), closing(evening, t("Take it away"), { do: "token", token }, {})),
  ];
}

function cacheSheet(evening, cache) {
  const { letter, relics } = evening.game.caches[cache];
  if (!letter) return [t("A dropped relic"), closing(evening, t("Take it away"), { do: "stock", cache }, {})];
  return [
    t("Crate {letter}", { letter }),
    stepper(t("Relics in it"), relics, 0, RELICS_IN_PLAY, (count) => evening.send({ do: "stock", cache, relics: count })),
  ];
}

/** The nearest first. */
function enemiesOf(models, model) {
  const away = ({ x, y }) => Math.hypot(x - models[model].x, y - models[model].y);
  return models.filter((other) => (other.seat > 0) !== (models[model].seat > 0) && other.on_table).sort((a, b) => away(a) - away(b));
}

export function oddsSheet(model, likelyTarget, weapon) {
  return (evening) => {
    const { models } = evening.game;
    const [enemies, list] = [enemiesOf(models, model), h("ul.horde-odds")];
    const target = enemies.find(({ number }) => number === likelyTarget) ?? enemies[0];
    if (!target || !models[model].on_table) return [t("Its odds"), h("p.empty", t("No enemy is on the table."))];
    attempt(async () => {
      const attacks = await get(`${evening.path}/odds?model=${model}&target=${target.number}`);
      fill(list, attacks.map(({ title, odds }) => h("li", h("b", title), h("p.muted", odds))), attacks.length === 0 && h("li", t("It is out of sight, or too far off.")));
    });
    const options = enemies.map(({ number, name }) => [number, name]);
    return [
      t("Its odds"),
      field(t("From {name} to", { name: models[model].name }), select(options, target.number, (other) => evening.open(oddsSheet(model, other, weapon)))),
      list,
      weapon && h("div.horde-fields", [[t("It missed"), "MISS"], [t("No effect"), "NO_EFFECT"]].map(([label, injury]) =>
        closing(evening, label, { do: "injure", model: injury === "MISS" ? target.number : weapon.needs[target.number]?.victim ?? target.number, injury, weapon: [weapon.attacker, weapon.slot] }))),
      button(t("Profile and markers of {name}", { name: target.name }), () => evening.open(sheetFor({ kind: "model", number: target.number })), SMALL),
    ];
  };
}

export function overruleSheet(model, likelyTarget) {
  return (evening) => {
    const { models } = evening.game;
    const enemies = enemiesOf(models, model);
    let target = enemies.find(({ number }) => number === likelyTarget)?.number ?? enemies[0]?.number;
    const pair = (claim, yes, no) => [[yes, true], [no, false]].map(([label, holds]) =>
      button(label, () => (evening.close(), evening.send({ do: "overrule", model, target, claim, holds }))));
    return [
      t("What does the real table say?"),
      field(t("From {name} to", { name: models[model].name }), select(enemies.map(({ number, name }) => [number, name]), target, (number) => (target = number))),
      h("div.horde-fields",
        pair("SIGHT", t("In sight"), t("No sight")), pair("COVER", t("In cover"), t("No cover")).reverse(),
        pair("IN_RANGE", t("In range"), t("Out of range")), pair("LONG_RANGE", t("Long range"), t("Short range")).reverse(),
        pair("CHARGE_RANGE", t("Can be charged"), t("Too far to charge"))),
      h("small.muted", t("The Horde plans again. Your word stands until either model moves.")),
    ];
  };
}

export function correctionSheet(evening) {
  const { turn, limits, forces, models, tokens } = evening.game;
  const [spare, absent] = [tokens.indexOf(null), models.filter((model) => !model.on_table)];
  const put = (label, question, request) => button(label, () => evening.place(question, (to) => ({ ...request, to })), { ...SMALL, icon: "plus" });
  function forceRow({ name, shaken, relics_out }, seat) {
    const set = (change) => evening.send({ do: "force", seat, shaken, relics_out, ...change });
    return h("div.horde-force", h("div.horde-line", h("b.grow", name), toggle(t("Shaken"), shaken, (value) => set({ shaken: value }))),
      seat > 0 && stepper(t("Relics out"), relics_out, 0, limits.relics, (count) => set({ relics_out: count })));
  }
  return evening.game.stage === "over" ? null : [
    t("Correct the table"),
    button(t("Move things without activating"), () => (evening.close(), evening.set({ correcting: true })), { icon: "edit" }),
    h("div.row",
      spare >= 0 && put(t("Token"), t("Where is the token?"), { do: "token", token: spare }),
      put(t("Dropped relic"), t("Where is the relic?"), { do: "stock" }),
      link(t("Correct the map"), `#/horde/evening/${evening.game.id}/map`, { ...SMALL, icon: "grid" })),
    select([[null, t("Put a model on the table…")], ...absent.map(({ number, name }) => [number, name])], null, (model) => evening.placeModel(model), { "aria-label": t("Put a model on the table…") }),
    field(t("Who is next"), h("div.row",
      closing(evening, t("The bands"), { do: "turn", next: "bands" }),
      closing(evening, t("The Horde"), { do: "turn", next: "horde" }),
      closing(evening, t("Nobody: end the turn"), { do: "turn", next: "end" }))),
    stepper(t("Turn, begun afresh"), turn, 1, limits.turns, (other) => evening.send({ do: "turn", next: "bands", turn: other })),
    forces.map(forceRow),
  ];
}

export function menuSheet(evening) {
  const { id, level, levels, bots, own_dice, stage, limits } = evening.game;
  const set = (change) => evening.send({ do: "settings", level, own_dice, ...change });
  async function showLog() {
    const lines = await get(`${evening.path}/log`);
    evening.open(() => [t("The story so far"), lines.length > 0 ? h("ul.log", lines.map(logLine)) : h("p.empty", t("Nothing has happened yet."))]);
  }
  return [
    t("This evening"),
    stage !== "over" && h("div.stack.horde-settings",
      field(t("Difficulty"), segmented(levels.map((each) => [each, levelName(each, bots)]), level, (other) => set({ level: other }))),
      diceChoice(evening.game, set)),
    h("div.row", button(t("The story so far"), showLog, { icon: "book" }), exportLink(id)),
    h("ul.horde-warnings.muted",
      h("li", t("Relics to carry off the table by the end of turn {turns}: {relics}. Touch a crate, and pass a success roll, to take one.", limits)),
      h("li", t("Play each activation with your own dice. Then drag the model, tap what it hurt, and end its activation.")),
      h("li", t("A token within {reveal}″ of the end of a move is revealed. Between two of your activations, the Horde steals one on a {steal}+.", limits)),
      h("li", t("Tap anything on the map to correct it. Places are given from centre to centre, and north is the top of the map."))),
  ];
}
