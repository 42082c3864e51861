// "Make it a fair fight": the group names a win chance, and the server finds the fewest changes that give it.

import { post } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { button, dialog, field, segmented, showProgress } from "/static/ui.js";
import { number, percent, t } from "/static/words.js";
import { showUntilReady } from "./ready.js";

export function askForFairFight(choices, choose) {
  const wish = { choices, chance: 0.5, group: "seasoned" };
  const [body, closed] = [h("div.stack"), new AbortController()];
  const sheet = dialog(t("Make it a fair fight"), body);
  sheet.addEventListener("close", () => closed.abort());

  function ask() {
    const shown = h("b.horde-chance", percent(wish.chance));
    const oninput = ({ target }) => (shown.textContent = percent((wish.chance = target.value / 100)));
    const groups = [["new", t("New to the game")], ["seasoned", t("Seasoned")]];
    fill(body,
      shown,
      field(t("The chance that you want of winning"), h("input", { type: "range", min: 20, max: 80, step: 5, value: 100 * wish.chance, oninput })),
      field(t("Your group is"), segmented(groups, wish.group, (group) => (wish.group = group)),
        t("A bot of that skill takes your bands through this map, thousands of times. It takes under a minute.")),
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

  function propose({ trials, best, found, finished }) {
    const { level, leftovers_act, steal_on, tokens, relics_to_win, changes, games, wins, low, high } = trials[best];
    const use = () => (sheet.close(), choose({ level, leftovers_act, house_rules: { ...choices.house_rules, steal_on, tokens, relics_to_win } }));
    const chance = percent(wish.chance);
    const failure = finished ? t("No setting comes within 5 points of {chance}. This is the nearest. Try other bands, or another Horde.", { chance })
      : t("Time ran out before a setting was sure to be within 5 points of {chance}. This is the nearest so far.", { chance });
    fill(body,
      !found && h("p.notice", failure),
      h("b.horde-chance", percent(wins / games)),
      h("small.muted.horde-centred", t("of {games} games were won (95% interval: {low} to {high})", { games: number(games), low: percent(low), high: percent(high) })),
      changes.length > 0 ? h("ul.horde-changes", changes.map((change) => h("li", change))) : h("p.horde-centred", found ? t("Nothing needs changing.") : t("No change.")),
      button(t("Play with this"), use, { kind: "primary" }),
      button(t("Try again"), ask));
  }

  ask();
}
