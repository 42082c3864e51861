// The sheet as a heat map: orange is bad for us, and teal good.

import { h } from "/static/dom.js";
import { number, t } from "/static/words.js";

const EVEN = 10;
const FULL_HEAT = 8; // points from even

export function tint(score) {
  const heat = `${Math.round(100 * Math.min(Math.abs(score - EVEN) / FULL_HEAT, 1))}%`;
  return { "--heat": heat, "--hue": score < EVEN ? "var(--captain-bad)" : "var(--captain-good)" };
}

/** `marks` holds a draft's `battles`, and the armies that are `thrown` and `offered` on each side. */
export function heatMap(sheet, grid, { marks, onCell, onName } = {}) {
  const battleOf = (side, army) => marks?.battles.find((battle) => battle[side] === army);

  function name(side, army) {
    const text = sheet[side][army];
    const states = { paired: battleOf(side, army), thrown: marks?.thrown[side] === army, offered: marks?.offered[side].includes(army) };
    const attributes = { scope: side === "us" ? "row" : "col", title: text, class: Object.keys(states).find((state) => states[state]) };
    const rename = { type: "button", onclick: () => onName(side, army), "aria-label": t("Rename {name}", { name: text }) };
    return h("th", attributes, onName ? h("button", rename, text) : h("span", text));
  }

  function cell(us, them) {
    const battle = battleOf("us", us);
    const isMade = battle?.them === them;
    const [best, worst, spread] = [sheet.best, sheet.worst, sheet.spread].map((table) => table[grid][us][them]);
    const scores = isMade ? [battle.score] : best === worst ? [best] : [best, worst];
    const contents = [h("b", { style: { "--letters": number(scores[0]).length } }, number(scores[0])), scores.length > 1 && h("small.worst", number(worst)), spread !== null && h("small", `±${number(spread)}`)];
    const label = `${t("{us} against {them}", { us: sheet.us[us], them: sheet.them[them] })}: ${scores.map((score) => number(score)).join(" / ")}`;
    const state = isMade ? "made" : (battle || battleOf("them", them)) && "paired";
    const edit = { type: "button", onclick: () => onCell(us, them), "aria-label": label, "data-key": `cell ${us} ${them}` };
    return h("td", { class: state, style: tint(isMade ? battle.score : sheet.score[grid][us][them]) }, onCell ? h("button", edit, contents) : h("span", contents));
  }

  return h("div.captain-map", { class: sheet.us.length > 6 ? "many" : "few", style: { "--players": sheet.us.length, "--longest": Math.max(...sheet.them.map((text) => text.length)) } },
    h("table",
      h("thead", h("tr", h("td.corner", h("small", t("Them"), " →")), sheet.them.map((_, army) => name("them", army)))),
      h("tbody", sheet.us.map((_, us) => h("tr", name("us", us), sheet.them.map((_, them) => cell(us, them))))),
    ),
  );
}

export function legend(sheet) {
  const hasTables = sheet.best.flat(2).some((best, at) => best !== sheet.worst.flat(2)[at]);
  return hasTables && h("small.muted", t("Two scores: if we pick the table, and if they do."));
}

/** Tabs for a sheet that has a grid for each scenario. */
export function scenarioTabs(sheet, shown, onChange) {
  const tab = (name, at) => h("button.captain-chip", { type: "button", "aria-pressed": String(at === shown), onclick: () => onChange(at) }, name);
  return sheet.score.length > 1 && h("div.captain-scenarios", sheet.scenarios.map(tab));
}
