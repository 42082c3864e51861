// The small controls and words that this section's screens share.

import { remove } from "/static/api.js";
import { h } from "/static/dom.js";
import { button, confirm, field, link, segmented, toggle } from "/static/ui.js";
import { number, t } from "/static/words.js";

export const inches = (length) => `${number(Math.round(2 * length) / 2)}″`;
export const signed = (value) => (value === null ? "–" : value > 0 ? `+${value}` : String(value).replace("-", "−"));
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Who rolls the Horde's dice. `set` takes the keys that change. */
export function diceChoice({ own_dice, own_spawns }, set) {
  const options = [[false, t("The app rolls")], [true, t("We roll our own")]];
  return [
    field(t("The Horde's dice"), segmented(options, own_dice, (own) => set({ own_dice: own }))),
    own_dice && toggle(t("We roll for new tokens too"), own_spawns, (own) => set({ own_spawns: own }), t("Otherwise the app rolls the D3 at each crate, and says what to put there.")),
  ];
}

export function stepper(label, value, least, most, onChange) {
  const step = (name, icon, by) =>
    button(name, () => onChange(value + by), { icon, iconOnly: true, disabled: value + by < least || value + by > most });
  return h("div.horde-stepper", { role: "group", "aria-label": label, "data-repeats": true },
    h("span.grow", label), step(t("One fewer"), "minus", -1), h("b", value), step(t("One more"), "plus", 1));
}

/** What a check of a map or a force has found. */
export function findings({ error, warnings = [] }) {
  if (error) return h("p.notice.bad", capital(error));
  return warnings.length > 0 && h("ul.notice.horde-warnings", warnings.map((warning) => h("li", capital(warning))));
}

/** The bar's tools for one of the group's own maps or forces. */
export function shelfTools(sort, id, name) {
  async function erase() {
    if (!(await confirm(t("Delete “{title}”?", { title: name() }), t("Delete")))) return;
    await remove(`/documents/${id}`);
    location.hash = "#/horde";
  }
  const quiet = { iconOnly: true, kind: "quiet" };
  return [
    link(t("Export"), `/api/horde/library/${sort}/${id}/toml`, { icon: "download", download: true, ...quiet }),
    button(t("Delete"), erase, { icon: "trash", ...quiet }),
  ];
}
