// How well the advice holds if the sheet is wrong, and which cells matter most.

import { ApiError, post } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { attempt, dialog, field, segmented, showProgress } from "/static/ui.js";
import { percent, t } from "/static/words.js";
import { valueText } from "./terms.js";

const ERRORS = [1, 2, 3, 4];
const USUAL_ERROR = 2;

export function askRobustness(path, match) {
  const body = h("div.stack.captain-robustness");
  let asking;

  async function ask(error) {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    try {
      const job = await post(`${path}/robustness`, { error }, signal);
      fill(body, report(match, await showProgress(body, job, t("Solving other sheets…"), t("With large teams this can take minutes."), signal)));
    } catch (failure) {
      if (!(failure instanceof ApiError)) throw failure;
      fill(body, h("p.bad", failure.message));
    }
  }

  const sizes = segmented(ERRORS.map((error) => [error, `±${error}`]), USUAL_ERROR, ask);
  dialog(t("If our sheet is wrong"), field(t("The usual error of a cell, in points"), sizes), body).addEventListener("close", () => asking.abort());
  attempt(() => ask(USUAL_ERROR));
}

function report({ rules, sheet }, { samples, low, high, loss, worst_loss, holds, cells }) {
  const value = (figure) => valueText(rules, figure);
  const range = (ends) => t("{low} to {high}", { low: value(ends.low), high: value(ends.high) });
  const row = (cell) => h("tr", h("th", t("{us} against {them}", { us: sheet.us[cell.us], them: sheet.them[cell.them] })), h("td", percent(cell.chance)), h("td", range(cell)));
  return [
    h("p", t("Eight times in ten, the draft is truly worth {range}.", { range: range({ low, high }) })),
    loss !== null && h("p", t("Our likeliest move stays a best one on {share} of the sheets. The advised mix gives away {loss} on average, and {worst} one time in ten.",
      { share: percent(holds), loss: valueText(rules, loss, true), worst: valueText(rules, worst_loss, true) })),
    h("h3", t("The cells that matter most")),
    h("table", h("tr", h("th"), h("td", t("Played")), h("td", t("Value if it is off"))), cells.map(row)),
    h("small.muted", t("Practise these battles first. The figures come from {samples} sheets with random errors.", { samples })),
  ];
}
