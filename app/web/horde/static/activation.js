// The panel of a band model's activation. Its buttons sit above the footer, and keep their places to its end.

import { h } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { icon } from "/static/icons.js";
import { button, select } from "/static/ui.js";
import { plural, t } from "/static/words.js";
import { inches, signed } from "./controls.js";
import { colourOf, condition, injuryButtons, reminders } from "./models.js";
import { oddsSheet, sheetFor } from "./sheets.js";
import { openSpecials } from "./specials.js";

const NEAR = 13; // inches: the longest charge, and the inch that engages
const ENEMIES_LISTED = 3;

export function act(evening, game) {
  const { weapons, at_exit: [leaver] } = game.activation;
  const actors = game.active.map((number) => game.models[number]).filter((model) => model.on_table);
  const stand = JSON.stringify([game.turn, actors.map(({ number, x, y }) => [number, x, y])]);
  if (evening.turn.stand !== stand) evening.turn = { stand, listed: [] };
  const leaving = leaver !== undefined && !evening.turn.stays && game.models[leaver]; // it may have attacked first

  const weapon = weapons[evening.turn.weapon ?? 0];
  const gap = (enemy) => Math.max(0, Math.min(...actors.map(({ x, y, radius }) => distance([x, y], [enemy.x, enemy.y]) - radius - enemy.radius)));
  const near = game.models.filter((model) => model.seat === 0 && model.on_table && gap(model) <= NEAR).sort((a, b) => gap(a) - gap(b));
  const { listed } = evening.turn;
  if (listed.length === 0) listed.push(...near.slice(0, ENEMIES_LISTED).map(({ number }) => number));
  if (evening.picked !== null && !listed.includes(evening.picked)) listed.splice(ENEMIES_LISTED - 1, 1, evening.picked);
  const partner = game.models.find((model) => model.may_activate);
  const options = weapons.map(({ name }, index) => [index, t("With: {weapon}", { weapon: name })]);
  const rows = listed.map((number) => enemyRow(evening, game.models[number], gap(game.models[number]), weapon));
  return [
    [game.forces[game.to_move].shaken && h("small.bad", t("The band is Shaken: every roll is risky.")), reminders(game, actors),
      game.activation.misses_matter && rows.length > 0 && h("small.muted", t("An enemy can answer a miss. Tap its name to report one."))],
    leaving ? leaveOrStay(evening, leaving) : ending(evening, game.activation),
    h("div.horde-pad",
      !leaving && actors.map((model) => actorRow(evening, model)),
      partner && button(t("{name} acts with it", { name: partner.name }), () => evening.send({ do: "activate", model: partner.number }), { kind: "small" }),
      rows.length > 0 && options.length > 1 &&
        select(options, evening.turn.weapon ?? 0, (index) => evening.set({ turn: { ...evening.turn, weapon: index } }), { "aria-label": t("Weapon") }),
      rows.length > 0 ? h("ul.horde-enemies", rows) : !leaving && h("small.muted", t("No enemy is near. Drag it again if it dashes.")),
      leaving && h("h2", t("Does {name} leave the table with its relic?", { name: leaving.name }))),
  ];
}

function leaveOrStay(evening, model) {
  return [
    button(t("It stays"), () => evening.set({ turn: { ...evening.turn, stays: true } }), { kind: "grow" }),
    button(t("It leaves"), () => evening.send({ do: "leave", model: model.number }), { kind: "primary grow" }),
  ];
}

/** With their own dice, the players roll for the steal as they end the activation. */
function ending(evening, { steal, ends_quietly }) {
  const end = (result) => () => evening.send({ do: "done", result });
  if (steal) {
    return steal.results.map(({ label, span }, result) =>
      button([h("span", t("End")), h("small", `${span} · ${label}`)], end(result), { kind: "primary grow horde-answer", title: steal.purpose }));
  }
  if (ends_quietly) return button([h("span", t("End its activation")), h("small.muted", t("or just drag the next model"))], end(), { kind: "grow horde-answer" });
  return button(t("End its activation"), end(), { kind: "primary grow", icon: "check" });
}

function actorRow(evening, model) {
  const { game } = evening;
  const [markers, specials] = [game.activation.markers[model.number], game.activation.specials[model.number]];
  const send = (request) => () => evening.send({ model: model.number, ...request });
  evening.turn.mayTake ||= !model.relic && game.activation.at_relics.includes(model.number);
  return [
    markers > 0 && h("div.notice.horde-line",
      h("small.grow", plural(markers, "If it rolls, the Horde spends its marker: −1 DICE.", "If it rolls, the Horde spends its {n} markers: −{n} DICE.")),
      button(t("Spent"), send({ do: "spend" }), { kind: "small" })),
    h("div.horde-actor", { style: { "--colour": colourOf(game, model.seat) } },
      h("button.horde-name", { type: "button", onclick: () => evening.open(sheetFor({ kind: "model", number: model.number })) },
        h("h2", model.name), condition(model), icon("next")),
      specials !== undefined && button(t("Ability"), () => openSpecials(evening, model), { kind: "small", disabled: specials === 0 }),
      evening.turn.mayTake && button(t("Takes a relic"), send({ do: "carry", relic: true }), { kind: "small", disabled: model.relic })),
  ];
}

/** One that has fallen keeps its row, so that no other slides under the finger. */
function enemyRow(evening, enemy, gap, weapon) {
  const needs = weapon?.needs[enemy.number];
  const victim = evening.game.models[needs?.victim ?? enemy.number];
  const facts = [victim === enemy ? inches(gap) : t("{name} takes the hit", { name: victim.name }), victim.armour !== 0 && t("Armour {n}", { n: signed(victim.armour) }), needs?.dice && t("{dice} INJURY DICE", { dice: signed(needs.dice) })];
  const onclick = () => evening.open(oddsSheet(weapon?.attacker ?? evening.game.active[0], enemy.number, weapon));
  return h("li", { class: enemy.number === evening.picked && "picked", "aria-label": enemy.name },
    h("button.horde-name", { type: "button", disabled: !enemy.on_table, onclick },
      h("span", h("b", enemy.name.split(/(?= \d+$)/).map((part) => h("span", part))), h("small.muted", enemy.on_table ? [condition(enemy), " ", facts.filter(Boolean).join(" · ")] : t("Out of Action")))),
    injuryButtons(evening, enemy, weapon));
}
