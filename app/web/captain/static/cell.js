// Changing one estimate.

import { h } from "/static/dom.js";
import { numberInput } from "/static/edits.js";
import { field, toggle } from "/static/ui.js";
import { number, t } from "/static/words.js";
import { formDialog } from "./session.js";

const cellOf = (sheet, grid, us, them) => Object.fromEntries(["best", "worst", "spread"].map((name) => [name, sheet[name][grid][us][them]]));
const textOf = ({ best, worst, spread }) => [...new Set([best, worst])].map((score) => number(score, 6)).join("/") + (spread === null ? "" : ` ±${number(spread, 6)}`);

/** `editor(read)` gives the way to save, as that of a session does. */
export function editCell({ sheet, rules }, grid, us, them, editor) {
  const cell = cellOf(sheet, grid, us, them);
  const textIn = (grids) => (match) => [...new Set(grids.map((each) => textOf(cellOf(match.sheet, each, us, them))))].join(" · ");
  const [saveHere, saveEverywhere] = [[grid], [...sheet.score.keys()]].map((grids) => editor(textIn(grids)));
  let [hasTables, isEverywhere] = [cell.best !== cell.worst, false];

  function input(name, attributes = { required: true }) {
    const shown = cell[name] === null ? "" : number(cell[name], 6);
    return numberInput(shown, (value) => (cell[name] = value), { min: 0, max: 20, ...attributes });
  }

  const worst = input("worst");
  const [first, second] = [field("", input("best")), field(t("If they pick it"), worst)];

  function showTables(isOn) {
    second.hidden = worst.disabled = !(hasTables = isOn);
    first.querySelector(".label").textContent = isOn ? t("If we pick the table") : t("Our score out of 20");
  }

  function save() {
    const mine = { ...cell, worst: hasTables ? cell.worst : cell.best };
    return (isEverywhere ? saveEverywhere : saveHere)(textOf(mine), { ...mine, us, them, scenario: isEverywhere ? null : grid });
  }

  showTables(hasTables);
  const hasScenarios = sheet.score.length > 1;
  formDialog(t("{us} against {them}", { us: sheet.us[us], them: sheet.them[them] }), save,
    hasScenarios && h("p.muted", t("On {scenario}", { scenario: sheet.scenarios[grid] })),
    h("div.captain-inputs", first, second, field(t("Spread"), input("spread", { blank: true, placeholder: number(rules.spread) }))),
    toggle(t("The table matters"), hasTables, showTables),
    hasScenarios && toggle(t("In every scenario"), false, (isOn) => (isEverywhere = isOn)),
  );
}
