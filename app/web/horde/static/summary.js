// The end of an evening: the question before it, its summing up, and a rematch.

import { post } from "/static/api.js";
import { h } from "/static/dom.js";
import { icon } from "/static/icons.js";
import { button, link } from "/static/ui.js";
import { t } from "/static/words.js";

const verdict = (won) => (won ? t("The relics are saved") : t("The Horde wins"));

export function lastQuestion(evening, { won }) {
  return [
    h("div", h("h2", t("Is the game over?")), h("p", t("{verdict}, if the table agrees. Otherwise, undo.", { verdict: verdict(won) }))),
    button(t("End the game"), () => evening.send({ do: "next" }), { kind: "primary grow", icon: "flag" }),
  ];
}

export function summary(evening, { won, forces, models, limits, turn, rematches }) {
  const out = forces.reduce((sum, force) => sum + force.relics_out, 0);
  const of = (isHorde, ...fates) => models.filter((model) => (model.seat === 0) === isHorde && fates.includes(model.fate));
  const figure = (value, label) => h("div", h("b", value), h("small.muted", label));
  const names = (label, some) => some.length > 0 && h("p", h("span.muted", `${label} · `), some.map(({ name }) => name).join(", "));
  const [fallen, slain] = [of(false, "OUT_OF_ACTION", "FLED"), of(true, "OUT_OF_ACTION")];
  function rematch(difficulty, label, change) {
    const start = async () => (location.hash = `#/horde/evening/${(await post(`${evening.path}/rematch`, { difficulty })).id}`);
    const isAdvised = difficulty === (won ? "harder" : "easier");
    return change && button([h("span", label), h("small", change)], start, { kind: `horde-answer ${isAdvised ? "primary" : ""}` });
  }
  return [
    [
      h("div.horde-end", { class: won ? "won" : "lost" }, h("h2", icon(won ? "flag" : "skull"), verdict(won)),
        h("div.horde-figures", figure(`${out} / ${limits.relics}`, t("relics out")), figure(`${turn} / ${limits.turns}`, t("turns")),
          figure(slain.length, t("of the Horde slain")), figure(fallen.length, t("of ours fallen")))),
      h("div.horde-roll-call",
        names(t("Got away"), of(false, "LEFT")), names(t("Still carried a relic"), models.filter(({ relic }) => relic)),
        names(t("Lost"), fallen), names(t("Elites slain"), slain.filter(({ elite }) => elite))),
      h("h3", t("A rematch?")),
      h("div.horde-answers.three",
        rematch("easier", t("Easier"), rematches.easier), rematch("same", t("The same"), t("No change.")), rematch("harder", t("Harder"), rematches.harder)),
    ],
    link(t("Another evening"), "#/horde", { kind: "grow" }),
  ];
}
