// "#/captain" is the front page, "/ID" an event, and "/ID/NUMBER/TAB" one of its matches.

import { get } from "/static/api.js";
import { showLobby } from "./lobby.js";
import { showCrib, showMatch } from "./match.js";
import { showOverview } from "./overview.js";

export default async function show(view, [id, number, tab]) {
  if (!id) return showLobby(view);
  if (number) return tab === "crib" ? showCrib(view, id, number) : showMatch(view, id, number, tab);
  const { matches } = await get(`/captain/events/${id}`, view.signal);
  if (matches.length > 1) return showOverview(view, id);
  location.replace(`#/captain/${id}/0/${matches[0].has_begun ? "draft" : "sheet"}`);
}
