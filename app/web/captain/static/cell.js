// Changing one estimate.

import { h } from "/static/dom.js";
import { field } from "/static/ui.js";
import { t } from "/static/words.js";
import { formDialog } from "./session.js";

function scoreInput(value, attributes = { required: true }) {
  const shown = value === null ? "" : String(Math.round(value * 1e6) / 1e6);
  return h("input", { type: "number", inputmode: "decimal", min: 0, max: 20, step: "any", value: shown, ...attributes });
}

function tick(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange });
  return [box, h("label.row.captain-tick", box, label)];
}

export function editCell({ sheet, rules }, grid, us, them, save) {
  const [best, worst, spread] = [sheet.best, sheet.worst, sheet.spread].map((table) => table[grid][us][them]);
  const inputs = { best: scoreInput(best), worst: scoreInput(worst), spread: scoreInput(spread, { placeholder: rules.spread }) };
  const [first, second] = [field("", inputs.best), field(t("With theirs thrown"), inputs.worst)];

  function showTables() {
    second.hidden = inputs.worst.disabled = !tables.checked;
    first.querySelector(".label").textContent = tables.checked ? t("With ours thrown") : t("Our score out of 20");
  }

  const [tables, tablesRow] = tick(t("The table matters"), best !== worst, showTables);
  const [everywhere, everywhereRow] = tick(t("In every scenario"), false);
  showTables();
  const values = () => ({
    us, them,
    scenario: everywhere.checked ? null : grid,
    best: inputs.best.valueAsNumber,
    worst: inputs[tables.checked ? "worst" : "best"].valueAsNumber,
    spread: inputs.spread.value === "" ? null : inputs.spread.valueAsNumber,
  });
  const hasScenarios = sheet.score.length > 1;
  formDialog(t("{us} against {them}", { us: sheet.us[us], them: sheet.them[them] }), () => save(values()),
    hasScenarios && h("p.muted", t("On {scenario}", { scenario: sheet.scenarios[grid] })),
    h("div.captain-inputs", first, second, field(t("Spread"), inputs.spread)),
    tablesRow,
    hasScenarios && everywhereRow,
  );
}
