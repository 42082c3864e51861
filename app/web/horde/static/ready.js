// The rules are compiled in the background while the group sets up, and waited for only where they are needed.

import { finish, post } from "/static/api.js";
import { showCompiling } from "/static/ui.js";

export async function whenReady(onProgress, signal) {
  return finish(await post("/horde/ready", {}, signal), onProgress, signal);
}

export async function showUntilReady(element, signal) {
  return showCompiling(element, await post("/horde/ready", {}, signal), signal);
}
