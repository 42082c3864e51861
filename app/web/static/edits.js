// No edit silently replaces or loses another. Edits to different parts are merged, and a clash is put to the user.

import { STALE } from "./api.js";
import { h } from "./dom.js";
import { button, dialog } from "./ui.js";
import { t } from "./words.js";

const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);
const isTable = (value) => value?.constructor === Object;

/** Both sets of changes to `base`. `settle(mine, theirs)` gives the value of a part that both have changed. */
export function merge(base, mine, theirs, settle) {
  if (isSame(mine, base)) return theirs;
  if (isSame(theirs, base) || isSame(theirs, mine)) return mine;
  const all = [base, mine, theirs];
  const part = (key) => merge(base[key], mine[key], theirs[key], settle);
  if (all.every((each) => Array.isArray(each) && each.length === base.length)) return base.map((_, index) => part(index));
  if (!all.every(isTable)) return settle(mine, theirs);
  return Object.fromEntries(Object.keys({ ...mine, ...theirs }).map((key) => [key, part(key)]).filter(([, value]) => value !== undefined));
}

function askToReplace(clashes) {
  const isShort = (value) => ["string", "number"].includes(typeof value) && String(value).length <= 80;
  const told = clashes.filter((pair) => pair.every(isShort)).slice(0, 5);
  return new Promise((resolve) => {
    const element = dialog(t("This was changed on another screen"),
      told.map(([mine, theirs]) => h("p", t("Yours: {mine}. Theirs: {theirs}.", { mine, theirs }))),
      h("div.row.end",
        button(t("Keep theirs"), () => element.close()),
        button(t("Replace it with mine"), () => element.close("mine"), { kind: "danger" })));
    element.addEventListener("close", () => resolve(element.returnValue === "mine"));
  });
}

/**
 * Save `mine`, an edit of the value `base` that was read at `revision`.
 * `send(value, revision)` stores a value, and `load()` resolves to the latest {value, revision}.
 * Resolves to {value, reply}: what now stands, and the reply of `send`, or of `load` if nothing of mine is left.
 */
export async function saveEdit({ base, mine, revision, send, load }) {
  try {
    return { value: mine, reply: await send(mine, revision) };
  } catch (error) {
    if (error.status !== STALE) throw error;
  }
  const latest = await load();
  const clashes = [];
  let merged = merge(base, mine, latest.value, (own, theirs) => clashes.push([own, theirs]) && theirs);
  if (clashes.length && (await askToReplace(clashes))) merged = merge(base, mine, latest.value, (own) => own);
  if (isSame(merged, latest.value)) return { value: merged, reply: latest };
  return saveEdit({ base: latest.value, mine: merged, revision: latest.revision, send, load });
}

/**
 * A field for a number, typed with a point or a comma. A bad one is marked and never reaches `onChange`, so it
 * cannot hold up other edits. With `blank`, an empty field is allowed, and gives null.
 */
export function numberInput(value, onChange, { min = -Infinity, max = Infinity, whole = false, blank = false, ...attributes } = {}) {
  function onchange() {
    const text = input.value.trim().replace(",", ".").replace("−", "-");
    const typed = /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
    const isGood = text === "" ? blank : typed >= min && typed <= max && (!whole || Number.isInteger(typed));
    const wanted = whole ? t("Give a whole number from {min} to {max}.", { min, max }) : t("Give a number from {min} to {max}.", { min, max });
    input.setCustomValidity(isGood ? "" : wanted.replace(/Infinity/g, "∞"));
    input.title = input.validationMessage;
    input.setAttribute("aria-invalid", !isGood);
    if (isGood) onChange(text === "" ? null : typed);
  }
  const inputmode = min < 0 ? "text" : whole ? "numeric" : "decimal"; // phones' number pads have no minus
  const input = h("input", { type: "text", inputmode, autocomplete: "off", value: value ?? "", onchange, ...attributes });
  return input;
}
