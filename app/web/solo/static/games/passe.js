// Passe à Dix.

import { t } from "/static/words.js";
import { arrow, base, BLUE, box, cloth, RED } from "../art.js";

const PEBBLE = "#ff7a1a";

export default {
  title: () => t("Passe à Dix"),
  blurb: () => t("Throw burning pebbles across the midline, and knock down whoever would catch them."),
  art: () => [
    cloth("#d5c8a0"), { points: [[15, -1], [15, 12]], colour: "#f6f3ea", width: 0.25 },
    box(9, 0.8, 3.5, 2.2, "#7f9a5c"), box(18, 7.6, 3.5, 2.4, "#9a9287"),
    base(6, 8, BLUE), base(23.5, 3, BLUE), base(3, 3, BLUE), base(16.8, 2.4, RED), base(26, 7.5, RED), base(11.5, 9, RED),
    arrow(PEBBLE, [7, 7.7], [22.2, 3.4]), base(14, 5.7, PEBBLE, 0.5),
  ],

  rules: () => [
    [t("The aim"), t("Score by throwing a pebble to a friend across the midline, with neither in your own deployment zone. A throw is worth its length in inches, and 5 more if either model is in the enemy's zone. Only each pebble's best throw of a turn counts. The first to end a turn on 35 wins. It is a draw if both do, if time runs out, or if a side is down to one model: wiping out the enemy wins nothing.")],
    [t("A turn"), t("Players take turns to activate a card, whose models declare one action each and then carry them out, until they stop. A run costs 2 AP and other actions 1. AP that are kept pay for reactions. Two passes in a row end the turn.")],
    [t("Pebbles"),
      t("A model picks up a pebble by ending an action against it. A bearer has −1 on its characteristics, and cannot shoot. It may drop the pebble when it is attacked."),
      t("To throw, estimate the distance: at most 15″, or less once hurt. The model's eye errs by about 6%, as a bot's does, even on an estimate that you type. If it is wrong, the opponent places the pebble as far off as the error, and the nearest models may run to catch it.")],
    [t("Fighting"), t("A charge that arrives starts a fight, in which both pick a card in secret. Quick has the edge over Normal, Normal over Brutal, and Brutal over Quick. Parry may cancel the blow and riposte. Two dice plus Combat must reach the target's Defence, and their symbols give the damage.")],
    [t("Shooting and alchemy"), t("A shot with a right estimate gains a bonus die. A target with AP left may shoot back or take cover. Alchemists concentrate, then spend components to cast their formulas.")],
  ],
};
