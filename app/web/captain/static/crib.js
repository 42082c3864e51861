// The opening of a solved draft on one printed page, with each mix as ranges of a D100.

import { fill, h } from "/static/dom.js";
import { t } from "/static/words.js";
import { heatMap, legend } from "./heatmap.js";
import { aboutChance, advised, moveText, ranked, rulesText, valueText } from "./terms.js";

const MOST_IN_A_MIX = 8;
const PAGE_PIXELS = 950; // the height that both A4 and Letter leave

/** Draw the crib, shrunk if that is what it takes to fit one page. */
export function drawCrib(paper, draft, start) {
  const article = crib(draft, start);
  fill(paper, article).classList.add("measured");
  article.style.zoom = Math.min(PAGE_PIXELS / article.offsetHeight, 1);
  paper.classList.remove("measured");
}

function crib(draft, start) {
  const { sheet, rules } = draft;
  const { chance } = start.advice();
  const maps = sheet.score.map((_, grid) => h("figure", sheet.score.length > 1 && h("figcaption", sheet.scenarios[grid]), heatMap(sheet, grid)));
  const isDrawn = start.step === "draw";
  return h("article.captain-crib", { class: maps.length > 1 && "scenarios" },
    h("header", h("div", h("h2", draft.title), h("p", rulesText(draft))),
      h("div.chance", h("b", aboutChance(rules, chance)), h("p", t("Chance of a win")))),
    h("div.top", h("div.maps", maps, legend(sheet)), !isDrawn && start.movers.includes("us") && firstMove(draft, start)),
    isDrawn ? byDraw(draft, start) : replies(draft, start),
    h("footer", t("Roll a D100 in secret, and play the line that holds the roll. The offline file has every later step.")),
  );
}

/** A mix too long for its box keeps its likeliest moves, and says so. */
function rolls(options) {
  const mix = advised(options);
  const kept = mix.slice(0, MOST_IN_A_MIX);
  const total = kept.reduce((sum, option) => sum + option.probability, 0);
  let reached = 0;
  const lines = kept.map((option) => {
    const from = Math.round(reached) + 1;
    const to = Math.round((reached += (100 * option.probability) / total));
    return { option, range: from > to ? null : from === to ? `${from}` : `${from}–${to}` };
  });
  return { lines: lines.filter(({ range }) => range), isCut: total < 0.995 };
}

function mixOf(draft, place) {
  const { lines, isCut } = rolls(place.advice().options.us);
  const line = ({ option, range }) => h("p", lines.length > 1 && h("i", range), h("span", moveText(draft, place.step, "us", option.move)));
  return [lines.map(line), isCut && h("small", t("Rarer moves are left out."))];
}

function firstMove(draft, start) {
  const options = start.advice().options.us;
  const { lines } = rolls(options);
  const row = (option) =>
    h("tr", h("td", h("i", lines.find((line) => line.option === option)?.range)), h("th", moveText(draft, start.step, "us", option.move)),
      h("td", valueText(draft.rules, option.value)), h("td", valueText(draft.rules, option.worst)));
  return h("section", h("h3", t("Throw an army")),
    h("table.plan", h("tr", h("th", "D100"), h("th"), h("th", t("Value")), h("th", t("Worst"))), ranked(options).map(row)));
}

/** Each place at which we next have a say, with their moves on the way. */
function untilOurTurn(draft, place, us) {
  const theirs = place.movers.includes("them") ? place.position().moves.them : [null];
  return theirs.flatMap((them) => {
    const next = place.after({ us, them });
    const label = them && moveText(draft, place.step, "them", them);
    return next.movers.includes("us") ? [{ label, place: next }] : untilOurTurn(draft, next, null);
  });
}

function replies(draft, start) {
  const ours = start.movers.includes("us") ? rolls(start.advice().options.us).lines : [null];
  const columns = ours.map((line) => untilOurTurn(draft, start, line?.option.move));
  const isClick = columns[0][0].place.step === "click";
  const heads = ours.map((line) => h("th", line && t("We threw {army}", { army: moveText(draft, "throw", "us", line.option.move) })));
  return h("section", h("h3", isClick ? t("Then click") : t("Then choose")),
    h("table.plan.fixed", h("tr", h("th", isClick ? t("They throw") : t("They click")), heads),
      columns[0].map(({ label }, row) => h("tr", h("th", label), columns.map((column) => h("td", mixOf(draft, column[row].place)))))));
}

function byDraw(draft, start) {
  const { scenarios } = draft.sheet;
  function plan(us, them) {
    const place = start.after({ us: [us], them: [them] });
    if (place.step !== "blacklist") return mixOf(draft, place);
    const [side] = place.movers;
    const { move } = advised(place.advice().options[side])[0];
    return [move.length > 0 && h("small", `⊘ ${moveText(draft, "blacklist", side, move)}`), mixOf(draft, place.after({ [side]: move }))];
  }
  return h("section", h("h3", t("Our first throw, by the draw")),
    h("table.plan.fixed", h("tr", h("th", `${t("Us")} ↓ ${t("Them")} →`), scenarios.map((name) => h("th", name))),
      scenarios.map((name, us) => h("tr", h("th", name), scenarios.map((_, them) => h("td", us !== them && plan(us, them)))))),
    draft.rules.advantage !== 0 && h("p", t("Each throw follows the best blacklist, marked ⊘ where it bars anything.")),
  );
}
