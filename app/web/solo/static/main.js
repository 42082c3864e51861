// Solo play: "#/solo" lists the games, then come "new/GAME", "game/ID", "replay/ID" and "training/ID".

import { chooseGame, setUp } from "./lobby.js";
import { play } from "./play.js";
import { replay } from "./replay.js";
import { training } from "./training.js";

export default function show(view, [screen, key = "", choice]) {
  const screens = new Map([["new", setUp], ["game", play], ["replay", replay], ["training", training]]);
  return (screens.get(screen) ?? chooseGame)(view, encodeURIComponent(key), choice);
}
