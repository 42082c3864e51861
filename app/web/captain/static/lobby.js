// The desk's front page: bring a sheet, or open one that was brought before.

import { get } from "/static/api.js";
import { h } from "/static/dom.js";
import { icon } from "/static/icons.js";
import { attempt, button, field, fileButton, select, toast } from "/static/ui.js";
import { t, when } from "/static/words.js";
import { encoded, importSheet } from "./importing.js";
import { procedureName } from "./terms.js";

const FILES = ".csv,.tsv,.txt,.json,.xlsx,.xlsm,.xls,.ods";
const PROCEDURES = ["wtc", "crossed", "maps", "inter-region", "warmachine"];
const TEAM_SIZES = [3, 4, 5, 6, 7, 8, 9, 10];

const textFile = (name, text) => new File([text], `${name}.txt`);

function blankSheet(players) {
  const numbers = Array.from({ length: players }, (_, at) => at + 1);
  const lines = [["", ...numbers.map((n) => t("Opponent {n}", { n }))], ...numbers.map((n) => [t("Player {n}", { n }), ...numbers.map(() => 10)])];
  return lines.map((line) => line.join("\t")).join("\n");
}

export async function showLobby(view) {
  view.bar(t("The captain's desk"));
  const saved = await get("/documents?kind=captain", view.signal);
  const pasted = h("textarea.captain-paste", { rows: 4, wrap: "off", spellcheck: "false", placeholder: t("Copy the grid in your spreadsheet, names and all, and paste it here.") });
  const second = h("input", { type: "file", accept: FILES });
  const transposed = h("input", { type: "checkbox" });
  const league = h("input", { type: "file", accept: ".toml" });
  let [role, players, procedure] = ["worst", 8, null];

  const read = async (file, event = false) =>
    importSheet(file, {
      event, second: event ? null : second.files[0], second_role: role, options: { transpose: transposed.checked },
      procedure: league.files.length ? await encoded(league.files[0]) : procedure,
    });
  const readPasted = () => (pasted.value.trim() ? read(textFile(t("Pasted sheet"), pasted.value)) : toast(t("Paste a sheet first.")));
  const example = async () => importSheet(textFile(t("Example"), await (await fetch("/captain/example.csv")).text()));
  const blank = () => importSheet(textFile(t("New sheet"), blankSheet(players)), { options: { scale: "0-20" } });

  function ondrop(event) {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    attempt(() => read(file));
  }

  const card = (name, title, text, ...controls) => h("section.card.stack", h("div.row", icon(name), h("h3", title)), h("p.muted", text), controls);
  view.show(h("div.page.stack.captain-lobby", { ondrop, ondragover: (event) => event.preventDefault() },
    h("div.hero", h("h2", t("The best draft that your sheet allows.")), h("p.muted", t("Bring the estimates that your team already has. The rest is worked out exactly."))),
    h("div.columns",
      card("grid", t("One opposing team"), t("Excel, ODS or CSV, in scores, symbols or grades. Anything unclear is asked."),
        fileButton(t("Upload a sheet"), FILES, read, { kind: "primary" }),
        field(t("Or paste it"), pasted),
        button(t("Read what I pasted"), readPasted),
        h("details", h("summary", t("More options")), h("div.stack",
          h("label.row.captain-tick", transposed, t("Our players are the columns")),
          field(t("Procedure"), select([[null, t("As the sheet suggests")], ...PROCEDURES.map((name) => [name, procedureName(name)])], null, (value) => (procedure = value))),
          field(t("Or your league's procedure file"), league),
          field(t("A second file"), second),
          field(t("It holds"), select([["worst", t("Our scores on the worst table")], ["importance", t("How much the table matters")]], role, (value) => (role = value))))),
      ),
      h("div.stack",
        card("flag", t("A whole event"), t("One workbook, with a tab for each opposing team. Every draft is solved beforehand."),
          fileButton(t("Upload a workbook"), FILES, (file) => read(file, true))),
        card("edit", t("No sheet yet?"), t("Look around with an example, or fill one in here."),
          h("div.row",
            button(t("Try an example"), example), button(t("Start blank"), blank),
            select(TEAM_SIZES.map((n) => [n, t("{n} a side", { n })]), players, (value) => (players = value), { "aria-label": t("Team size") }))),
      ),
    ),
    saved.length > 0 && [
      h("h2", t("Carry on")),
      h("ul.list", saved.map(({ title, updated, page }) => h("li", icon("grid"), h("a.grow", { href: page }, h("b", title), h("small.muted", when(updated)))))),
    ],
  ));
}
