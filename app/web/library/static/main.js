// The library: "#/library" lists all that the user has brought, and "track/ID" draws a track ("track" a new one).

import { get, post, remove, upload } from "/static/api.js";
import { Board } from "/static/board.js";
import { fill, h } from "/static/dom.js";
import { attempt, button, confirm, dialog, fileButton, link, showCompiling, toast } from "/static/ui.js";
import { number, t, when } from "/static/words.js";
import { GAMES } from "/solo/games.js";
import { editTrack } from "./track.js";

const QUIET = { iconOnly: true, kind: "quiet" };
const USUAL_MAP = [36, 36];

/** Each game's shelves. `setting` is the lobby's for a table; `editor` is the screen that draws or edits an entry. */
function shelvesOf(game) {
  const horde = (sort, label) => ({ kind: `horde-${sort}`, label, route: `/horde/library/${sort}/import`, editor: `#/horde/${sort}` });
  return {
    chariot: [{ kind: "track", label: t("Tracks"), editor: "#/library/track", draw: () => (location.hash = "#/library/track") }],
    cqb: [{ ...horde("map", t("Maps")), draw: drawMap }, horde("band", t("Bands")), horde("horde", t("Hordes"))],
    "passe-a-dix": [{ kind: "passe-map", label: t("Maps"), setting: "map" }, { kind: "passe-list", label: t("Lists") }],
    squad: [{ kind: "squad-mission", label: t("Missions"), setting: "mission" }, { kind: "squad-army", label: t("Armies") }],
  }[game] ?? [];
}

async function drawMap() {
  location.hash = `#/horde/map/${(await post("/horde/library/map", { size: USUAL_MAP })).id}`;
}

export default function show(view, [screen, id]) {
  return screen === "track" ? editTrack(view, id && encodeURIComponent(id)) : list(view);
}

async function list(view) {
  view.bar(t("Your library"));
  const [entries, ruled] = await Promise.all([get("/library/entries", view.signal), get("/library/house-rules", view.signal)]);

  function row(entry, shelf) {
    async function erase() {
      if (!(await confirm(t("Delete “{title}”?", { title: entry.title }), t("Delete")))) return;
      await remove(`/documents/${entry.id}`);
      await list(view);
    }
    const label = [h("b", entry.title), h("small.muted", when(entry.updated))];
    return h("li",
      shelf.editor
        ? h("a.grow", { href: `${shelf.editor}/${entry.id}` }, label)
        : h("button.grow.library-entry", { type: "button", onclick: () => attempt(() => see(entry, shelf, view.signal)) }, label),
      link(t("Export"), `/api/library/entries/${entry.id}/file`, { icon: "download", download: true, ...QUIET }),
      button(t("Delete"), erase, { icon: "trash", ...QUIET }));
  }

  function shelfOf(game, shelf) {
    async function bring(file) {
      const { warnings = [] } = await upload(shelf.route ?? `/library/shelves/${shelf.kind}`, file, { game });
      if (warnings.length) toast(warnings.join("\n"));
      await list(view);
    }
    const own = entries.filter((entry) => entry.game === game && entry.kind === shelf.kind);
    return h("div.library-shelf", { role: "group", "aria-label": shelf.label },
      h("div.row", h("span.label.grow", shelf.label),
        shelf.draw && button(t("Draw"), shelf.draw, { icon: "edit", kind: "small" }),
        fileButton(t("Import"), null, bring, { kind: "small" })),
      own.length > 0 && h("ul.list", own.map((entry) => row(entry, shelf))));
  }

  function card([game, { title }]) {
    const shelves = [
      ...shelvesOf(game),
      ...(ruled.includes(game) ? [{ kind: "house-rules", label: t("House rules"), route: `/library/house-rules/${game}` }] : []),
      { kind: "bot", label: t("Bots"), route: "/library/bots" },
    ];
    return h("section.card.stack", { "aria-label": title() }, h("h2", title()), shelves.map((shelf) => shelfOf(game, shelf)));
  }

  view.show(h("div.page.stack",
    h("p.muted", t("What you bring here is offered when you set up a game, alone or at a real table.")),
    h("div.cards.library-games", Object.entries(GAMES).map(card))));
}

async function see({ id, game, title }, { setting }, signal) {
  const { text, side, steps, minutes } = await get(`/library/entries/${id}`, signal);
  const picture = h("div.library-picture");
  const sideNote = { horde: t("It plays the Horde."), warband: t("It plays the bands.") }[side];
  dialog(title,
    setting && picture,
    link(t("Set up a game with it"), `#/solo/new/${game}/${id}`, { icon: "play", kind: "primary" }),
    text
      ? h("pre.library-text", { translate: "no" }, text)
      : h("p", t("Trained for {minutes} min, on {steps} decisions.", { minutes: number(minutes), steps: number(steps) }), " ", sideNote));
  if (!setting) return;
  await showCompiling(picture, await post(`/solo/rules/${game}`), signal);
  const board = new Board();
  board.show(await post("/solo/tables", { game, settings: { [setting]: id } }, signal));
  fill(picture, board.element);
}
