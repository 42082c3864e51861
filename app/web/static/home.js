// The front page: the sections, the user's record, and everything that was saved.

import { recordCard } from "/solo/record.js";
import { finish, get, post, remove } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button, confirm, dialog, exportLink, fileButton, importButton, link, toast } from "./ui.js";
import { plural, t, when } from "./words.js";

const ICONS = { solo: "swords", horde: "skull", captain: "grid", library: "book" };

export default async function show(view) {
  const saved = await get("/documents", view.signal);
  const [record, damage] = await Promise.all([get("/solo/record", view.signal), get("/damage", view.signal)]);
  const refresh = () => show(view);
  view.show(
    h("div.page.stack",
      damage.map((note) => damageNotice(note, refresh)),
      h("div.hero", h("h2", t("An opponent is always ready.")), h("p.muted", t("Five tabletop wargames, and bots worth playing."))),
      h("nav.cards.doors",
        door("solo", t("Play solo"), t("Race, raid or skirmish against the bots, alone or with friends on one screen.")),
        door("horde", t("The Horde at a real table"), t("You move the miniatures. The phone runs the Horde.")),
        door("captain", t("The captain's desk"), t("Bring your matchup sheet, and draft with advice at every step.")),
        door("library", t("Your library"), t("Your own tracks, maps, forces, house rules and bots.")),
      ),
      record.length > 0 && [h("h2", t("Your record")), h("div.cards", record.map(recordCard))],
      h("div.row.between", h("h2", t("Carry on")), importButton(undefined, { kind: "quiet small" })),
      saved.length
        ? h("ul.list", saved.map((entry) => savedRow(entry, refresh)))
        : h("p.empty", t("Every game is saved here as you play.")),
      h("div.row.end",
        link(t("Export everything"), "/api/backup", { icon: "download", download: true, kind: "quiet small" }),
        fileButton(t("Import everything"), ".zip", (file) => importAll(file).then(refresh), { kind: "quiet small" })),
    ),
  );
}

async function importAll(file) {
  toast(t("Importing…"));
  const { added, known, refused } = await finish(await post("/backup", file));
  dialog(t("Import everything"),
    h("p", t("Added: {added}. Already here: {known}. Nothing was replaced.", { added, known })),
    refused.map((reason) => h("p.notice.bad", reason)));
}

function damageNotice({ id, file, lost, shortened }, refresh) {
  const [named, unnamed] = [lost.filter(Boolean), lost.filter((title) => !title).length];
  return h("div.notice.stack.damage", { role: "alert" },
    h("b.bad", t("The file of saved games was damaged. All that could be read is here.")),
    named.length > 0 && h("p", t("Lost: {titles}.", { titles: named.join(", ") })),
    unnamed > 0 && h("p", plural(unnamed, "{n} entry was lost with its name.", "{n} entries were lost with their names.")),
    shortened.length > 0 && h("p", t("Taken back to an earlier move: {titles}.", { titles: shortened.join(", ") })),
    h("small.muted", t("The damaged file is kept as {file}.", { file })),
    button(t("Close"), () => remove(`/documents/${id}`).then(refresh), { kind: "small" }));
}

function door(section, title, text) {
  return h("a.card.door", { href: `#/${section}`, class: section }, icon(ICONS[section]), h("h3", title), h("p.muted", text));
}

function savedRow({ id, title, updated, page, state, over }, refresh) {
  async function erase() {
    if (!(await confirm(t("Delete “{title}”?", { title }), t("Delete")))) return;
    await remove(`/documents/${id}`);
    await refresh();
  }
  return h("li",
    icon(over ? "flag" : ICONS[page.split("/")[1]]),
    h("a.grow", { href: page }, h("b", title), state && h("small.state", state), h("small.muted", when(updated))),
    exportLink(id, { iconOnly: true, kind: "quiet" }),
    button(t("Delete"), erase, { icon: "trash", iconOnly: true, kind: "quiet" }),
  );
}
