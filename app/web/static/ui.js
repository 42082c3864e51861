// The controls that every section uses. style.css has their looks.

import { ApiError, finish, post } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { shieldLastTap } from "./taps.js";
import { percent, t } from "./words.js";

const TOAST_MS = 4500;
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function toast(message, tone = "") {
  const toasts = document.getElementById("toasts");
  const note = h("p.toast", { class: tone }, message);
  fill(toasts, note);
  toasts.hidePopover?.(); // showing it again lifts it over any open dialog
  toasts.showPopover?.();
  setTimeout(() => note.remove(), TOAST_MS + 30 * message.length);
}

/** Run an action, and tell the player if the server refuses it. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (error instanceof ApiError) toast(error.message, "bad");
    else if (error.name !== "AbortError") throw error;
  }
}

/**
 * A button that is disabled while its action runs. `kind` holds classes: primary, quiet, danger, small, wide.
 * With `iconOnly`, the label is left to tooltips and screen readers. Other options become attributes.
 */
export function button(label, action, { kind = "", icon: name, iconOnly = false, ...attributes } = {}) {
  async function onclick() {
    element.disabled = true;
    await attempt(action).finally(() => (element.disabled = false));
  }
  const named = iconOnly && { "aria-label": label, title: label };
  const classes = iconOnly ? `${kind} square` : kind;
  const contents = [name && icon(name), !iconOnly && label];
  const element = h("button.button", { type: "button", class: classes, onclick, ...named, ...attributes }, contents);
  return element;
}

export function link(label, href, { kind = "", icon: name, iconOnly = false, ...attributes } = {}) {
  const named = iconOnly && { "aria-label": label, title: label, class: `${kind} square` };
  return h("a.button", { href, class: kind, ...named, ...attributes }, name && icon(name), !iconOnly && label);
}

/** A button that asks for a file and passes it to `action`. */
export function fileButton(label, accept, action, options = {}) {
  const onchange = () => attempt(() => action(input.files[0])).finally(() => (input.value = ""));
  const input = h("input", { type: "file", accept, hidden: true, onchange });
  return h("span.file", button(label, () => input.click(), { icon: "upload", ...options }), input);
}

export function exportLink(id, options = {}) {
  return link(t("Export"), `/api/documents/${id}/export`, { icon: "download", download: true, ...options });
}

/** Imports an exported file, then opens it unless `then` is given. */
export function importButton(then = (saved) => (location.hash = saved.page ?? "#/"), options = {}) {
  return fileButton(t("Import a saved file"), ".json", async (file) => then(await post("/documents", file)), options);
}

export function field(label, control, help) {
  const tag = control.matches("input, select, textarea") ? "label.field" : "div.field";
  return h(tag, h("span.label", label), control, help && h("small.muted", help));
}

/** `options` are [value, label] pairs. */
export function select(options, value, onChange, attributes = {}) {
  const onchange = (event) => onChange(options[event.target.selectedIndex][0]);
  const items = options.map(([own, label]) => h("option", { selected: own === value }, label));
  return h("select", { onchange, ...attributes }, items);
}

/** The same as `select`, with every option in sight. */
export function segmented(options, value, onChange) {
  const items = options.map(([own, label]) => {
    function onclick(event) {
      for (const item of items) item.setAttribute("aria-pressed", item === event.currentTarget);
      attempt(() => onChange(own));
    }
    return h("button", { type: "button", "aria-pressed": String(own === value), onclick }, label);
  });
  return h("div.segmented", { role: "group" }, items);
}

export function toggle(label, checked, onChange, help) {
  const box = h("input", { type: "checkbox", checked, onchange: () => attempt(() => onChange(box.checked)) });
  return h("label.toggle", box, h("span", label, help && h("small.muted", help)));
}

/** A sheet on a phone, a window on a laptop. Returns the element, which has `close()`. */
export function dialog(title, ...contents) {
  const close = button(t("Close"), () => element.close(), { icon: "close", iconOnly: true, kind: "quiet" });
  const events = { onclose: () => element.remove(), onclick: (event) => event.target === element && element.close() };
  const element = h("dialog", events, h("header", h("h2", title), close), h("div.stack", contents));
  document.body.append(element);
  element.showModal();
  shieldLastTap();
  return element;
}

export function confirm(question, yes) {
  return new Promise((resolve) => {
    const no = button(t("Cancel"), () => element.close());
    const element = dialog(question, h("div.row.end", no, button(yes, () => element.close("yes"), { kind: "danger" })));
    element.addEventListener("close", () => resolve(element.returnValue === "yes"));
  });
}

/** `own` has the names of the user's bots. */
export function levelName(level, own = {}) {
  return own[level] ?? { rulebook: t("Rulebook"), easy: t("Easy"), normal: t("Normal"), hard: t("Hard"), champion: t("Champion") }[level];
}

export function die(face, sides = 6) {
  const label = { role: "img", "aria-label": `D${sides}: ${face}` };
  if (sides !== 6) return h("span.die.numbered", label, face);
  return h("span.die", label, Array.from({ length: 9 }, (_, cell) => h(PIPS[face].includes(cell) ? "i.pip" : "i")));
}

/** A bar filled to a share. */
export function meter(share, colour) {
  return h("span.meter", h("i", { style: { width: `${100 * share}%`, ...(colour && { background: colour }) } }));
}

/** Show a job's progress in `element`, and return its result. */
export function showProgress(element, job, title, note, signal) {
  function show(share) {
    const bar = h("div", { role: "progressbar", "aria-valuenow": Math.round(100 * share) }, meter(share));
    fill(element, h("div.progress.stack", h("h2", title), bar, h("b", percent(share)), note && h("p.muted", note)));
  }
  return finish(job, show, signal);
}

/** Show a job that compiles a game. */
export function showCompiling(element, job, signal) {
  const note = t("The rules are compiled for this computer. Only the first time takes a minute or two.");
  return showProgress(element, job, t("Setting up the table…"), note, signal);
}

/** The rows of a scene's panel. */
export function panel(rows) {
  const gauge = (colour) => ([name, left, full]) =>
    full > 0 && h("span.gauge", h("small", `${name} ${left}/${full}`), meter(Math.min(left / full, 1), colour));
  const entry = ({ colour, title, text, gauges }) =>
    h("li", { style: { "--colour": colour } }, h("b", title), text && h("small.muted", text),
      gauges.length > 0 && h("div.gauges", gauges.map(gauge(colour))));
  return h("ul.panel", rows.map(entry));
}

/** An entry of the log: {text, dice: [[face, sides]], colour}. */
export function logLine({ text, dice = [], colour }) {
  const style = colour ? { "--colour": colour } : {};
  return h("li.line", { style }, h("span", text), dice.length > 0 && h("span.dice", dice.map((roll) => die(...roll))));
}
