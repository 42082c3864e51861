// The offline file's page: the same draft screen, answered from the book and kept in the browser.

import { fill, h } from "/static/dom.js";
import { button } from "/static/ui.js";
import { t, useWords } from "/static/words.js";
import { openBook } from "./book.js";
import { drawCrib } from "./crib.js";
import { draftScreen } from "./draft.js";
import { sameMove } from "./terms.js";

const draft = JSON.parse(document.getElementById("draft").textContent);
useWords(draft.language, draft.words);

const key = `wargym-captain-${draft.key}`;
const line = JSON.parse(withStorage(() => localStorage.getItem(key)) ?? null) ?? draft.line;
const places = [openBook(draft)];
const here = () => places[places.length - 1];
for (const step of line.steps) places.push(here().after(step));

/** Some browsers give a local file no storage. The draft then lasts as long as the page. */
function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

function show() {
  withStorage(() => localStorage.setItem(key, JSON.stringify(line)));
  draw({ ...draft, mode: "live", history: line.steps, position: here().position(line.picked), advice: here().advice() });
}

function pick(moves) {
  Object.assign(line.picked, moves);
  show();
}

function play() {
  const { step, movers } = here();
  const moves = Object.fromEntries(movers.map((side) => [side, line.picked[side] ?? []]));
  const { chance, value, options } = here().advice();
  places.push(here().after(moves));
  const ours = moves.us && step !== "draw" && (options.us.find((option) => sameMove(option.move, moves.us)) ?? here().advice());
  line.steps.push({ step, ...moves, review: { chance, cost: ours ? value - ours.value : null } });
  line.picked = {};
  show();
}

function undo(keep) {
  places.length = keep + 1;
  Object.assign(line, { steps: line.steps.slice(0, keep), picked: {} });
  show();
}

const screen = h("div.page.captain-page");
const paper = h("div.captain-paper");
const draw = draftScreen(screen, { pick, play, undo });
addEventListener("beforeprint", () => paper.firstChild ?? drawCrib(paper, draft, places[0]));
fill(document.getElementById("bar"), h("h1.captain-title", draft.title), button(t("Print the crib"), () => print(), { icon: "print", kind: "quiet" }));
fill(document.getElementById("view"), h("div.screen", screen, paper));
show();
