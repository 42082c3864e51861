// What the panel under the board asks at each stage of an evening.

import { fill, h } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { icon } from "/static/icons.js";
import { attempt, button, die, link } from "/static/ui.js";
import { plural, t } from "/static/words.js";
import { inches } from "./controls.js";
import { colourOf, condition, injuryButtons, relicButtons, reminders } from "./models.js";
import { overruleSheet, sheetFor } from "./sheets.js";

const NEAR = 13; // inches: the longest charge, and the inch that engages
const ENEMIES_LISTED = 3;
const PRIMARY = { kind: "primary grow" };

/** {main, action, pad}: what is asked, and what goes under the thumb. */
export function panelFor(evening) {
  const { game } = evening;
  const stages = { deploy, choose, act, order, roll: order, question, over };
  const [main, action, pad] = (evening.placing ? placing : evening.correcting ? correcting : stages[game.stage])(evening, game);
  return { main: h("div.horde-main", main), action, pad };
}

const heading = (title, help) => h("div", h("h2", title), help && h("small.muted", help));

function placing(evening) {
  return [heading(evening.placing.question, t("Tap the spot on the map.")), button(t("Cancel"), () => evening.set({ placing: null }), { kind: "grow" })];
}

function correcting(evening) {
  return [
    heading(t("The table is always right"), t("Drag any model, token or dropped relic to where it really is, or tap it. Nothing activates, and nothing is revealed.")),
    button(t("Back to the game"), () => evening.set({ correcting: false }), PRIMARY),
  ];
}

function modelChip(game, model, action) {
  return button([model.name, condition(model)], action, { kind: "small horde-ready", style: { "--colour": colourOf(game, model.seat) } });
}

function deploy(evening, game) {
  const chips = game.models.filter((model) => model.seat > 0).map((model) => modelChip(game, model, () => evening.placeModel(model.number)));
  return [
    [heading(t("Deploy the bands"), t("Stand your miniatures by their entrances. Drag each here to match, or tap its name and then the spot.")), h("div.horde-chips", chips)],
    button(t("Begin"), () => evening.send({ do: "begin" }), { ...PRIMARY, icon: "play" }),
  ];
}

function choose(evening, game) {
  const { name, named } = game.forces[game.to_move];
  const ready = game.models.filter((model) => model.may_activate).sort((a, b) => (b.seat === game.to_move) - (a.seat === game.to_move));
  return [
    [
      ready.some((model) => model.number === named) && h("p.notice", t("Hold Your Fire: {name} must activate next.", { name: game.models[named].name })),
      h("div.horde-chips", ready.map((model) => modelChip(game, model, () => evening.send({ do: "activate", model: model.number })))),
    ],
    h("div.horde-next.grow", h("h3", t("{name} to play", { name })), h("small.muted", t("Drag a model, or tap its name."))),
  ];
}

function act(evening, game) {
  const actors = game.active.map((number) => game.models[number]).filter((model) => model.on_table);
  const gap = (enemy) => Math.max(0, Math.min(...actors.map(({ x, y, radius }) => distance([x, y], [enemy.x, enemy.y]) - radius - enemy.radius)));
  const rank = (enemy) => (enemy.number === evening.picked ? -1 : gap(enemy));
  const enemies = game.models.filter((model) => model.seat === 0 && model.on_table && rank(model) <= NEAR).sort((a, b) => rank(a) - rank(b));
  const partner = game.models.find((model) => model.may_activate);
  const details = (model) => () => evening.open(sheetFor({ kind: "model", number: model.number }));

  function actor(model) {
    const markers = model.blood + model.infection;
    const spent = () => evening.send({ do: "mark", model: model.number, blood: 0, infection: 0 });
    return [
      h("div.horde-actor", { style: { "--colour": colourOf(game, model.seat) } },
        h("button.horde-name", { type: "button", onclick: details(model) }, h("h2", model.name), condition(model), icon("next")),
        relicButtons(evening, model, true)),
      markers > 0 && h("div.notice.horde-line",
        h("small.grow", plural(markers, "If it rolls, the Horde spends its marker: −1 DICE.", "If it rolls, the Horde spends its {n} markers: −{n} DICE.")),
        button(t("Spent"), spent, { kind: "small" })),
    ];
  }
  const row = (enemy) =>
    h("li", { class: enemy.number === evening.picked && "picked", "aria-label": enemy.name },
      h("button.horde-name", { type: "button", onclick: details(enemy) },
        h("span", h("b", enemy.name), h("small.muted", `${inches(gap(enemy))} · ${t("Armour {n}", { n: enemy.armour })} `, condition(enemy)))),
      injuryButtons(evening, enemy));
  return [
    [
      actors.map(actor),
      game.forces[game.to_move].shaken && h("small.bad", t("The band is Shaken: every roll is risky.")),
      reminders(game, actors),
      partner && button(t("{name} acts with it", { name: partner.name }), () => evening.send({ do: "activate", model: partner.number }), { kind: "small" }),
      enemies.length > 0 ? h("ul.horde-enemies", enemies.slice(0, ENEMIES_LISTED).map(row))
        : h("small.muted", t("No enemy is near. Drag it again if it dashes.")),
    ],
    button(t("End its activation"), () => evening.send({ do: "done" }), { ...PRIMARY, icon: "check" }),
  ];
}

function order(evening, game) {
  const { order: card, roll } = game;
  const go = (dice) => evening.send({ do: "go", dice });
  const label = roll ? t("Roll for us") : card.rolls ? t("Roll") : t("It has moved");
  return [
    card && orderCard(evening, game, card),
    button(label, () => go([]), { kind: roll ? "grow" : "primary grow", icon: roll || card.rolls ? "dice" : "check" }),
    roll && dicePad(roll, go),
  ];
}

function orderCard(evening, game, card) {
  const involved = [card.actor, card.target].map((number) => game.models[number]).filter(Boolean);
  if (game.stage === "roll") return h("article.horde-order", h("h2", card.title));
  return h("article.horde-order",
    h("h2", card.title),
    card.details.length > 0 && h("p", card.details.join(" ")),
    card.dice && h("p.horde-needs", icon("dice"), h("span", card.dice)),
    h("p.horde-why", card.why),
    reminders(game, involved),
    h("div.horde-objections", overrules(evening, card)));
}

/** The likeliest objections to an order, one tap each. */
function overrules(evening, { kind, actor, target, cover, long_range }) {
  const chip = (label, request) => button(label, () => evening.send({ model: actor, ...request }), { kind: "small" });
  const rule = (label, claim, holds) => chip(label, { do: "overrule", target, claim, holds });
  const more = button(t("Overrule…"), () => evening.open(overruleSheet(actor, target)), { kind: "small" });
  if (target < 0 || !["SHOOT", "CHARGE", "FIGHT"].includes(kind)) return [more, kind === "MOVE" && h("small.muted", t("Or drag it, if it ended elsewhere."))];
  const [sight, covered] = [rule(t("No sight"), "SIGHT", false), rule(cover ? t("No cover") : t("In cover"), "COVER", !cover)];
  if (kind === "CHARGE") return [sight, rule(t("Too far"), "CHARGE_RANGE", false), more];
  if (kind === "FIGHT") return [chip(t("Not in melee"), { do: "part" }), covered, more];
  return [sight, covered, rule(long_range ? t("Short range") : t("Long range"), "LONG_RANGE", !long_range), rule(t("Out of range"), "IN_RANGE", false)];
}

/** The roll goes off with its last die. */
function dicePad({ count, purpose }, go) {
  const [typed, slots] = [[], h("span.horde-slots")];
  const takeBack = (index) => () => (typed.splice(index, 1), showTyped());
  const showTyped = () => fill(slots, Array.from({ length: count }, (_, index) =>
    index < typed.length ? h("button", { type: "button", title: t("Remove"), onclick: takeBack(index) }, die(typed[index])) : h("i")));
  function key(face) {
    function onclick() {
      typed.push(face);
      showTyped();
      if (typed.length === count) attempt(() => go(typed));
    }
    return h("button", { type: "button", "aria-label": String(face), onclick }, die(face));
  }
  showTyped();
  return h("div.horde-pad", h("div.horde-line", h("b.grow", purpose), slots), h("div.horde-keys", [1, 2, 3, 4, 5, 6].map(key)));
}

function question(evening, { question: { text, answers } }) {
  const answer = ({ action, text: label, odds }) =>
    button([h("span", label), odds && h("small.muted", odds)], () => evening.send({ do: "answer", action }), { kind: "horde-answer" });
  return [[heading(text), h("div.horde-answers", answers.map(answer))]];
}

function over(evening, { won, forces, models, limits }) {
  const out = forces.reduce((sum, force) => sum + force.relics_out, 0);
  const lost = (isHorde) => models.filter((model) => (model.seat === 0) === isHorde && model.fate === "OUT_OF_ACTION").length;
  const figure = (value, label) => h("div", h("b", value), h("small.muted", label));
  return [
    h("div.horde-end", { class: won ? "won" : "lost" }, icon(won ? "flag" : "skull"), h("h2", won ? t("The relics are saved") : t("The Horde wins")),
      h("div.horde-figures", figure(`${out} / ${limits.relics}`, t("relics out")), figure(lost(true), t("of the Horde slain")), figure(lost(false), t("of ours fallen")))),
    link(t("Another evening"), "#/horde", PRIMARY),
  ];
}
