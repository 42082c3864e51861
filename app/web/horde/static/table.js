// The board of an evening: arrows and rings over the game's own scene, the camera, and what a finger may pick up.

import { Board } from "/static/board.js";
import { fill, h } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { t } from "/static/words.js";
import { inches } from "./controls.js";

const FINGER_PIXELS = 20;
const FAVOURED_PIXELS = 6; // a model that could act wins a near tie
const LEAST_BASE_PIXELS = 17; // pieces are drawn larger than life where they would be smaller
const CLOSE_UP = 22; // pixels to an inch
const [ORDER, TRAIL, HALO] = ["#d92a1c", "#5b3fa0", "#fffffff0"];
const [INK, PAPER, TOKEN, GOLD] = ["#1d1f24", "#f6f3ea", "#4b3a5c", "#ffd84a"];

export class TableView {
  #board = new Board();
  #score = h("div.horde-score");
  #evening;
  #framed = null;

  constructor(evening) {
    const board = this.#board;
    this.#evening = evening;
    this.element = h("div.horde-table", this.#score, board.element);
    board.onTap = ({ x, y }) => evening.tapped(this.#thingAt([x, y]), [x, y]);
    board.onGrab = ({ x, y }) => this.#grab(this.#thingAt([x, y]));
    // Or the click that follows a tap would land on the sheet that the tap has opened.
    board.svg.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    const swell = () => board.svg.style.setProperty("--swell", Math.max(1, Math.min(LEAST_BASE_PIXELS / board.camera.scale, 1.55)));
    new MutationObserver(swell).observe(board.svg, { attributeFilter: ["viewBox"] });
  }

  show(game, moves) {
    const [board, { order, question }] = [this.#board, game];
    const { ground, pieces } = game.scene;
    board.show({ ...game.scene, ground: ground.filter((shape) => !("text" in shape)), pieces: [...signs(game), ...pieces] });
    if (game.photo && !board.svg.querySelector("image")) board.photo(`/api/horde/photos/${game.id}`, 0.55);
    board.draw("under", game.trails.flatMap(trailShapes));
    board.draw("over", order ? orderShapes(game) : []);
    board.ring({
      ready: game.stage === "choose" ? game.models.filter((model) => model.may_activate).map((model) => model.number) : [],
      selected: order ? [order.actor] : game.active,
      target: [order?.target, question?.subject, this.#evening.picked],
    });
    for (const { model, points: [[x, y], ...bends] } of moves.filter(({ model }) => board.piece(model))) {
      board.place(model, x, y);
      board.animate(bends.map((bend) => [model, ...bend, 0]));
    }
    this.#showScore(game);
    this.#frame(game);
  }

  #showScore({ turn, limits, forces }) {
    const out = forces.reduce((sum, force) => sum + force.relics_out, 0);
    const relics = Array.from({ length: limits.relics }, (_, index) => h(index < out ? "i.out" : "i"));
    fill(this.#score,
      h("b", turn ? t("Turn {turn} of {turns}", { turn, turns: limits.turns }) : t("Deployment")),
      h("span.muted", t("↑ North")),
      h("span.horde-relics", { role: "img", "aria-label": t("{n} of {needed} relics are out", { n: out, needed: limits.relics }) }, h("span.muted", t("Relics out")), relics));
  }

  /** The camera moves only when there is something new to look at. */
  #frame({ stage, order, question, active, models, trails, limits }) {
    const subjects = order ? [order.actor] : question ? [question.subject, ...active] : active;
    const key = JSON.stringify([subjects, order?.arrow, stage === "choose" && trails]);
    if (key === this.#framed) return;
    this.#framed = key;
    if (subjects.length === 0) return void this.#board.camera.fit();
    const spots = subjects.map((model) => [models[model].x, models[model].y]);
    if (order) spots.push(...order.arrow, ...trails.filter(({ model }) => model === order.actor).flatMap(({ points }) => points));
    const ends = [0, 1].map((axis) => spots.map((spot) => spot[axis])).map((all) => [Math.min(...all), Math.max(...all)]);
    const reach = Math.max(...ends.map(([low, high]) => (high - low) / 2));
    const radius = Math.max(reach + 3, stage === "act" ? limits.reveal + 2 : 6.5);
    this.#board.camera.reveal(...ends.map(([low, high]) => (low + high) / 2), radius, CLOSE_UP);
  }

  /** {kind, number, x, y, radius}, or undefined. */
  #thingAt(point) {
    const [{ models, tokens, caches, active }, scale] = [this.#evening.game, this.#board.camera.scale];
    const things = [
      ...models.filter((model) => model.on_table).map((model) => ({ ...model, kind: "model", isFavoured: model.may_activate || active.includes(model.number) })),
      ...tokens.map((spot, number) => spot && { kind: "token", number, x: spot[0], y: spot[1], radius: 0.5 }),
      ...caches.map((cache, number) => (cache.letter || cache.relics) && { ...cache, kind: cache.letter ? "crate" : "relic", number, radius: 0.5 }),
    ].filter(Boolean);
    const pixels = (thing) => distance(point, [thing.x, thing.y]) * scale;
    const rank = (thing) => pixels(thing) - (thing.isFavoured ? FAVOURED_PIXELS : 0);
    return things.filter((thing) => pixels(thing) <= Math.max(FINGER_PIXELS, thing.radius * scale)).sort((a, b) => rank(a) - rank(b))[0];
  }

  #grab(thing) {
    const [evening, board] = [this.#evening, this.#board];
    if (!thing || thing.kind === "crate" || evening.game.stage === "over") return null;
    const from = [thing.x, thing.y];
    function move(path) {
      const [x, y] = path.at(-1);
      const pixel = 1 / board.camera.scale;
      if (thing.kind === "model" && board.piece(thing.number)) board.place(thing.number, x, y);
      board.draw("over", [
        thing.seat > 0 && { x, y, radius: evening.game.limits.reveal + thing.radius, outline: `${TRAIL}99`, width: 1.5 * pixel, class: "dashed" },
        { points: [from, [x, y]], colour: TRAIL, width: 2 * pixel },
        { x, y, radius: Math.max(thing.radius, 24 * pixel), outline: TRAIL, width: 2 * pixel },
        { x, y: y - 48 * pixel, text: inches(distance(from, [x, y])), colour: "#fff", height: 20 * pixel, class: "horde-tape" },
      ].filter(Boolean));
    }
    return { move, end: (path) => evening.dragged(thing, path.at(-1)), cancel: () => evening.draw() };
  }
}

/** Orders name crates, entrances and tokens, so these are labelled larger than the scene labels them. */
function signs({ caches, entrances, tokens, scene }) {
  const sign = (x, y, text, radius, fill, colour) =>
    ({ x, y, angle: 0, shapes: [{ x: 0, y: 0, radius, fill, outline: colour, width: 0.05 }, { x: 0, y: 0, text: String(text), colour, height: 1.3 * radius }] });
  const inside = (at, side) => Math.max(0.6, Math.min(at, side - 0.6));
  return [
    ...entrances.map(([x, y], index) => sign(inside(x, scene.width), inside(y, scene.height), index + 1, 0.42, PAPER, INK)).reverse(),
    ...tokens.map((spot, index) => spot && sign(...spot, index + 1, 0.42, TOKEN, PAPER)),
    ...caches.map(({ x, y, letter }) => letter && sign(x, y - 0.85, letter, 0.4, INK, GOLD)),
  ].filter(Boolean).map((piece, index) => ({ ...piece, actor: -2 - index }));
}

function trailShapes({ points }) {
  const [x, y] = points[0];
  if (points.length === 1) return [{ x, y, radius: 1.25, fill: `${TRAIL}30`, outline: TRAIL, width: 0.08 }];
  return [{ points: shortened(points, 0, 0.8), colour: `${TRAIL}c0`, width: 0.16, arrow: true }];
}

function orderShapes({ order: { arrow, actor, target, kind }, models }) {
  if (arrow.length < 2) return [];
  const [[x, y], { radius }] = [arrow.at(-1), models[actor]];
  const points = shortened(arrow, radius + 0.3, (kind === "MOVE" ? 0 : models[target].radius) + 0.45);
  return [
    kind === "MOVE" && { x, y, radius, fill: `${ORDER}30`, outline: ORDER, width: 0.08 },
    { points, colour: HALO, width: 0.3 },
    { points, colour: ORDER, width: 0.2, arrow: true, class: kind === "SHOOT" ? "horde-arrow dashed" : "horde-arrow" },
  ].filter(Boolean);
}

/** A line less some inches at each end, so that it hides no piece. */
function shortened(points, start, end) {
  const toward = (from, to, length) => {
    const share = Math.min(length / distance(from, to) || 0, points.length === 2 ? 0.45 : 0.9);
    return from.map((at, axis) => at + share * (to[axis] - at));
  };
  return [toward(points[0], points[1], start), ...points.slice(1, -1), toward(points.at(-1), points.at(-2), end)];
}
