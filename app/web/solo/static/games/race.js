// The chariot race.

import { h } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { number, t } from "/static/words.js";
import { arrow, BLUE, box, cloth, GREEN, INK, RED } from "../art.js";

const ROUTE = 6;
const SHARPEST = 45;
const GRAB_INCHES = 3.5;

const isRouting = (prompt) => prompt.guides.length > 0;

function chariot(x, y, colour) {
  const horse = (side) => ({ points: [[x + 1.9, y + side], [x + 3.3, y + side]], colour: "#5c3a1e", width: 0.55 });
  const wheel = (side) => ({ points: [[x + 0.1, y + side], [x + 1.1, y + side]], colour: INK, width: 0.25 });
  return [horse(-0.4), horse(0.4), wheel(-0.9), wheel(0.9), box(x, y - 0.7, 1.5, 1.4, colour, INK)];
}

function tuner([inches, degrees], index, turn) {
  const words = (value) => (value < 0 ? t("{n}° left", { n: -value }) : t("{n}° right", { n: value }));
  const shown = h("small", words(Math.round(degrees)));
  const oninput = (event) => (shown.textContent = words(event.target.valueAsNumber));
  const onchange = (event) => turn(event.target.valueAsNumber);
  return h("label.solo-tuner", h("small.muted", inches ? t("after {n}″", { n: number(inches) }) : t("at once")),
    h("input", { type: "range", name: `pivot-${index}`, min: -SHARPEST, max: SHARPEST, value: degrees, oninput, onchange }), shown);
}

export default {
  closeUp: 15,
  title: () => t("Chariot race"),
  blurb: () => t("Scythes, whips and tight bends. First over the line wins, in whatever state."),
  art: () => [
    cloth("#6f9a55"),
    ...[["#6b5d4d", 8], ["#e6d2a2", 7.2]].map(([colour, width]) => ({ points: [[-2, 5], [17, 5], [22, 5.6], [26, 7.4], [32, 13]], colour, width })),
    ...chariot(2, 3.2, BLUE), ...chariot(6, 7, GREEN), ...chariot(11, 4.2, RED),
    arrow(RED, [15, 4.2], [20, 4.2], [25, 6.6]),
  ],

  dragged(prompt, { x, y }, board) {
    const own = isRouting(prompt) && board.piece(prompt.actor);
    return own && distance([x, y], [own.x, own.y]) < GRAB_INCHES ? prompt.actor : null;
  },

  tapsThrough: isRouting,

  tuners(order, change) {
    const turned = (index, degrees) => order.points.map((pivot, at) => (at === index ? [pivot[0], degrees] : pivot));
    return order.kind === ROUTE && [
      order.amount !== 0 && tuner([0, order.amount], "free", (amount) => change({ ...order, amount })),
      order.points.map((pivot, index) => tuner(pivot, index, (degrees) => change({ ...order, points: turned(index, degrees) }))),
    ];
  },

  rules: () => [
    [t("The aim"), t("Be first over the finish line. If time runs out, whoever has gone furthest wins. Before the start, each player secretly spends build points, usually 3, on upgrades.")],
    [t("Initiative"), t("Each turn, secretly pick plus or minus, and score 2D6 plus or minus your Initiative. From the highest score down, each chariot moves and then attacks.")],
    [t("Pace and route"),
      t("Hold steady for your Speed, pull the reins for Speed − D6, or whip for Speed + D6. You must cover the whole distance."),
      t("A route is straight lines and pivots of up to 45°, each after at least 3″ straight. A move of up to 9″ has three pivots, of up to 12″ two, and a longer one only one."),
      t("Routes are announced by eye, so each pivot falls a little early or late, for you as for the bots. Choose exact measures to practise without that.")],
    [t("Collisions"),
      t("Meet the edge and you stop: your chariot and your team each take D3 hits, and you restart from the centre line."),
      t("Ram a rival and you stop, dealing it D3 hits, or one more on a move of 13″ or longer. A chariot rammed from behind is thrown D6″ forward."),
      t("Once a move, you may sweep a rival that you pass within 2″: your scythes deal D3 hits and your guard attacks its crew, whose guard may answer.")],
    [t("Attacks"), t("After moving, your guard shoots one die for each Attack, or strikes once within 1″. A die hits if it reaches Shoot or Melee, and a hit wounds if another reaches the part's Defence. With a cannon you name a distance: the ball lands D6″ further, and bounces D6″ more.")],
    [t("Wrecks"), t("With no crew, no mounts or no structure, a chariot is set beside the track. Each turn there it either repairs one wound or, once it can roll, rejoins. One that drives the wrong way is removed.")],
  ],
};
