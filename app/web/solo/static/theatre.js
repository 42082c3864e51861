// The board with its captions: showing a position, and acting out the steps that led to it.

import { sleep } from "/static/api.js";
import { Board } from "/static/board.js";
import { prefersStillness } from "/static/camera.js";
import { fill, h } from "/static/dom.js";
import { logLine, panel, segmented } from "/static/ui.js";
import { t } from "/static/words.js";

const MOVE_MS = 550; // roughly
const DICE_MS = 850;
const NEWS_MS = 200;
const RUN_MS = 3500; // a longer run of steps is acted out faster
const CAPTION_MS = 3500;
const CAPTION_LINES = 2;
const NEAR_ENOUGH = 0.72; // of a game's close-up, so that a laptop keeps the whole table
const MARGIN = 2; // inches round what is brought into view
const CENTRED = 0.4; // and the least share of the view on each side of its centre

export class Theatre {
  board = new Board();
  #title = h("p.solo-title");
  #caption = h("ul.log.solo-caption", { "aria-hidden": "true" });
  #log = h("ul.log.solo-log", { "aria-label": t("Log") });
  #panel = h("div.solo-panel");
  #fading;
  #hurried = false;

  constructor(game) {
    this.game = game;
    this.board.element.append(this.#title, this.#caption);
    this.board.element.classList.add("solo-board", game.boardClass);
    this.board.element.addEventListener("pointerdown", () => {
      this.#hurried = true;
      fill(this.#caption);
    });
    const tabs = segmented([["log", t("Log")], ["panel", t("Standings")]], "log", (tab) => (this.records.dataset.tab = tab));
    this.records = h("div.solo-records", { "data-tab": "log" }, tabs, this.#panel, this.#log);
  }

  show(scene, log) {
    this.#draw(scene);
    fill(this.#panel, panel(scene.panel));
    fill(this.#log, log.map(logLine));
  }

  /** Touching the board skips to the end. */
  async act(frames, ground, signal) {
    const hasDice = ({ lines }) => lines.some((line) => line.dice.length);
    const pause = (frame) => (hasDice(frame) ? DICE_MS : NEWS_MS);
    const total = frames.reduce((sum, frame) => sum + pause(frame) + (frame.moves.length ? MOVE_MS : 0), 0);
    const pace = Math.max(1, total / RUN_MS);
    this.#hurried = prefersStillness() || document.hidden;
    for (const frame of frames) {
      if (this.#hurried || signal.aborted) break;
      this.caption(frame.lines.slice(0, 1));
      await this.move(frame.moves, pace);
      const marks = frame.scene?.marks ?? [];
      if (frame.scene) this.#draw({ ...frame.scene, ground: [...ground.slice(0, frame.shared), ...frame.scene.ground] });
      this.board.draw("marks", marks);
      this.#watch(marks.flatMap((mark) => mark.points ?? []));
      this.caption(frame.lines);
      await sleep(pause(frame) / pace);
    }
    if (this.#hurried && frames.length) this.caption((frames.findLast(hasDice) ?? frames.at(-1)).lines);
  }

  move(moves, pace = 1) {
    this.#watch(moves.map(([, x, y]) => [x, y]));
    return this.board.animate(moves, pace);
  }

  /** The last few lines, favouring those with dice. */
  caption(lines) {
    const rolled = lines.filter((line) => line.dice.length).slice(-CAPTION_LINES);
    const room = CAPTION_LINES - rolled.length;
    const others = room ? lines.filter((line) => !line.dice.length).slice(-room) : [];
    fill(this.#caption, lines.filter((line) => rolled.includes(line) || others.includes(line)).map(logLine));
    clearTimeout(this.#fading);
    this.#fading = setTimeout(() => fill(this.#caption), CAPTION_MS);
  }

  /** Bring points into view, closing in on them if they are drawn small, and keep the caption off them. */
  async frame(points, closeUp = this.game.closeUp) {
    if (!points.length) return;
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { camera, svg } = this.board;
    const [x, y, view] = [(left + right) / 2, (top + bottom) / 2, svg.getBoundingClientRect()];
    const scale = closeUp && (camera.scale < NEAR_ENOUGH * closeUp ? closeUp : camera.scale);
    const roomy = scale && (CENTRED * Math.min(view.width, view.height)) / scale;
    await camera.reveal(x, y, Math.max(Math.max(right - left, bottom - top) / 2 + MARGIN, roomy), scale);
    this.#caption.classList.toggle("high", y > camera.toTable(view.left, view.top + view.height / 2)[1]);
  }

  #watch(points) {
    this.frame(points, 0);
  }

  #draw(scene) {
    this.board.show(scene);
    fill(this.#title, scene.title);
  }
}
