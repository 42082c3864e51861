// A model's condition, and the buttons that change it, as both the panel and the sheets show them.

import { h } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { button } from "/static/ui.js";
import { t } from "/static/words.js";

const WITHIN_REACH = 2.5; // inches between centres: the map is only a sketch, so the offer is generous

export const colourOf = (game, seat) => game.forces[seat].colour;

export function condition({ blood, infection, blessings, down, relic }) {
  const marker = (kind, count, title) => count > 0 && h("span.horde-marker", { class: kind, title }, count);
  return h("span.horde-condition",
    marker("blood", blood, t("Blood")), marker("infection", infection, t("Infection")), marker("blessing", blessings, t("Blessings")),
    down && h("span.chip", t("Down")), relic && h("span.horde-relics", { title: t("Relic") }, h("i.out")));
}

export function injuryButtons(evening, model) {
  const injure = (label, injury, tone) =>
    button(label, () => evening.send({ do: "injure", model: model.number, injury }), { kind: `horde-injury ${tone}` });
  return [injure(t("+1 blood"), "MINOR", "minor"), injure(t("Down"), "DOWN", "down"), injure(t("Out"), "OUT_OF_ACTION", "out")];
}

/** With `likelyOnly`, just those that its place and load suggest. */
export function relicButtons(evening, model, likelyOnly = false) {
  const offer = (label, request) => button(label, () => evening.send({ model: model.number, ...request }), { kind: "small" });
  const isByRelics = evening.game.caches.some(({ x, y, relics }) => relics > 0 && distance([x, y], [model.x, model.y]) <= WITHIN_REACH + model.radius);
  return [
    !model.relic && (isByRelics || !likelyOnly) && offer(t("Takes a relic"), { do: "carry", relic: true }),
    (model.relic || !likelyOnly) && offer(t("Leaves the table"), { do: "leave" }),
    model.relic && !likelyOnly && offer(t("Has thrown its relic"), { do: "carry", relic: false }),
  ];
}

/** The abilities of these models, and the rules of their forces, that the players must apply themselves. */
export function reminders(game, models) {
  const forces = [...new Set(models.map((model) => game.forces[model.seat]))];
  const lists = [...models.map((model) => [model.name, model.not_simulated]), ...forces.map((force) => [force.name, force.rules])];
  const lines = lists.filter(([, rules]) => rules.length > 0).map(([name, rules]) => `${name} (${rules.join(", ")})`);
  return lines.length > 0 && h("p.notice.horde-reminder", t("Not simulated: {rules}", { rules: lines.join("; ") }));
}
