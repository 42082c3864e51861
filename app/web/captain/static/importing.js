// Reading a file: the server asks one question at a time, and each answer goes back with the whole file.

import { checkSize, post } from "/static/api.js";
import { h } from "/static/dom.js";
import { numberInput } from "/static/edits.js";
import { attempt, button, dialog, field, toast, toggle } from "/static/ui.js";
import { t } from "/static/words.js";

const REUSABLE = ["scale", "pairs", "blank", "scenario"]; // in an event, the captain may give these answers once

export function encoded(file) {
  checkSize(file);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name.slice(-80), data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** `extras` may hold `event`, `options`, `procedure`, and a `second` file with its `second_role`. */
export async function importSheet(file, { second, ...extras } = {}) {
  checkSize(new Blob([file, second ?? ""]));
  const title = file.name.replace(/\.\w{2,4}$/, "").slice(0, 80);
  await send({ title, file: await encoded(file), second: second ? await encoded(second) : null, options: {}, by_tab: {}, ...extras });
}

/** A refused answer leaves its question open. `standing` holds the answers that are meant for every tab that asks. */
async function send(request, open, standing = []) {
  const { id, question, refusal } = await post("/captain/events", request);
  if (refusal) return toast(refusal, "bad");
  const known = question && standing.find((given) => settles(given, question));
  if (known) return known.tabs.push(question.tab) && send(answered(request, question, known.option, known.value), open, standing);
  open?.close();
  if (id) location.hash = `#/captain/${id}`;
  else ask(request, question, standing);
}

function settles({ asked, value, tabs }, { problem, tab, choices, text }) {
  const isAlike = asked.choices.includes(value) ? choices.includes(value) : choices.every((choice) => asked.choices.includes(choice));
  return problem === asked.problem && !tabs.includes(tab) && isAlike && (problem !== "bad-cell" || text === asked.text);
}

/** In an event, an answer is about one tab. */
function answered(request, { tab, cell }, option, value) {
  const next = structuredClone(request);
  const options = tab ? (next.by_tab[tab] ??= {}) : next.options;
  const joined = {
    cells: () => ({ ...options.cells, [cell]: value }),
    drop: () => [...(options.drop ?? []), value],
    scale: () => [options.scale, value].filter(Boolean).join(","),
  };
  options[option] = joined[option]?.() ?? value;
  return next;
}

function ask(request, question, standing) {
  const { tab, cell } = question;
  const again = (changes) => () => send({ ...request, ...changes }, element, standing);
  let isForAll = false;

  function answer(option, value) {
    const kept = isForAll && REUSABLE.includes(option) ? [{ asked: question, option, value, tabs: [tab] }] : [];
    return send(answered(request, question, option, value), element, [...standing, ...kept]);
  }

  const [text, ...controls] = answers(question, answer);
  const isEventLike = question.option === "tab" || (question.problem === "several-scenarios" && cell?.includes("!"));
  const element = dialog(tab ? t("A question about the tab “{tab}”", { tab }) : t("A question about your sheet"),
    h("p", text),
    excerpt(question),
    isEventLike && !request.event && button(t("Each tab is another team: make an event"), again({ event: true }), { kind: "primary" }),
    question.may_be_maps && button(t("They are maps, played in this order"), again({ procedure: "maps" }), { kind: "primary" }),
    tab && REUSABLE.includes(question.option) && toggle(t("The same answer for other tabs that ask this"), false, (isOn) => (isForAll = isOn)),
    controls,
    tab && button(t("Leave this tab out"), again({ by_tab: { ...request.by_tab, [tab]: null } }), { kind: "quiet" }),
    h("details", h("summary", t("The reader's own words")), h("small.muted", question.message)),
  );
  element.querySelector(".captain-excerpt .asked")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** The question in words, and then the controls that answer it. */
function answers({ problem, option, choices, place, text }, answer) {
  const values = { cell: place, text };
  const offer = (label = (choice) => choice) =>
    choices.length > 0 && h("div.captain-chips", choices.map((choice) => button(label(choice), () => answer(option, choice))));

  function typed(label, name, value, placeholder, write = (typedText) => typedText) {
    const input = h("input.grow", { value, placeholder, required: true, maxlength: 200, "aria-label": label, autocapitalize: "off" });
    const onsubmit = (event) => (event.preventDefault(), attempt(() => answer(name, write(input.value))));
    return h("form", { onsubmit }, field(label, h("div.row", input, h("button.button", { type: "submit" }, t("Use this")))));
  }

  function ownWords() {
    const worths = {};
    const input = (word) => field(word, numberInput("", (worth) => (worths[word] = worth), { min: 0, max: 20, required: true }));
    const onsubmit = (event) => (event.preventDefault(), attempt(() => answer("scale", Object.entries(worths).map((entry) => entry.join("=")).join(","))));
    return h("form.stack", { onsubmit }, h("div.captain-chips", choices.map(input)), h("button.button.primary", { type: "submit" }, t("Use this")));
  }

  const retype = (value) => place && typed(t("Read {cell} as", values), "cells", value);
  const area = typed(t("The area of the grid, names included"), "range", "", "B2:J10");
  const scale = typed(t("Or a scale of your own"), "scale", "", t("1-6, or good=14,bad=6"));
  const isWord = /^[^\d,=]+$/.test(text);
  const pairs = { result: t("Our score and theirs"), range: t("A range"), tables: t("Best and worst table"), fraction: t("A score out of a maximum") };
  const notations = { symbols: t("symbols"), brackets: t("brackets"), grades: t("grades"), colours: t("colours"), lights: t("lights") };
  const grids = { average: t("Their average"), "defender-picks": t("The thrown army picks") };
  const lookUp = (words) => (choice) => (Object.hasOwn(words, choice) ? words[choice] : choice);
  switch (problem) {
    case "blank-cell":
      return [t("The sheet has blank cells. What should they score?"), typed(t("Every blank, out of 20"), "blank", "10"), retype("")];
    case "bad-cell":
      return [t("Cell {cell} holds “{text}”, which is not a score that fits this sheet.", values), retype(""),
        isWord ? typed(t("Or what “{text}” is worth everywhere, out of 20", values), "scale", "", "", (worth) => `${text}=${worth.replace(",", ".")}`) : scale];
    case "ambiguous-scale":
      return [t("Cell {cell} holds “{text}”, and more than one scale fits. Which is yours?", values), offer((choice) => choice.replace(/^[a-z]+/, lookUp(notations))), scale];
    case "ambiguous-pairs":
      return [t("Cell {cell} holds “{text}”. What are the two numbers?", values), offer(lookUp(pairs))];
    case "ambiguous-column":
      return [t("Two columns may hold the same thing. Which is left out?"), offer()];
    case "missing-name":
      return [t("A name is missing in cell {cell}.", values), retype(""), area];
    case "repeated-name":
      return [t("“{text}”, in cell {cell}, is there twice.", values), retype(`${text} 2`)];
    case "unknown-name":
      return [t("“{text}”, in cell {cell}, is not a name of the first grid. Who is it?", values), offer(), retype("")];
    case "unequal-teams":
      return [t("The teams are not the same size. Who is left out?"), offer() || typed(t("Name"), "drop", ""), area];
    case "several-sheets":
      return [t("This file is about more than one opposing team. Which part should be read?"), offer()];
    case "several-scenarios":
      return [t("The sheet has several grids. Which should the draft use?"), offer(lookUp(grids))];
    default:
      if (choices.length) return [t("These words look like your scores. What is each worth, out of 20?"), ownWords()];
      return [t("No grid of 3 to 10 players a side was found. It needs our players down the side, theirs on top, and a score in each cell."), area, scale];
  }
}

function excerpt({ columns, rows, place }) {
  const cell = (number) => (text, at) => h("td", { class: `${columns[at]}${number}` === place && "asked" }, text);
  return h("div.captain-excerpt", h("table",
    h("tr", h("th"), columns.map((letter) => h("th", letter))),
    rows.map(([number, ...texts]) => h("tr", h("th", number), texts.map(cell(number))))));
}
