// What the page knows of each game. A module gives `title`, `blurb`, `art` and `rules`, and may replace the rest.

import { h, svg } from "/static/dom.js";
import { drawShape } from "/static/shapes.js";
import { button, dialog } from "/static/ui.js";
import { t } from "/static/words.js";
import cqb from "./games/cqb.js";
import draft from "./games/draft.js";
import passe from "./games/passe.js";
import race from "./games/race.js";
import squad from "./games/squad.js";

const USUAL = {
  closeUp: 22, // the pixels to an inch that the camera closes in to
  boardClass: "solo-table",
  /** The piece that a drag from this spot draws a path for, or null to pan. */
  dragged: (prompt, spot) => (prompt.actors.includes(spot.actor) ? spot.actor : null),
  /** Whether a tap on a piece means the spot under it. */
  tapsThrough: () => false,
  /** Controls that adjust an order, and pass the new one to `change`. */
  tuners: () => null,
};

const modules = { chariot: race, cqb, "passe-a-dix": passe, squad, pairing: draft };

export const GAMES = Object.fromEntries(Object.entries(modules).map(([name, own]) => [name, { ...USUAL, ...own }]));

export function picture({ art }) {
  const frame = { viewBox: "0 0 30 11", preserveAspectRatio: "xMidYMid slice", "aria-hidden": "true" };
  return svg("svg.solo-art", frame, art().map((shape) => drawShape(shape)));
}

export function rulesButton(game, options = {}) {
  const section = ([heading, ...texts]) => h("section.solo-rule", h("h3", heading), texts.map((text) => h("p", text)));
  return button(t("Rules"), () => dialog(game.title(), game.rules().map(section)), { icon: "book", ...options });
}
