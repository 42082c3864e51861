// CQB: the bands against the Horde.

import { t } from "/static/words.js";
import { arrow, base, BLUE, box, cloth, GOLD, INK, RED } from "../art.js";

const wall = (...points) => ({ points, colour: "#3a352f", width: 0.9 });

export default {
  title: () => t("CQB"),
  blurb: () => t("Raid a dungeon for its relics, while the Horde wakes all around you."),
  art: () => [
    cloth("#b5ab98"),
    wall([10, -1], [10, 3]), wall([10, 7.5], [10, 12]), wall([10, 8.5], [17, 8.5]), wall([21, 12], [21, 7]), wall([16, 2], [31, 2]),
    box(17, 4.2, 1.8, 1.8, "#7a5230", INK), base(17.9, 5.1, GOLD, 0.4),
    base(3.5, 7.5, BLUE), base(5.5, 3, BLUE), base(8, 5.4, BLUE), arrow(BLUE, [9, 5.4], [15.8, 5.2]),
    base(23, 5, RED), base(25, 7.5, RED), base(26.5, 4.2, "#7d1f24", 1), base(28, 9, "#4b3a5c", 0.55),
  ],

  rules: () => [
    [t("The aim"), t("Allied bands win by carrying 3 relics off the table within 4 turns. Otherwise the Horde wins. Between rival bands, the one with the most relics wins. A model that touches a crate may roll to take one relic, and leaves with it by any entrance.")],
    [t("A turn"),
      t("The bands take turns to activate one model. After each, the Horde steals an activation on a 4+."),
      t("A token is revealed when a band's model ends a move within 8″ of it. At the end of the turn, tokens creep 4″ unseen, more appear at the crates, and battered sides test their morale.")],
    [t("An activation"), t("In any order, a model may move, charge or retreat; dash for a second move; and shoot or fight. A charge goes its Movement + D6. Weapons reach 8″ at most. A failed risky roll, such as a dash, ends the activation.")],
    [t("Rolls"),
      t("A roll is two dice, and succeeds on 7 or more. Each +1 DICE adds a die and keeps the best two; each −1 keeps the worst. Cover and long range are −1 each."),
      t("A hit leads to an injury roll, less Armour: 2 to 6 gives a blood marker, 7 or 8 also puts the model Down, and 9 or more takes it Out of Action.")],
    [t("Markers"), t("You may spend an enemy's blood markers to hinder its rolls, or to worsen its injuries. Six, or three if it is Down, buy a Bloodbath, which adds a third die to the total. Blessings do the opposite for your own models.")],
  ],
};
