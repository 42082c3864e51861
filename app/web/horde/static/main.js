// The Horde at a real table: which screen each address shows.

import { allSaved } from "./autosave.js";
import { playEvening } from "./evening.js";
import { editForce } from "./force-editor.js";
import { editMap, redrawMap } from "./map-editor.js";
import { setUp } from "./setup.js";

export default async function show(view, [screen, id, part]) {
  await allSaved();
  if (screen === "evening") return part === "map" ? redrawMap(view, id) : playEvening(view, id);
  if (screen === "map") return editMap(view, id);
  if (screen === "band" || screen === "horde") return editForce(view, screen, id);
  return setUp(view);
}
