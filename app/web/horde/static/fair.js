// "Make it a fair fight": the group names a win chance, and the server measures each setting of the Horde.

import { post } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { button, dialog, field, levelName, segmented, showProgress } from "/static/ui.js";
import { percent, plural, t } from "/static/words.js";
import { showUntilReady } from "./ready.js";

const FAR_OFF = 0.05;

export function askForFairFight(choices, choose) {
  const wish = { choices, chance: 0.5, seconds: 20 };
  const [body, closed] = [h("div.stack"), new AbortController()];
  const sheet = dialog(t("Make it a fair fight"), body);
  sheet.addEventListener("close", () => closed.abort());

  function ask() {
    const shown = h("b.horde-chance", percent(wish.chance));
    const oninput = ({ target }) => (shown.textContent = percent((wish.chance = target.value / 100)));
    const times = [[20, t("20 seconds")], [60, t("1 minute")], [180, t("3 minutes")]];
    fill(body,
      h("p.muted", t("A good club player's bot takes your bands through this map, many times over, against each setting.")),
      shown,
      field(t("The chance that you want of winning"), h("input", { type: "range", min: 10, max: 90, step: 5, value: 100 * wish.chance, oninput })),
      field(t("Simulate for at most"), segmented(times, wish.seconds, (seconds) => (wish.seconds = seconds))),
      button(t("Simulate"), measure, { kind: "primary" }));
  }

  async function measure() {
    try {
      await showUntilReady(body, closed.signal);
      propose(await showProgress(body, await post("/horde/fair", wish), t("Playing it out…"), null, closed.signal));
    } catch (error) {
      ask();
      throw error;
    }
  }

  function propose({ trials, best }) {
    const proposed = trials[best];
    const use = ({ level, leftovers_act }) => () => (sheet.close(), choose({ level, leftovers_act }));
    const miss = proposed.wins / proposed.games - wish.chance;
    const advice = miss > 0 ? t("Even this is kinder than you asked. Try fewer bands, or a tougher Horde.")
      : t("Even this is harsher than you asked. Try one more band, or fewer elites.");
    const isFarOff = Math.max(proposed.low - wish.chance, wish.chance - proposed.high) > FAR_OFF;
    const isBracketed = trials.some((trial) => trial.games > 0 && (trial.wins / trial.games - wish.chance) * miss < 0);
    fill(body,
      button(t("Play {setting}", { setting: settingName(proposed) }), use(proposed), { kind: "primary" }),
      isFarOff && !isBracketed && h("p.notice", advice),
      h("div.horde-trials", trials.map((trial) => trialRow(trial, wish.chance, trial === proposed, use(trial)))),
      h("small.muted", t("How often the bands won, with its 95% interval. The line is the chance that you asked for. A setting that thinks for longer gets fewer games.")),
      button(t("Try again"), ask));
  }

  ask();
}

function settingName({ level, leftovers_act }) {
  return leftovers_act ? t("{level}, relentless", { level: levelName(level) }) : levelName(level);
}

function trialRow(trial, wanted, isProposed, onclick) {
  const { games, wins, low, high } = trial;
  const at = (share) => `${100 * share}%`;
  const style = { "--low": at(low), "--high": at(high), "--won": at(wins / games || 0), "--wanted": at(wanted) };
  const detail = games ? `${percent(low)} – ${percent(high)} · ${plural(games, "{n} game", "{n} games")}` : t("no game ended in time");
  return h("button", { type: "button", "aria-pressed": String(isProposed), onclick, style },
    h("span", settingName(trial), h("small.muted", detail)),
    h("span.horde-interval", games > 0 && [h("i"), h("em")]),
    h("b", games ? percent(wins / games) : "–"));
}
