// A model's condition, and the buttons that change it, as both the panel and the sheets show them.

import { h } from "/static/dom.js";
import { button } from "/static/ui.js";
import { t } from "/static/words.js";

export const colourOf = (game, seat) => game.forces[seat].colour;

export function condition({ blood, infection, blessings, down, relic, tough }) {
  const marker = (kind, count, title) => count > 0 && h("span.horde-marker", { class: kind, title }, count);
  return h("span.horde-condition",
    marker("blood", blood, t("Blood")), marker("infection", infection, t("Infection")), marker("blessing", blessings, t("Blessings")),
    tough && h("span.chip", t("TOUGH")), down && h("span.chip", t("Down")), relic && h("span.horde-relics", { title: t("Relic") }, h("i.out")));
}

/** The lines of the injury table. With a weapon, each shows the total that the dice need for it. */
export function injuryButtons(evening, model, weapon) {
  const roll = weapon?.needs[model.number];
  function injure(label, injury, tone) {
    const [needs, request] = [roll?.[injury], { do: "injure", model: roll?.victim ?? model.number, injury }];
    const send = () => evening.send({ ...request, weapon: weapon && [weapon.attacker, weapon.slot] });
    return button([h("span", label), needs && h("small", `${needs}+`)], send, { kind: `horde-injury ${tone}`, "aria-label": label, disabled: !model.on_table });
  }
  return [injure(t("+1 blood"), "MINOR", "minor"), injure(t("Down"), "DOWN", "down"), injure(t("Out"), "OUT_OF_ACTION", "out")];
}

export function relicButtons(evening, model) {
  const offer = (label, request, disabled) => button(label, () => evening.send({ model: model.number, ...request }), { kind: "small", disabled });
  return [
    offer(t("Takes a relic"), { do: "carry", relic: true }, model.relic),
    offer(t("Has thrown its relic"), { do: "carry", relic: false }, !model.relic),
    offer(t("Leaves the table"), { do: "leave" }),
  ];
}

/** The abilities of these models, and the rules of their forces, that the players must apply themselves. */
export function reminders(game, models) {
  const forces = [...new Set(models.map((model) => game.forces[model.seat]))];
  const lists = [...models.map((model) => [model.name, model.not_simulated]), ...forces.map((force) => [force.name, force.rules])];
  const lines = lists.filter(([, rules]) => rules.length > 0).map(([name, rules]) => `${name} (${rules.join(", ")})`);
  return lines.length > 0 && h("p.notice.horde-reminder", t("Not simulated: {rules}", { rules: lines.join("; ") }));
}
