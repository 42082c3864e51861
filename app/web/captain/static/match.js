// One opposing team: its sheet, the real draft, practice, and what goes to the venue.

import { ApiError, get, post } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { attempt, button, dialog, exportLink, link, showCompiling, showProgress } from "/static/ui.js";
import { t } from "/static/words.js";
import { openBook } from "./book.js";
import { editCell } from "./cell.js";
import { drawCrib } from "./crib.js";
import { draftScreen, refill } from "./draft.js";
import { heatMap, legend, scenarioTabs } from "./heatmap.js";
import { askRobustness } from "./robustness.js";
import { askForName, session } from "./session.js";
import { settings, undoNotice } from "./settings.js";

const MODES = { draft: "live", practice: "practice" };

const awaitSolver = async (element, signal, bots = false) => showCompiling(element, await get(`/captain/ready?bots=${bots}`, signal), signal);

export async function showMatch(view, id, number, tab = "sheet") {
  const home = `#/captain/${id}/${number}`;
  const mode = MODES[tab];
  if (mode) await awaitSolver(view.element, view.signal);
  const body = h("div");
  let match, waiting;

  const { start, refresh, change, editor } = session(view, id, `/${number}${mode ? `?mode=${mode}` : ""}`, (data) => {
    match = data;
    const title = () => askForName(editor("/title", (shown) => shown.title), match.title, "title");
    view.bar(match.title, match.is_event ? `#/captain/${id}` : "#/captain",
      !match.is_event && button(t("Rename"), title, { icon: "edit", iconOnly: true, kind: "quiet" }),
      button(t("Take it to the venue"), () => takeAway(view, id, number, match), { icon: "download", iconOnly: true, kind: "quiet" }));
    waiting?.abort();
    waiting = new AbortController();
    draw(match, match.job && solving(match.job, waiting.signal));
  });
  view.signal.addEventListener("abort", () => waiting?.abort());

  const actions = {
    pick: (moves) => change(`/${number}/${mode}/pick`, { moves }),
    async play() {
      if (mode === "practice" && match.bot) await awaitBots();
      return change(`/${number}/${mode}/play`);
    },
    chooseBot: (bot) => change(`/${number}/bot`, { bot }),
    robustness: () => askRobustness(`/captain/events/${id}/${number}`, match),
    restore: () => change("/restore", { matches: [Number(number)] }),
    undo: (keep) => change(`/${number}/${mode}/undo`, { keep }),
    editCell: (grid, us, them) => editCell(match, grid, us, them, (read) => editor(`/${number}/cell`, read)),
    rename: (side, army) => askForName(editor(`/${number}/name`, ({ sheet }) => sheet[side][army]), match.sheet[side][army], "name", { side, army }),
    changeRules: (body) => change(`/${number}/rules`, body),
  };
  const draw = mode ? draftScreen(body, actions) : sheetScreen(body, actions, home);

  async function awaitBots() {
    if ((await get("/captain/ready?bots=true", view.signal)).done) return;
    await awaitSolver(body, view.signal, true).finally(() => draw(match));
  }

  function solving(job, signal) {
    const card = h("section.card");
    const isSlow = match.rules.objective !== "points" && (match.players > 8 || match.rules.advantage !== 0);
    const note = isSlow ? t("This can be long. Aiming for points is much quicker.") : t("The later steps will be quick.");
    showProgress(card, job, t("Solving the draft…"), note, signal).then(
      () => signal.aborted || attempt(refresh),
      (error) => {
        if (error instanceof ApiError) fill(card, h("div.stack", h("p.bad", error.message), button(t("Try again"), refresh)));
        else if (!signal.aborted) throw error;
      },
    );
    return [card, isSlow && button(t("Aim for points instead"), () => actions.changeRules({ rules: { objective: "points" } }))];
  }

  const tabs = [["sheet", t("Sheet")], ["draft", t("Draft")], ["practice", t("Practice")]];
  await start();
  view.show(h("div.page.stack.captain-page",
    h("nav.captain-tabs", tabs.map(([name, label]) => h("a", { href: `${home}/${name}`, "aria-current": name === tab && "page" }, label))),
    body));
}

function sheetScreen(element, actions, home) {
  let grid = 0;
  return function draw(match) {
    const { sheet, scale, notes } = match;
    refill(element, h("div.captain-sheet",
      h("section.card.stack",
        scenarioTabs(sheet, grid, (shown) => ((grid = shown), draw(match))),
        heatMap(sheet, grid, { onCell: (us, them) => actions.editCell(grid, us, them), onName: actions.rename }),
        legend(sheet),
        h("small.muted", t("Each cell is our score out of 20. Tap a cell or a name to change it.")),
        scale && h("p.notice", [t("Read as: {scale}.", { scale }), ...notes].join("\n")),
      ),
      h("div.stack",
        undoNotice([match], actions.restore),
        h("section.card", settings([match], actions.changeRules, () => draw(match))),
        link(t("Go to the draft"), `${home}/draft`, { kind: "primary wide", icon: "play" }),
      ),
    ));
  };
}

async function fetchBook(element, id, number, asPage, signal) {
  await awaitSolver(element, signal);
  const job = await post(`/captain/events/${id}/${number}/book?as_page=${asPage}`, {}, signal);
  return showProgress(element, job, t("Solving the draft…"), null, signal);
}

function takeAway(view, id, number, match) {
  const progress = h("div");
  async function download() {
    const page = await fetchBook(progress, id, number, true, view.signal).finally(() => fill(progress));
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    h("a", { href, download: `${match.title}.html` }).click();
    element.close();
  }
  const offer = (control, text) => h("div.field", control, h("small.muted", text));
  const element = dialog(t("Take it to the venue"),
    match.can_export
      ? [
        offer(button(t("Download the offline file"), download, { icon: "download", kind: "primary" }),
          t("One page that follows any line of play, with no network and no wargym.")),
        offer(link(t("Print the crib"), `#/captain/${id}/${number}/crib`, { icon: "print" }), t("The sheet and the opening moves, on one page.")),
      ]
      : h("p.notice", t("Only a draft of up to {n} players can be taken offline.", { n: 8 })),
    offer(exportLink(id), t("Everything here as a file, to open in another wargym.")),
    progress,
  );
}

export async function showCrib(view, id, number) {
  const back = `#/captain/${id}/${number}/draft`;
  view.bar(t("The crib"), back);
  const draft = await fetchBook(view.element, id, number, false, view.signal);
  view.bar(t("The crib"), back, button(t("Print"), () => print(), { icon: "print", kind: "primary small" }));
  const paper = h("div.captain-paper.shown");
  view.show(paper);
  drawCrib(paper, draft, openBook(draft));
}
