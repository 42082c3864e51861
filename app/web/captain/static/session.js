// Keeping a screen in step with its stored event, and sending it changes one at a time.

import { ApiError, STALE, follow, get, post } from "/static/api.js";
import { attempt, button, dialog, field, toast } from "/static/ui.js";
import { h } from "/static/dom.js";
import { saveEdit } from "/static/edits.js";
import { t } from "/static/words.js";

/** `draw` is given what `path` answers, now and after every change made here or on another phone. */
export function session(view, id, path, draw) {
  let shown = null;
  let changing = null;

  async function refresh() {
    const data = await get(`/captain/events/${id}${path}`, view.signal);
    const isSame = JSON.stringify(data) === JSON.stringify(shown); // a click is lost if its button is drawn again
    if (!isSame && data.revision >= (shown?.revision ?? 0)) draw((shown = data));
  }

  /** Taps are shut out until the change is on the screen, so each is made on what the captain sees. */
  async function change(route, body = {}) {
    if (changing) return false;
    view.element.classList.add("captain-busy");
    try {
      return await (changing = send(route, { ...body, revision: shown.revision }));
    } finally {
      changing = null;
      view.element.classList.remove("captain-busy");
    }
  }

  async function send(route, body) {
    try {
      await post(`/captain/events/${id}${route}`, body);
      await refresh();
      return true;
    } catch (error) {
      if (error instanceof ApiError) toast(error.message, "bad");
      else if (error.name !== "AbortError") throw error;
      if (error.status === STALE) await attempt(refresh);
      return false;
    }
  }

  /** For a dialog that is opening: a way to save its edit of what `read` gives, which another phone may change meanwhile. */
  function editor(route, read) {
    const [base, { revision }] = [read(shown), shown];
    const load = async () => (await refresh(), { value: read(shown), revision: shown.revision });
    return (mine, body) => attempt(async () => {
      await saveEdit({ base, mine, revision, load, send: (_, at) => post(`/captain/events/${id}${route}`, { ...body, revision: at }) });
      await refresh();
      return true;
    });
  }

  async function catchUp(revision) {
    await changing;
    if (revision === undefined || revision > shown.revision) await refresh();
  }

  async function start() {
    await refresh();
    follow(id, () => shown.revision, catchUp, view.signal);
  }

  return { start, refresh, change, editor };
}

/** A dialog whose form closes once `save` answers true. */
export function formDialog(title, save, ...controls) {
  async function onsubmit(event) {
    event.preventDefault();
    if (await save()) element.close();
  }
  const buttons = h("div.row.end", button(t("Cancel"), () => element.close()), h("button.button.primary", { type: "submit" }, t("Save")));
  const element = dialog(title, h("form.stack", { onsubmit }, controls, buttons));
  const first = element.querySelector("input");
  first.focus();
  first.select();
  return element;
}

/** `save` comes from a session's `editor`. The name is sent under `key`, beside `extras`. */
export function askForName(save, name, key, extras = {}) {
  const input = h("input", { value: name, required: true, maxlength: 80 });
  formDialog(t("Rename"), () => save(input.value, { ...extras, [key]: input.value }), field(t("Name"), input));
}
