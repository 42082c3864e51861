// An event: our chances against each opposing team, solved one after the other.

import { finish, get, post } from "/static/api.js";
import { h } from "/static/dom.js";
import { attempt, button, exportLink, meter } from "/static/ui.js";
import { percent, t } from "/static/words.js";
import { refill } from "./draft.js";
import { askForName, session } from "./session.js";
import { settings, undoNotice } from "./settings.js";
import { aboutChance, rulesText, valueText } from "./terms.js";

export async function showOverview(view, id) {
  const body = h("div.page.captain-page");
  const failures = new Map();
  const progress = h("small.muted");
  let event, current = null;

  const { start, refresh, change, editor } = session(view, id, "", (data) => {
    event = data;
    const rename = () => askForName(editor("/title", ({ title }) => title), event.title, "title");
    view.bar(event.title, "#/captain", button(t("Rename"), rename, { icon: "edit", iconOnly: true, kind: "quiet" }), exportLink(id, { iconOnly: true, kind: "quiet" }));
    if (current === null) attempt(solveTheRest);
    draw();
  });

  const unsolved = () => event.matches.findIndex((match, number) => !match.outlook && !failures.has(number));

  async function solveTheRest() {
    const show = (text) => (share) => (progress.textContent = `${text} ${percent(share)}`);
    try {
      while ((current = unsolved()) >= 0) {
        const ask = () => post(`/captain/events/${id}/${current}/outlook`, {}, view.signal);
        show(t("Solving…"))(0);
        draw();
        await finish(await get("/captain/ready", view.signal), show(t("Compiling…")), view.signal);
        const failure = await finish(await ask(), show(t("Solving…")), view.signal).then(ask).then(() => null, (error) => error);
        await refresh();
        if (failure && !event.matches[current].outlook) failures.set(current, failure.message);
      }
    } finally {
      current = null;
      if (event.matches.some((match) => !match.outlook)) draw();
    }
  }

  function row({ match, number }) {
    const { outlook, rules } = match;
    const details = [t("{n} a side", { n: match.players }), rulesText(match), outlook && !rules.is_chance && valueText(rules, outlook.value), match.has_begun && t("draft begun")];
    const pending = number === current ? progress : h("small", { class: failures.has(number) ? "bad" : "muted" }, failures.get(number) ?? t("Waiting"));
    return h("li", h("a.captain-team", { href: `#/captain/${id}/${number}/${outlook ? "draft" : "sheet"}` },
      h("span", h("b", match.title), h("small.muted", details.filter(Boolean).join(" · "))),
      outlook ? [meter(outlook.chance, `var(--captain-${outlook.chance < 0.5 ? "bad" : "good"})`), h("output", aboutChance(rules, outlook.chance))] : pending));
  }

  /** The matches that have the same size and rules share their controls. */
  function ruleCards(rows) {
    const groups = new Map();
    for (const row of rows) {
      const key = JSON.stringify([row.match.players, row.match.procedures, { ...row.match.rules, advantage: 0, team_b: "" }]);
      groups.set(key, [...(groups.get(key) ?? []), row]);
    }
    return [...groups.values()].map((group) => {
      const matches = group.map(({ match }) => match);
      const save = (body) => (failures.clear(), change("/rules", { ...body, matches: group.map(({ number }) => number) }));
      const names = matches.map((match) => match.title).join(", ");
      return [h("h2", groups.size > 1 ? t("Rules against {names}", { names }) : t("Rules for every match")), h("div.card", settings(matches, save, draw, true))];
    });
  }

  function draw() {
    const { matches } = event;
    const chanceOf = ({ match }) => match.outlook?.chance ?? -1;
    const rows = matches.map((match, number) => ({ match, number }));
    const cards = ruleCards(rows);
    if (matches.every((match) => match.outlook)) rows.sort((a, b) => chanceOf(b) - chanceOf(a));
    const notes = matches.map((match) => `${match.title} – ${[t("Read as: {scale}.", match), ...match.notes].join(" ")}`);
    refill(body, h("div.captain-sheet",
      h("section.stack",
        h("h2", t("Our chance against each team")),
        undoNotice(matches, () => change("/restore")),
        h("ul.list", rows.map(row)),
        h("details", { open: matches.some((match) => match.notes.length) }, h("summary", t("How the workbook was read")), h("p.notice", notes.join("\n"))),
      ),
      h("section.stack", cards),
    ));
  }

  await start();
  view.show(body);
}
