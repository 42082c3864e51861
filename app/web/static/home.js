// The front page: the three sections, and everything that was saved.

import { get, remove } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button, confirm, exportLink, importButton } from "./ui.js";
import { t, when } from "./words.js";

const ICONS = { solo: "swords", horde: "skull", captain: "grid" };

export default async function show(view) {
  const saved = await get("/documents", view.signal);
  view.show(
    h("div.page.stack",
      h("div.hero", h("h2", t("An opponent is always ready.")), h("p.muted", t("Five tabletop wargames, and bots worth playing."))),
      h("nav.cards",
        door("solo", t("Play solo"), t("Race, raid or skirmish against the bots, alone or with friends on one screen.")),
        door("horde", t("The Horde at a real table"), t("You move the miniatures. The phone runs the Horde.")),
        door("captain", t("The captain's desk"), t("Bring your matchup sheet, and draft with advice at every step.")),
      ),
      h("div.row.between", h("h2", t("Carry on")), importButton(undefined, { kind: "quiet small" })),
      saved.length
        ? h("ul.list", saved.map((entry) => savedRow(entry, () => show(view))))
        : h("p.empty", t("Every game is saved here as you play.")),
    ),
  );
}

function door(section, title, text) {
  return h("a.card.door", { href: `#/${section}`, class: section }, icon(ICONS[section]), h("h3", title), h("p.muted", text));
}

function savedRow({ id, title, updated, page }, refresh) {
  async function erase() {
    if (!(await confirm(t("Delete “{title}”?", { title }), t("Delete")))) return;
    await remove(`/documents/${id}`);
    await refresh();
  }
  return h("li",
    icon(ICONS[page.split("/")[1]]),
    h("a.grow", { href: page }, h("b", title), h("small.muted", when(updated))),
    exportLink(id, { iconOnly: true, kind: "quiet" }),
    button(t("Delete"), erase, { icon: "trash", iconOnly: true, kind: "quiet" }),
  );
}
