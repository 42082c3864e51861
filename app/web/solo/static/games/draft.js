// Team pairing.

import { t } from "/static/words.js";
import { box, cloth, INK } from "../art.js";

const SCORES = [[12, 7, 15, 10, 5, 13], [8, 14, 10, 4, 16, 9], [10, 11, 6, 13, 9, 17]];

function cell(score, row, column) {
  const [x, y] = [1.2 + 4.6 * column, 0.8 + 3.2 * row];
  const tint = `${score > 10 ? "#f48c82" : "#7dafeb"}${(20 + 32 * Math.abs(score - 10)).toString(16)}`;
  const label = { x: x + 2.2, y: y + 1.5, text: String(score), colour: INK, height: 1.4 };
  return [box(x, y, 4.4, 3, tint, score > 14 ? INK : undefined), label];
}

export default {
  closeUp: 0,
  boardClass: "solo-sheet",
  title: () => t("Team pairing"),
  blurb: () => t("Two captains, one sheet of estimates. Bluff your way to the best matchups."),
  art: () => [cloth("#f6f3ea"), ...SCORES.flatMap((scores, row) => scores.flatMap((score, column) => cell(score, row, column)))],
  dragged: () => null,

  rules: () => [
    [t("The aim"), t("Two captains settle who plays whom. Red's armies are the rows and Blue's the columns. Each cell is Red's expected score out of 20, and Blue gets the rest. The battles are not fought: the better your total, the better your chance of winning the round.")],
    [t("A round of the draft"),
      t("Each captain secretly throws one army forward. Each then secretly clicks two others against the enemy's thrown army, and last chooses which of the two clicked enemies their own will play."),
      t("Refused armies go back to the hand. In the last round, they and the leftovers are paired as the procedure says.")],
    [t("Inter-région"), t("Each battle has a drawn scenario, which changes its score. A captain with advantage points may spend one to bar an enemy army from a scenario. Each point kept is worth a little as a reroll. At the end, each refused army plays the one that the enemy kept.")],
    [t("Other procedures"), t("Under WTC the two refused armies play each other, and so do the leftovers. Crossed pairs each refused army with the enemy's leftover. Under Warmachine nothing is secret, and the captains take turns."),
      t("With maps in order, both battles of a round are on that round's map, and the two crossed battles on the last. Under Warmachine the team that offers two picks the table.")],
  ],
};
