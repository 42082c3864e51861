// Solo play: "#/solo" lists the games, then come "new/GAME", "game/ID" and "replay/ID".

import { chooseGame, setUp } from "./lobby.js";
import { play } from "./play.js";
import { replay } from "./replay.js";

export default function show(view, [screen, key = ""]) {
  const screens = new Map([["new", setUp], ["game", play], ["replay", replay]]);
  return (screens.get(screen) ?? chooseGame)(view, encodeURIComponent(key));
}
