// Drawing a table by touch, over a photo of it if there is one.

import { get, post, put } from "/static/api.js";
import { Board } from "/static/board.js";
import { fill, h } from "/static/dom.js";
import { saveEdit } from "/static/edits.js";
import { attempt, button, fileButton, link, segmented, toast } from "/static/ui.js";
import { plural, t } from "/static/words.js";
import { allSaved, Autosave } from "./autosave.js";
import { findings, inches, shelfTools } from "./controls.js";
import { squaredUp } from "./photo.js";
import { whenReady } from "./ready.js";
import { counts, erased, sizeOf, straightened, terrainShapes, toggleCrate, toggleEntrance, wallShape } from "./terrain.js";

const CHECK_MS = 700; // after the last stroke
const RUBBER_PIXELS = 8;
const RULED_EVERY = 6; // inches

/** One of the group's own maps. Every stroke is saved. */
export async function editMap(view, id) {
  const path = `/horde/library/map/${id}`;
  const stored = await get(path, view.signal);
  const saver = new Autosave(path, stored.revision);
  const editor = new MapEditor(stored.file, view.signal, (file) => saver.save({ file }));
  const name = h("input.grow", { value: stored.file.name, maxlength: 60, "aria-label": t("Name") });
  name.addEventListener("input", () => name.value.trim() && editor.rename(name.value));
  const photoTools = h("div.row");

  function showPhoto(isThere) {
    editor.board.photo(isThere && `/api/horde/photos/${id}?revision=${saver.revision}`, 0.8);
    fill(photoTools,
      fileButton(isThere ? t("Another photo") : t("Draw over a photo"), "image/*", usePhoto, { kind: "small" }),
      isThere && button(t("No photo"), () => sendPhoto(new Blob()), { kind: "small", icon: "close" }));
  }
  async function usePhoto(file) {
    const photo = await squaredUp(file, sizeOf(editor.file));
    if (photo) await sendPhoto(photo);
  }
  async function sendPhoto(photo) {
    await allSaved();
    ({ revision: saver.revision } = await put(`/horde/photos/${id}?revision=${saver.revision}`, photo));
    showPhoto(photo.size > 0);
  }

  saver.onSettled = (refusal) => refusal && toast(refusal, "bad");
  view.bar(t("Our table"), "#/horde", saver.status, shelfTools("map", id, () => editor.file.name));
  view.show(editor.screen([photoTools, h("div.horde-line", name)], link(t("Ready"), "#/horde", { kind: "primary grow", icon: "check" })));
  showPhoto(stored.photo);
}

/** The map of an evening in play. It changes in one step, which can be undone. */
export async function redrawMap(view, id) {
  const { file, revision, photo } = await get(`/horde/evenings/${id}/map`, view.signal);
  const [editor, back] = [new MapEditor(file, view.signal), `#/horde/evening/${id}`];
  async function use() {
    const send = (drawn, at) => post(`/horde/evenings/${id}`, { revision: at, request: { do: "redraw", file: drawn } });
    const load = () => get(`/horde/evenings/${id}/map`).then((latest) => ({ ...latest, value: latest.file }));
    await saveEdit({ base: file, mine: editor.file, revision, send, load });
    location.hash = back;
  }
  view.bar(t("Correct the map"), back);
  view.show(editor.screen([], button(t("Play on this map"), use, { kind: "primary grow", icon: "check" })));
  editor.board.photo(photo && `/api/horde/photos/${id}`, 0.8);
}

class MapEditor {
  board = new Board();
  #tool = "wall";
  #thickness = 0.5;
  #earlier = [];
  #help = h("div.horde-line");
  #tally = h("div.row");
  #findings = h("div");
  #timer;

  constructor(file, signal, onChange = () => {}) {
    Object.assign(this, { file, signal, onChange });
    this.board.onTap = ({ x, y }) => this.#change(this.#after([[x, y]]));
    this.board.onGrab = () => (["crate", "entrance"].includes(this.#tool) ? null : this.#stroke());
    this.#pick(this.#tool);
    this.#show();
  }

  screen(extras, finish) {
    const tools = [["wall", t("Wall")], ["cover", t("Cover")], ["crate", t("Crate")], ["entrance", t("Entrance")], ["erase", t("Erase")]];
    return h("div.stage.horde-stage", this.board.element,
      h("div.horde-side",
        h("div.horde-scroll", segmented(tools, this.#tool, (tool) => this.#pick(tool)), this.#help, this.#tally, extras, this.#findings),
        h("footer", button(t("Undo"), () => this.#undo(), { icon: "undo", iconOnly: true }), finish)));
  }

  rename(name) {
    this.onChange((this.file = { ...this.file, name }));
  }

  #pick(tool) {
    this.#tool = tool;
    const help = {
      wall: t("Draw along a wall, or tap for a pillar. Two fingers zoom."),
      cover: t("Draw low cover: it is crossed freely, and blocks no sight."),
      crate: t("Tap where each crate stands. Tap it again to take it away."),
      entrance: t("Tap the edge at each entrance: three for each player."),
      erase: t("Rub out walls, cover, crates and entrances."),
    }[tool];
    const widths = [0.5, 1, 2].map((width) => [width, inches(width)]);
    fill(this.#help, h("small.muted.grow", help),
      ["wall", "cover"].includes(tool) && segmented(widths, this.#thickness, (width) => (this.#thickness = width)));
  }

  #wall(path) {
    return { points: straightened(this.file, path), thickness: this.#thickness, low: this.#tool === "cover" };
  }

  /** The file after a stroke or a tap of the tool in hand. */
  #after(path, file = this.file) {
    if (this.#tool === "crate") return toggleCrate(file, path[0]);
    if (this.#tool === "entrance") return toggleEntrance(file, path[0]);
    if (this.#tool === "erase") return erased(file, path.at(-1), RUBBER_PIXELS / this.board.camera.scale);
    return { ...file, walls: [...file.walls, this.#wall(path)] };
  }

  #stroke() {
    const cancel = () => this.#draw(this.file);
    if (this.#tool !== "erase") {
      const move = (path) => this.board.draw("over", [wallShape(this.#wall(path), this.file.colours)]);
      return { move, cancel, end: (path) => this.#change(this.#after(path)) };
    }
    let rubbed = this.file;
    return { move: (path) => this.#draw((rubbed = this.#after(path, rubbed))), cancel, end: () => this.#change(rubbed) };
  }

  #change(file) {
    if (JSON.stringify(file) === JSON.stringify(this.file)) return;
    this.#earlier.push(this.file);
    this.onChange((this.file = file));
    this.#show();
  }

  #undo() {
    if (this.#earlier.length === 0) return;
    this.onChange((this.file = { ...this.#earlier.pop(), name: this.file.name }));
    this.#show();
  }

  #draw(file) {
    const [width, height] = sizeOf(file);
    const ruled = (length, line) => Array.from({ length: Math.ceil(length / RULED_EVERY) - 1 }, (_, index) =>
      ({ points: line((index + 1) * RULED_EVERY), colour: "#00000030", width: 0.06 }));
    const lines = [...ruled(width, (x) => [[x, 0], [x, height]]), ...ruled(height, (y) => [[0, y], [width, y]])];
    this.board.show({ width, height, background: file.colours.floor, ground: [...lines, ...terrainShapes(file)] });
    this.board.draw("over", []);
  }

  #show() {
    const { crates, entrances } = counts(this.file);
    this.#draw(this.file);
    fill(this.#tally,
      h("span.chip", plural(crates, "{n} crate", "{n} crates")),
      h("span.chip", plural(entrances, "{n} entrance", "{n} entrances")),
      h("span.chip.muted", t("Lines are {n}″ apart", { n: RULED_EVERY })));
    clearTimeout(this.#timer);
    if (crates && entrances) this.#timer = setTimeout(() => attempt(() => this.#check(this.file)), CHECK_MS);
    else fill(this.#findings, h("p.notice.muted", t("The rules ask for five crates, and three entrances for each player.")));
  }

  async #check(file) {
    await whenReady(undefined, this.signal);
    const report = await post("/horde/library/map/check", { file }, this.signal);
    if (file.grid !== this.file.grid || file.walls !== this.file.walls) return;
    const crates = report.crates ?? [];
    // The next stroke saves these places, so that a crate that is moved keeps its letter.
    if (crates.length >= (file.lettering?.length ?? 1)) this.file = { ...this.file, lettering: crates.map(([, x, y]) => [x, y]) };
    const walks = crates.map(([letter, , , walk]) => `${letter}\u00a0${inches(walk)}`).join(" · ");
    this.board.draw("over", crates.map(([text, x, y]) => ({ x, y, text, colour: "#fff", height: 1.3 })));
    fill(this.#findings, h("div.stack", findings(report),
      walks && h("p.notice.horde-playable", h("b.good", t("Playable.")), " ", t("On foot from an entrance: {walks}. About 15 to 18″ makes a close game.", { walks }))));
  }
}
