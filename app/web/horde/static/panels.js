// What the panel under the board asks at each stage of an evening.

import { h } from "/static/dom.js";
import { icon } from "/static/icons.js";
import { button } from "/static/ui.js";
import { t } from "/static/words.js";
import { act } from "./activation.js";
import { colourOf, condition, reminders } from "./models.js";
import { overruleSheet } from "./sheets.js";
import { lastQuestion, summary } from "./summary.js";
import { isWalking } from "./told.js";

const PRIMARY = { kind: "primary grow" };

/** {main, action, pad}: what is asked, and what goes under the thumb. */
export function panelFor(evening) {
  const { game } = evening;
  const stages = { deploy, choose, act, order, roll: order, question, over: game.unconfirmed ? lastQuestion : summary };
  const [main, action, pad] = (evening.placing ? placing : evening.correcting ? correcting : isWalking(game) ? walk : stages[game.stage])(evening, game);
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

function walk(evening) {
  return [null, button(t("Done, next"), () => evening.send({ do: "next" }), { ...PRIMARY, icon: "check" })];
}

function modelChip(game, model, action) {
  return button([model.name, condition({ ...model, tough: false })], action, { kind: "small horde-ready", style: { "--colour": colourOf(game, model.seat) } });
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
      ready.some((model) => model.number === named) && h("p.notice", t("{name} must activate next.", { name: game.models[named].name })),
      h("div.horde-chips", ready.map((model) => modelChip(game, model, () => evening.send({ do: "activate", model: model.number })))),
    ],
    h("div.horde-next.grow", h("h3", t("{name} to play", { name })), h("small.muted", t("Drag a model, or tap its name."))),
  ];
}

function order(evening, game) {
  const { order: card, roll } = game;
  if (game.question) {
    const { text, answers } = game.question;
    return [
      orderCard(evening, game, card),
      h("small.muted.horde-next.grow", t("Your answer carries out the order.")),
      h("div.horde-pad", h("h3", text), h("div.horde-answers.three", answers.map(answerButton(evening)))),
    ];
  }
  const rolls = card?.rolls && !game.own_dice;
  if (rolls && card.kind === "CHARGE") {
    const go = (label, strike, kind) => button(label, () => evening.send({ do: "go", strike }), { kind: `${kind} grow horde-answer horde-charge` });
    return [orderCard(evening, game, card), [go(t("Roll the charge only"), false, ""), go(t("Roll charge and fight"), true, "primary")]];
  }
  const label = roll ? t("Roll for us") : rolls ? t("Roll") : card.kind === "MOVE" ? t("It has moved") : t("Carry it out");
  return [
    card && orderCard(evening, game, card),
    button(label, () => evening.send({ do: "go" }), { kind: roll ? "grow" : "primary grow", icon: roll || rolls ? "dice" : "check" }),
    roll && resultPad(evening, roll),
  ];
}

function orderCard(evening, game, card) {
  const involved = [card.actor, card.target].map((number) => game.models[number]).filter(Boolean);
  if (game.stage === "roll") return h("article.horde-order", h("h3", card.title));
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

function resultPad(evening, { purpose, handful, results }) {
  const key = ({ label, span }, result) =>
    button([h("span", label), span && h("small", span)], () => evening.send({ do: "go", result }), { kind: "primary horde-answer" });
  return h("div.horde-pad", h("div", h("h2", purpose), h("p.horde-needs", icon("dice"), handful)), h("div.horde-keys", results.map(key)));
}

const answerButton = (evening) => ({ action, text, odds }) =>
  button([h("span", text), odds && h("small", odds)], () => evening.send({ do: "answer", action }), { kind: "primary horde-answer" });

function question(evening, { question: { text, answers } }) {
  return [[heading(text), h("div.horde-answers", answers.map(answerButton(evening)))]];
}
