// Setting up an evening: the map, the bands, the Horde, its difficulty and the dice. Every choice is kept.

import { houseRules } from "/library/house.js";
import { trainButton } from "/solo/training.js";
import { get, post, upload } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { icon } from "/static/icons.js";
import { attempt, button, dialog, field, fileButton, levelName, meter, segmented, select, toast, toggle } from "/static/ui.js";
import { plural, t, when } from "/static/words.js";
import { Autosave } from "./autosave.js";
import { diceChoice, findings } from "./controls.js";
import { askForFairFight } from "./fair.js";
import { showUntilReady, whenReady } from "./ready.js";
import { sizeOf, thumbnail } from "./terrain.js";

const MOST_BANDS = 4;
const EVENINGS_LISTED = 2;
const SMALL = { kind: "small" };

export async function setUp(view) {
  view.bar(t("The Horde at a real table"));
  const [library, evenings] = await Promise.all([get("/horde/library", view.signal), get("/documents?kind=horde-evening", view.signal)]);
  const { choices } = library;
  const saver = new Autosave("/horde/choices", library.revision);
  const [page, compiling] = [h("div.page.horde-setup"), h("div.horde-compiling")];
  const entry = (sort, ref) => library[sort].find((each) => each.ref === ref);
  function useRules({ leftovers_act = false, ...house_rules }) {
    choices.house_rules = house_rules; // without drawing again, which would take the next tap's target away
    return leftovers_act === choices.leftovers_act ? saver.save({ choices }) : choose({ leftovers_act });
  }
  const rules = await houseRules("cqb", {}, useRules, { hidden: ["leftovers_act"], signal: view.signal });

  function choose(change) {
    const scrolled = page.querySelector(".horde-maps").scrollLeft;
    Object.assign(choices, change);
    draw();
    page.querySelector(".horde-maps").scrollLeft = scrolled;
    return saver.save({ choices });
  }

  /** Put one of the group's own in a slot, and open it. */
  async function adopt(sort, id, slot) {
    const change = sort === "band" ? { bands: choices.bands.toSpliced(slot, 1, id) } : { [sort]: id };
    await saver.save({ choices: { ...choices, ...change } });
    location.hash = `#/horde/${sort}/${id}`;
  }

  const create = async (sort, origin, slot) => adopt(sort, (await post(`/horde/library/${sort}`, origin)).id, slot);

  function editButton(sort, { ref, name, own }, slot, options) {
    const copy = () => create(sort, { copy_of: ref, name: t("{name} (ours)", { name }) }, slot);
    return button(t("Edit"), own ? () => (location.hash = `#/horde/${sort}/${ref}`) : copy, { icon: "edit", ...options });
  }

  function importButton(sort, slot) {
    async function read(file) {
      const { id, warnings } = await post(`/horde/library/${sort}/import?name=${encodeURIComponent(file.name.slice(-80))}`, file);
      sessionStorage.setItem(`horde-import-${id}`, JSON.stringify(warnings));
      await adopt(sort, id, slot);
    }
    return fileButton(t("Import"), null, read, SMALL);
  }

  function maps() {
    const tile = ({ ref, name, file }) =>
      h("button.horde-map", { type: "button", "aria-pressed": String(ref === choices.map), onclick: () => choose({ map: ref }) },
        thumbnail(file), h("b", name), h("small.muted", `${sizeOf(file).join(" × ")}″`));
    return section(1, [h("h2.grow", t("The table")), editButton("map", entry("map", choices.map), 0, SMALL)],
      h("div.horde-maps", library.map.map(tile)),
      h("div.row",
        button(t("Draw"), () => askForSize((origin) => create("map", origin)), { icon: "plus", ...SMALL }),
        button(t("Random"), () => create("map", {}), { icon: "dice", ...SMALL }),
        importButton("map")));
  }

  function forceRow(sort, ref, slot, label, onChange, onRemove) {
    const force = entry(sort, ref);
    const options = library[sort].map((each) => [each.ref, each.name]);
    const roll = force.units?.map(([name, count]) => (count > 1 ? `${count}\u00a0×\u00a0${name}` : name)).join(", ");
    return h("div.horde-force",
      h("div.horde-line", select(options, ref, onChange, { "aria-label": label }), editButton(sort, force, slot, { iconOnly: true }),
        onRemove && button(t("Remove"), onRemove, { icon: "close", iconOnly: true, kind: "quiet" })),
      force.error ? findings(force) : h("small.muted", `${t("{n} ducats", { n: force.cost })} · ${roll}`),
      force.warnings?.length > 0 && h("details", h("summary", plural(force.warnings.length, "{n} thing to know", "{n} things to know")), findings(force)));
  }

  function bands() {
    const chosen = choices.bands;
    const row = (ref, slot) =>
      forceRow("band", ref, slot, t("Band {n}", { n: slot + 1 }), (other) => choose({ bands: chosen.with(slot, other) }),
        chosen.length > 1 && (() => choose({ bands: chosen.toSpliced(slot, 1) })));
    const unused = library.band.find(({ ref }) => !chosen.includes(ref)) ?? library.band[0];
    // One of the group's own takes the place of a shipped band before it adds a player.
    const shipped = chosen.findIndex((ref) => !entry("band", ref).own);
    const slot = shipped >= 0 ? shipped : Math.min(chosen.length, MOST_BANDS - 1);
    return section(2, h("h2", t("The bands")), chosen.map(row),
      h("div.row",
        chosen.length < MOST_BANDS && button(t("Add a player"), () => choose({ bands: [...chosen, unused.ref] }), { icon: "plus", ...SMALL }),
        button(t("New"), () => create("band", { name: t("Our band") }, slot), { icon: "edit", ...SMALL }),
        importButton("band", slot)));
  }

  function horde() {
    return section(3, h("h2", t("The Horde")),
      forceRow("horde", choices.horde, 0, t("The Horde"), (ref) => choose({ horde: ref })),
      h("div.row", button(t("New"), () => create("horde", { name: t("Our Horde") }), { icon: "edit", ...SMALL }), importButton("horde")));
  }

  /** The same table in solo play's terms, with the Horde as the bot. */
  function asPlan() {
    const { map, bands: chosen, horde: force, leftovers_act, house_rules } = choices;
    const seats = [{ player: "normal", force }, ...chosen.map((band) => ({ player: "person", force: band }))];
    return rules.reportValidity() && { game: "cqb", settings: { map }, seats, house_rules: { ...house_rules, leftovers_act } };
  }

  async function importBot(file) {
    const { id } = await upload("/library/bots", file, { game: "cqb" });
    const { levels, bots } = await get("/horde/library");
    Object.assign(library, { levels, bots });
    if (id in bots) await choose({ level: id });
    else toast(t("This bot plays the bands, so it is offered in solo play only."));
  }

  function difficulty() {
    const help = choices.level === "rulebook"
      ? t("As written: it charges if it can, and otherwise shoots and takes cover.")
      : t("It picks its own models and targets, hunts bearers and blocks the way out.");
    return section(4, h("h2", t("How it plays")),
      field(t("Difficulty"), segmented(library.levels.map((level) => [level, levelName(level, library.bots)]), choices.level, (level) => choose({ level })), help),
      h("div.row", fileButton(t("Import a bot"), null, importBot, { kind: "small grow" }), trainButton(asPlan, { kind: "small grow" })),
      toggle(t("Relentless"), choices.leftovers_act, (act) => choose({ leftovers_act: act }), t("Models that no steal activated act at the end of the turn.")),
      rules,
      button(t("Make it a fair fight"), () => askForFairFight(choices, choose), { icon: "sliders" }),
      diceChoice(choices, choose));
  }

  async function start() {
    if (!rules.reportValidity()) return;
    const waiting = h("div");
    view.show(waiting);
    try {
      await showUntilReady(waiting, view.signal);
      location.hash = `#/horde/evening/${(await post("/horde/evenings", { choices })).id}`;
    } catch (error) {
      view.show(...screen);
      throw error;
    }
  }

  function draw() {
    rules.show({ ...choices.house_rules, leftovers_act: choices.leftovers_act });
    const resume = ({ title, updated, page: href }) =>
      h("li", icon("skull"), h("a.grow", { href }, h("b", title), h("small.muted", `${t("Carry on")} · ${when(updated)}`)), icon("next"));
    fill(page, evenings.length > 0 && h("ul.list", evenings.slice(0, EVENINGS_LISTED).map(resume)), maps(), bands(), horde(), difficulty());
  }

  const screen = [page, h("footer.horde-start", compiling, button(t("Start the evening"), start, { kind: "primary wide", icon: "play" }))];
  saver.onSettled = (refusal) => refusal && toast(refusal, "bad");
  draw();
  view.show(...screen);
  const shelf = page.querySelector(".horde-maps");
  shelf.scrollLeft = shelf.querySelector("[aria-pressed=true]").getBoundingClientRect().right - shelf.getBoundingClientRect().right + 2;
  const showShare = (share) => fill(compiling, h("small.muted", t("The rules are being compiled. Carry on setting up.")), meter(share));
  await attempt(() => whenReady(showShare, view.signal));
  fill(compiling);
}

function section(step, title, ...contents) {
  return h("section.card.stack", h("div.horde-line.horde-title", h("span.horde-step", step), title), contents);
}

function askForSize(create) {
  const [width, depth] = [36, 36].map((value) => h("input", { type: "number", min: 12, max: 72, value, required: true }));
  const name = h("input", { value: t("Our table"), maxlength: 60 });
  const draw = () =>
    width.reportValidity() && depth.reportValidity() && create({ name: name.value, size: [width.valueAsNumber, depth.valueAsNumber] });
  dialog(t("Draw our table"), field(t("Name"), name),
    h("div.horde-fields", field(t("Width, in inches"), width), field(t("Depth, in inches"), depth)),
    button(t("Start drawing"), draw, { kind: "primary" }));
}
