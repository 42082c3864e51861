// The form of a game's house rules, with the sets of them that the library keeps.

import { get, post } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { numberInput } from "/static/edits.js";
import { button, dialog, field, select, toggle } from "/static/ui.js";
import { plural, t } from "/static/words.js";

/**
 * Resolves to the form, or to null for a game that has none. `onChange` gets the rules that differ from the usual.
 * `first` is the id of a set to begin with, and `hidden` has the keys that the screen offers elsewhere.
 */
export async function houseRules(game, chosen, onChange, { first, hidden = [], signal } = {}) {
  const { fields, sets } = await get(`/library/house-rules/${game}`, signal);
  if (!fields.length) return null;
  const [summary, body, shelf] = [h("summary"), h("div.library-rules"), h("div.row")];
  const unusual = (rules) => Object.fromEntries(fields.filter(({ key, usual }) => (rules[key] ?? usual) !== usual).map(({ key }) => [key, rules[key]]));

  function change(rules) {
    chosen = unusual(rules);
    drawShelf();
    return onChange(chosen);
  }

  function control({ key, label, usual, type, minimum, maximum }) {
    const set = (value) => change({ ...chosen, [key]: value });
    if (type === "boolean") return toggle(label, chosen[key] ?? usual, set);
    const limits = { min: minimum ?? 0, max: maximum ?? Infinity, whole: type === "integer", blank: true, placeholder: usual };
    return h("label.library-rule", h("span", label, maximum !== null && h("small.muted", ` ${minimum ?? 0}–${maximum}`)), numberInput(chosen[key] ?? usual, set, limits));
  }

  const drawControls = () => fill(body, fields.filter(({ key }) => !hidden.includes(key)).map(control));

  function use(id) {
    change(sets.find((set) => set.id === id)?.file ?? {});
    drawControls();
  }

  function askToKeep() {
    const name = h("input", { value: t("Our house rules"), maxlength: 80 });
    async function keep() {
      const set = { name: name.value, file: chosen };
      sets.unshift({ ...set, ...(await post("/library/house-rules", { game, ...set })) });
      sheet.close();
      drawShelf();
    }
    const sheet = dialog(t("Keep in the library"), field(t("Name"), name), button(t("Keep"), keep, { kind: "primary" }));
  }

  function drawShelf() {
    const count = Object.keys(chosen).length;
    const known = count ? sets.find(({ file }) => JSON.stringify(unusual(file)) === JSON.stringify(unusual(chosen)))?.id : "";
    const options = [["", t("As written")], ...sets.map(({ id, name }) => [id, name]), ...(known === undefined ? [[undefined, t("Changed here")]] : [])];
    fill(summary, t("House rules"), count > 0 && h("span.chip", plural(count, "{n} change", "{n} changes")));
    fill(shelf, select(options, known, use, { class: "grow", "aria-label": t("House rules") }),
      known === undefined && button(t("Keep"), askToKeep, { kind: "small" }));
  }

  if (sets.some(({ id }) => id === first)) use(first);
  else drawControls();
  drawShelf();
  const form = h("details.library-house", summary, h("div.stack", shelf, body));
  /** Whether every number is good. If not, the first bad one is shown. */
  form.reportValidity = () => {
    const bad = form.querySelector("input:invalid");
    form.open ||= Boolean(bad);
    return !bad || bad.reportValidity();
  };
  /** For rules that the screen has changed by other means. */
  form.show = (rules) => {
    if (JSON.stringify(unusual(rules)) === JSON.stringify(chosen)) return;
    chosen = unusual(rules);
    drawControls();
    drawShelf();
  };
  return form;
}
