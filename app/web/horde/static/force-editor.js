// A band or a Horde as a form over its file (docs/cqb-files.md). Every change is saved, and then checked.

import { get, post } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { icon } from "/static/icons.js";
import { attempt, button, dialog, field, link, select } from "/static/ui.js";
import { plural, t } from "/static/words.js";
import { Autosave } from "./autosave.js";
import { findings, shelfTools, stepper } from "./controls.js";

const MOST = { band: 56, horde: 40 };
const OTHER = Symbol("one that is not listed");
const NEW_UNIT = { movement: 6, ranged: 0, melee: 0, base: 25 };
const KIT_TYPES = ["ranged", "melee", "grenade", "armour", "shield", "headgear", "equipment", "upgrade"];

const nameOf = (item) => item.name ?? item;
const countOf = (entry) => Number(entry.count ?? 1);
/** What is no number stays as it was typed, for the server to point out. */
const asNumber = (text) => [Number(text.replace(",", ".").replace("−", "-"))].find(Number.isFinite) ?? text;
const asList = (text) => text.split(",").map((part) => part.trim()).filter(Boolean);

export async function editForce(view, sort, id) {
  const path = `/horde/library/${sort}/${id}`;
  const [{ file, revision }, catalogue] = await Promise.all([get(path, view.signal), get("/horde/catalogue", view.signal)]);
  const saver = new Autosave(path, revision);
  const [page, total, found] = [h("div.page.narrow.stack"), h("b.grow"), h("div")];
  const fromImport = JSON.parse(sessionStorage.getItem(`horde-import-${id}`) ?? "[]");
  sessionStorage.removeItem(`horde-import-${id}`);
  const entries = () => (sort === "band" ? file.models : [file.standard, ...(file.elites ?? [])]);
  const [prices, inputs] = [new Map(), new Map()]; // the inputs of each table, by key
  const said = (name) => (Object.hasOwn(catalogue.words, name) ? catalogue.words[name] : name);
  let checks = 0;

  const changed = () => saver.save({ file });
  const restructured = () => (draw(), changed());

  async function check(refusal) {
    const number = ++checks;
    const report = refusal ? { error: refusal } : await post(`/horde/library/${sort}/check`, { file }, view.signal);
    if (number !== checks) return;
    fill(found, findings({ ...report, warnings: [...new Set([...fromImport.splice(0), ...(report.warnings ?? [])])] }));
    for (const box of page.querySelectorAll("[aria-invalid]")) box.removeAttribute("aria-invalid");
    for (const place of report.places ?? []) markBad(place);
    if (report.error) return void fill(total, h("span.bad", t("Not playable yet")));
    fill(total, `${plural(report.models.length, "{n} model", "{n} models")} · ${t("{n} ducats", { n: report.cost })}`);
    let first = 0;
    for (const entry of entries()) {
      if (report.models[first]) fill(prices.get(entry), t("{n} ducats", { n: report.models[first].cost }));
      first += countOf(entry);
    }
  }

  /** `place` is a path of keys into the file. */
  function markBad(place) {
    let table = file;
    for (const key of place) {
      const box = inputs.get(table)?.[key];
      box?.setAttribute("aria-invalid", true);
      box?.closest("details")?.setAttribute("open", "");
      table = table?.[key];
    }
  }

  /** An input for one key of a table. Left empty, the key is left out. */
  function input(table, key, label, { read = String, help, ...attributes } = {}) {
    function oninput({ target }) {
      const text = target.value.trim();
      if (text === "") delete table[key];
      else table[key] = read(text);
      delete table.stand_in;
      changed();
    }
    const box = h("input", { value: [table[key] ?? []].flat().join(", "), maxlength: 400, oninput, ...attributes });
    inputs.set(table, { ...inputs.get(table), [key]: box });
    return field(label, box, help);
  }
  const numeric = (table, key, label) => input(table, key, label, { read: asNumber });
  const keywords = (table) => input(table, "keywords", t("Keywords, with commas between"), { read: asList, placeholder: "TOUGH, +1 DICE", translate: "no" });

  function profile(table) {
    return [
      h("div.horde-fields.three", numeric(table, "movement", t("Movement")), input(table, "ranged", t("Ranged")), input(table, "melee", t("Melee")),
        numeric(table, "armour", t("Armour")), input(table, "base", t("Base, mm")), numeric(table, "cost", t("Ducats"))),
      keywords(table),
    ];
  }

  function kitProfile(item) {
    const words = [t("Ranged"), t("Melee"), t("Grenade"), t("Armour"), t("Shield"), t("Headgear"), t("Equipment"), t("Upgrade")];
    const types = [[undefined, "–"], ...KIT_TYPES.map((type, index) => [type, words[index]])];
    return [
      field(t("Type"), select(types, item.type, (type) => (Object.assign(item, { type, stand_in: undefined }), changed()))),
      h("div.horde-fields.three", numeric(item, "range", t("Range")), numeric(item, "hands", t("Hands")), numeric(item, "cost", t("Ducats"))),
      keywords(item),
    ];
  }

  /** A list in groups, which ends with a way to describe something that is not shipped. */
  function picker(label, groups, chosen, onPick, shelf, blank) {
    const values = [...groups.flatMap(([, options]) => options.map(([value]) => value)), OTHER];
    function onchange({ target }) {
      const value = values[target.selectedIndex];
      if (value !== OTHER) return void (onPick(value), restructured());
      draw();
      askForName((name) => {
        file[shelf] = { ...file[shelf], [name]: { ...blank, stand_in: true } };
        onPick(name);
        restructured();
        page.querySelector(".horde-own[open]")?.scrollIntoView({ block: "center" });
      });
    }
    const option = ([value, text]) => h("option", { selected: value === chosen }, text);
    return h("select", { "aria-label": label, onchange },
      groups.map(([title, options]) => (title ? h("optgroup", { label: said(title) }, options.map(option)) : options.map(option))),
      h("option", t("Something else…")));
  }

  function unitPicker(entry) {
    const shipped = catalogue.factions.map(({ name, units }) => [name, Object.keys(units)]);
    const own = [...new Set([...Object.keys(file.units ?? {}), entry.unit])].filter((unit) => !shipped.some(([, units]) => units.includes(unit)));
    const groups = [[null, own], ...shipped].map(([title, units]) => [title, units.map((unit) => [unit, said(unit)])]);
    return picker(t("Unit"), groups, entry.unit, (unit) => (entry.unit = unit), "units", NEW_UNIT);
  }

  function kitPicker(entry) {
    const faction = catalogue.factions.find(({ units }) => Object.hasOwn(units, entry.unit));
    const sold = faction ? [...new Set([...faction.units[entry.unit], ...faction.sells])] : [];
    const priced = (names) => names.map((name) => [name, name in catalogue.kit ? `${said(name)} · ${catalogue.kit[name]}` : name])
      .sort((first, second) => first[1].localeCompare(second[1]));
    const groups = [
      [null, [["", t("Add kit…")], ...priced(Object.keys(file.kit ?? {}))]],
      [faction?.name, priced(sold)],
      [t("The whole armoury"), priced(Object.keys(catalogue.kit).filter((name) => !sold.includes(name)))],
    ];
    return picker(t("Add kit…"), groups, "", (name) => (entry.kit = [...(entry.kit ?? []), name]), "kit", { type: "equipment" });
  }

  function entryCard(entry, index) {
    const list = sort === "band" ? file.models : file.elites;
    const isNeeded = sort === "band" ? list.length === 1 : index === 0;
    const room = MOST[sort] - entries().reduce((sum, each) => sum + countOf(each), 0);
    const drop = (items, item) => () => (items.splice(items.indexOf(item), 1), restructured());
    const chip = (item) => h("button.chip", { type: "button", title: t("Remove"), onclick: drop(entry.kit, item) }, said(nameOf(item)), icon("close"));
    prices.set(entry, prices.get(entry) ?? h("small.muted"));
    return h("section.card.stack.horde-entry",
      sort === "horde" && h("span.label", index === 0 ? t("Standard models, all alike") : t("Elite")),
      h("div.horde-line", unitPicker(entry), prices.get(entry),
        !isNeeded && button(t("Remove"), drop(list, entry), { icon: "trash", iconOnly: true, kind: "quiet" })),
      input(entry, "name", t("What you call it"), { placeholder: said(entry.unit), maxlength: 40 }),
      stepper(sort === "band" ? t("Models like this") : t("Miniatures that you own"), countOf(entry), 1, countOf(entry) + room,
        (count) => ((entry.count = count), restructured())),
      countOf(entry) > 1 && input(entry, "labels", t("A label for each, if you like"), { read: asList, placeholder: t("Red hood, One arm, Bell") }),
      h("div.row", (entry.kit ?? []).map(chip)), kitPicker(entry),
      h("details", h("summary", t("Change its profile")),
        h("div.stack", profile(entry), sort === "band" && numeric(entry, "fireteam", t("Fireteam number")))));
  }

  function addEntry() {
    const { unit } = entries().at(-1);
    const units = Object.keys(catalogue.factions.find((faction) => Object.hasOwn(faction.units, unit))?.units ?? {});
    (file[sort === "band" ? "models" : "elites"] ??= []).push({ unit: units.find((other) => !entries().some((entry) => entry.unit === other)) ?? unit });
    restructured();
  }

  function draw() {
    const own = (shelf, form) => Object.entries(file[shelf] ?? {}).map(([name, table]) =>
      h("details.card.horde-own", { open: Boolean(table.stand_in), oninput: (event) => event.currentTarget.querySelector(".chip")?.remove() },
        h("summary", name, table.stand_in && h("span.chip.bad", t("Give its profile"))), h("div.stack", form(table))));
    const described = [...own("units", profile), ...own("kit", kitProfile)];
    fill(page,
      input(file, "name", t("Name"), { maxlength: 60 }), found, entries().map(entryCard),
      button(sort === "band" ? t("Add a model") : t("Add an elite"), addEntry, { icon: "plus" }),
      described.length > 0 && [h("h2", t("Units and kit of your own")), described]);
  }

  saver.onSettled = (refusal) => attempt(() => check(refusal));
  view.bar(sort === "band" ? t("Our band") : t("Our Horde"), "#/horde", saver.status, shelfTools(sort, id, () => file.name));
  draw();
  view.show(page, h("footer.horde-start", h("div.horde-line", total, link(t("Ready"), "#/horde", { kind: "primary", icon: "check" }))));
  await check();
}

function askForName(use) {
  const name = h("input", { maxlength: 60, required: true });
  const add = () => name.reportValidity() && name.value.trim() && (sheet.close(), use(name.value.trim()));
  const sheet = dialog(t("What is it called?"), field(t("Name"), name), button(t("Add it"), add, { kind: "primary" }));
  name.focus();
}
