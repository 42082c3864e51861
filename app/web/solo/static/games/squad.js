// The squad skirmish.

import { t } from "/static/words.js";
import { arrow, base, BLUE, box, cloth, GOLD, INK, RED } from "../art.js";

export default {
  title: () => t("Squad skirmish"),
  blurb: () => t("Two squads and an officer a side. Keep something in hand for the enemy's turn."),
  art: () => [
    cloth("#a9b982"), { x: 15, y: 5.5, radius: 3, fill: "#ffd84a40", outline: GOLD }, base(15, 5.5, GOLD, 0.3),
    box(8, 2.5, 0.6, 6, "#8a8378"), box(20, 6.5, 5, 3.5, "#5f8248"), box(22, 0.5, 4, 2.5, "#7a6a5a"),
    ...[[6.8, 3.5], [6.8, 5.5], [6.8, 7.5], [3.5, 5.5]].map(([x, y]) => base(x, y, BLUE)),
    ...[[19, 4.2], [21, 4.8], [23, 5], [26.5, 5.5]].map(([x, y]) => base(x, y, RED)),
    arrow(INK, [7.8, 3.5], [17.8, 4.1]),
  ],

  rules: () => [
    [t("The aim"), t("The mission says what scores: holding the objectives at the end of each turn, breaking through to the enemy's zone, or killing their commander. After five turns, the better outcome wins.")],
    [t("Deploying"), t("The sides take turns to deploy a unit in their zone. The side that deploys first also plays first.")],
    [t("A turn"), t("Each side plays a whole turn: move, shoot, assault, then regroup. Walking costs 1 AP, trotting twice as far 2, and running three times as far 3. An attack costs 1 AP, or more with some weapons. Officers make up missing AP with command points. A model that did not move has better cover."),
      t("A model that has moved may move again, on AP that an officer orders: 1 command point each until it has gone its Maximum Move, then 3, 4 and so on.")],
    [t("Attacks"),
      t("A shot needs its range estimated to within 2″. Type your own estimate, or leave it to the model's eye. Then it must hit, and get past cover and armour."),
      t("You choose your aim beforehand: to wound, on 3+, stops the target moving for a turn; to kill, on 5+, takes one of its wounds.")],
    [t("Reactions"), t("In the enemy's turn, each model with AP left and a higher Activation than the acting enemy may react once to an action that it sees: shoot first, step away or, if it is the target, defend.")],
    [t("Ground and morale"), t("Rough ground and jumps need a test, and a failure ends the move. Squad mates must stay within 2 cm of each other, or test their Morale. A model near a more threatening enemy may flee or freeze.")],
  ],
};
