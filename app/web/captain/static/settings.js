// The rules of a draft, as controls that each save at once.

import { h } from "/static/dom.js";
import { button, confirm, field, fileButton, segmented } from "/static/ui.js";
import { number, t } from "/static/words.js";
import { encoded } from "./importing.js";
import { formDialog } from "./session.js";
import { objectiveName, procedureName } from "./terms.js";

/** The way back from a change of rules that started drafts again. */
export function undoNotice(matches, restore) {
  const names = matches.filter((match) => match.can_restore).map((match) => match.title).join(", ");
  return names !== "" && h("div.notice.row.between", h("span.grow", t("New rules started the draft again: {names}.", { names })),
    button(t("Undo the change"), restore, { icon: "undo", kind: "small" }));
}

/** For matches that have the same rules. `save(body)` stores a change. With `isShared` the rules that differ by opponent are left out. */
export function settings(matches, save, redraw, isShared = false) {
  const [{ rules, players, procedures }] = matches;
  const even = 10 * players;
  const names = matches.filter((match) => match.has_begun).map((match) => match.title).join(", ");

  async function change(changes, restarts = false, extras = {}) {
    const restart = restarts && names !== "";
    const isAgreed = !restart || (await confirm(t("That would start the draft again: {names}.", { names }), t("Start again")));
    if (!isAgreed || !(await save({ rules: changes, restart, ...extras }))) redraw();
  }

  function stepper(label, name, step, low, high, help, restarts = false) {
    const move = (sign, text, icon) => {
      const next = Math.round(100 * (rules[name] + sign * step)) / 100;
      const options = { icon, iconOnly: true, disabled: next < low || next > high, "data-key": `${name} ${sign}` };
      return button(`${text} · ${label}`, () => change({ [name]: next }, restarts), options);
    };
    return field(label, h("div.captain-stepper", { "data-repeats": true }, move(-1, t("Less"), "minus"), h("output", number(rules[name], 2)), move(1, t("More"), "plus")), help);
  }

  function chooseObjective(objective) {
    const usual = [2 * even + 1 - rules.win_total, rules.win_total]; // a point for a draw, and two for a win
    return change(objective === "standing" && !rules.bands.length ? { objective, bands: usual } : { objective });
  }

  function editBands() {
    const input = h("input", { value: rules.bands.join(" "), required: true, pattern: "[0-9]+([ ,;]+[0-9]+)* *" });
    formDialog(t("Tournament points"), () => save({ rules: { bands: input.value.match(/\d+/g).map(Number) } }),
      field(t("Totals that each earn one more"), input, t("Rising, with spaces between them.")));
  }

  const procedureHelp = {
    wtc: t("In the last round, the two refused armies play each other."),
    crossed: t("In the last round, each refused army plays the other team's leftover."),
    maps: t("As Crossed, with a map for each round and one more for the last two battles."),
    "inter-region": t("Six scenarios are drawn, and advantage points buy bans."),
    warmachine: t("Nothing is secret: the teams take turns to offer two."),
  };
  const objectiveHelp = {
    win: t("The best chance of a win. A draw counts half."),
    points: t("The highest expected total."),
    standing: t("The greatest lead in tournament points."),
    majority: t("The best chance of winning most battles. A score of 12 is then a 60% chance."),
  };
  const hasAdvantage = rules.blacklists;
  const byTotal = rules.objective !== "majority";
  const chosen = rules.is_from_file ? null : rules.procedure;
  const offered = [...procedures.map((name) => [name, procedureName(name)]), ...(rules.is_from_file ? [[null, rules.procedure]] : [])];
  return h("div.captain-settings",
    h("div.whole", field(t("Procedure"),
      segmented(offered, chosen, (procedure) => procedure === chosen || change({ procedure }, true)),
      procedureHelp[chosen] ?? t("From your league's file."))),
    h("div.whole", fileButton(t("Use a procedure file"), ".toml", async (file) => change({}, true, { procedure_file: await encoded(file) }), { kind: "quiet small" })),
    h("div.whole", field(t("Objective"),
      segmented(Object.keys(objectiveHelp).map((name) => [name, objectiveName(name)]), rules.objective, chooseObjective), objectiveHelp[rules.objective])),
    byTotal && stepper(t("Total that wins"), "win_total", 1, even + 0.5, 2 * even, t("Out of {most}.", { most: 2 * even })),
    byTotal && stepper(t("Spread"), "spread", 0.5, 0, 20, t("How far a battle usually strays.")),
    rules.objective === "standing" && h("div.whole", field(t("Tournament points"), button(rules.bands.join(" · "), editBands, { icon: "edit" }))),
    hasAdvantage && !isShared && stepper(t("Advantage points"), "advantage", 1, -100, 100, t("Below zero if they hold them."), true),
    hasAdvantage && byTotal && stepper(t("A reroll's worth"), "reroll_worth", 0.25, 0, 20, t("In round points.")),
    rules.has_team_b && !isShared && h("div.whole", field(t("Who is team B"),
      segmented([["us", t("Us")], ["them", t("Them")]], rules.team_b, (side) => side === rules.team_b || change({ team_b: side }, true)), t("In open rounds, team B shows a player first."))),
  );
}
