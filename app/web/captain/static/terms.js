// Moves, values and rules in a captain's words.

import { language, number, t } from "/static/words.js";

export const SIDES = ["us", "them"];
export const NEVER = 1e-6;

export const other = (side) => (side === "us" ? "them" : "us");
export const sameMove = (a, b) => JSON.stringify(a) === JSON.stringify(b);

const fixed = (value, digits, options) =>
  value.toLocaleString(language, { minimumFractionDigits: digits, maximumFractionDigits: digits, ...options });

export const chanceText = (share) => fixed(share, 1, { style: "percent" });

/** A value of the objective, or with `isGap` the difference of two. */
export function valueText({ objective, is_chance }, value, isGap = false) {
  if (is_chance) return chanceText(value);
  return fixed(value, 2, objective === "standing" && !isGap ? { signDisplay: "exceptZero" } : {});
}

export function moveText({ sheet }, step, side, move) {
  if (step === "draw") return move.map((scenario) => sheet.scenarios[scenario]).join(" + ");
  if (step !== "blacklist") return move.map((army) => sheet[step === "choose" ? other(side) : side][army]).join(" + ");
  const ban = ([army, scenario]) => t("{army} from {scenario}", { army: sheet[other(side)][army], scenario: sheet.scenarios[scenario] });
  return move.map(ban).join(", ") || t("No bans");
}

export function stepName(step) {
  return { draw: t("Scenarios"), blacklist: t("Blacklist"), throw: t("Throw"), click: t("Click"), choose: t("Choose") }[step];
}

export function procedureName(procedure) {
  return { wtc: "WTC", crossed: t("Crossed"), maps: t("Maps in order"), "inter-region": "Inter-région", warmachine: "Warmachine" }[procedure];
}

export function objectiveName(objective) {
  return { win: t("Win"), points: t("Points"), standing: t("Ranking"), majority: t("Most battles") }[objective];
}

export function rulesText({ rules, players }) {
  const aim = t("Aim: {objective}", { objective: objectiveName(rules.objective).toLowerCase() });
  const total = t("Win at {total} of {most}", { total: number(rules.win_total), most: 20 * players });
  return [rules.is_from_file ? rules.procedure : procedureName(rules.procedure), aim, rules.objective !== "majority" && total].filter(Boolean).join(" · ");
}

/** Under an objective that is not a chance, the chance of a win is an estimate. */
export const aboutChance = (rules, chance) => (rules.is_chance ? "" : "≈ ") + chanceText(chance);

/** The likeliest options first, and among equals the best. */
export function ranked(options) {
  const rounded = (share) => Math.round(share / NEVER);
  return [...options].sort((a, b) => rounded(b.probability) - rounded(a.probability) || b.value - a.value);
}

export const advised = (options) => ranked(options).filter((option) => option.probability > NEVER);
