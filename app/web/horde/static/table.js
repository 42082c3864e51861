// The board of an evening: arrows and rings over the game's own scene, the camera, and what a finger may pick up.

import { Board } from "/static/board.js";
import { fill, h } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { t } from "/static/words.js";
import { inches } from "./controls.js";
import { spreadOut } from "./spread.js";

const FINGER_PIXELS = 20;
const LEAST_PIXELS = { model: 12, token: 9, relic: 7, sign: 7 }; // radii: pieces are drawn larger than life where they would be smaller
const SIGN = 0.42; // inches, the radius of a token or a label
const FIRST_TOKEN = -100; // as a piece, counting down
const CLOSE_UP = 22; // pixels to an inch
const [ORDER, TRAIL, HALO] = ["#d92a1c", "#5b3fa0", "#fffffff0"];
const [INK, PAPER, TOKEN, GOLD] = ["#1d1f24", "#f6f3ea", "#4b3a5c", "#ffd84a"];

export class TableView {
  #board = new Board();
  #score = h("div.horde-score");
  #evening;
  #framed = null;
  #things = []; // what a finger may pick up: {kind, number, x, y, radius}, and where it is drawn
  #laidAt = null; // the scale

  constructor(evening) {
    const board = this.#board;
    this.#evening = evening;
    this.element = h("div.horde-table", this.#score, board.element);
    board.onTap = ({ x, y }) => evening.tapped(this.#thingAt([x, y]), [x, y]);
    board.onGrab = ({ x, y }) => this.#grab(this.#thingAt([x, y]));
    // Or the click that follows a tap would land on the sheet that the tap has opened.
    board.svg.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    new MutationObserver(() => board.camera.scale !== this.#laidAt && this.#layOut()).observe(board.svg, { attributeFilter: ["viewBox"] });
  }

  show(game, moves) {
    const [board, { order, question, models }] = [this.#board, game];
    const { ground, pieces } = game.scene;
    const rings = Object.entries({
      ready: game.stage === "choose" ? models.filter((model) => model.may_activate).map((model) => model.number) : [],
      selected: order ? [order.actor] : game.active,
      target: [order?.target, question?.subject, this.#evening.picked],
    });
    const ringed = (piece) => rings.filter(([, actors]) => actors.includes(piece.actor))
      .map(([name]) => ({ x: 0, y: 0, radius: 1.2 * models[piece.actor].radius, class: `ring ${name}` }));
    board.show({ // an acting model's first shape is the scene's own ring, which would hide its neighbours
      ...game.scene,
      ground: ground.filter((shape) => !("text" in shape)),
      pieces: [...signs(game), ...pieces.map((piece) => ({ ...piece, shapes: [...ringed(piece), ...piece.shapes.slice(Number(game.active.includes(piece.actor)))] }))],
    });
    if (game.photo && !board.svg.querySelector("image")) board.photo(`/api/horde/photos/${game.id}`, 0.55);
    board.draw("under", game.trails.flatMap(trailShapes));
    const hinted = this.#evening.hint?.arrow ?? [];
    board.draw("over", order ? orderShapes(game) : hinted.length > 1 ? trailShapes({ points: hinted }) : []);
    this.#things = thingsOf(game);
    this.#layOut();
    for (const { model, points: [[x, y], ...bends] } of moves.filter(({ model }) => board.piece(model))) {
      board.place(model, x, y);
      board.animate(bends.map((bend) => [model, ...bend, 0])).then(() => this.#layOut());
    }
    this.#showScore(game);
    this.#frame(game);
  }

  /** A piece that has been pushed aside is tied by a line to where it stands. */
  #layOut() {
    const [board, { scene }] = [this.#board, this.#evening.game];
    const pixel = 1 / (this.#laidAt = board.camera.scale);
    const drawn = this.#things.filter(({ piece }) => board.piece(piece));
    for (const thing of this.#things) Object.assign(thing, { size: Math.max(thing.radius, (LEAST_PIXELS[thing.kind] ?? 0) * pixel), at: [thing.x, thing.y] });
    const spots = spreadOut(drawn.map(({ x, y, size }) => ({ x, y, radius: size })), scene.width, scene.height);
    board.svg.style.setProperty("--swell", Math.max(1, (LEAST_PIXELS.sign * pixel) / SIGN));
    const ties = drawn.flatMap((thing, index) => {
      const [at, spot] = [(thing.at = spots[index]), [thing.x, thing.y]];
      board.place(thing.piece, ...at);
      board.piece(thing.piece).node.style.setProperty("--swell", thing.size / thing.radius);
      return distance(at, spot) > thing.size ? [{ points: [spot, at], colour: INK, width: pixel }, { x: thing.x, y: thing.y, radius: 2 * pixel, fill: INK }] : [];
    });
    board.draw("rings", ties);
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

  #thingAt(point) {
    const scale = this.#board.camera.scale;
    const beyond = (thing) => (distance(point, thing.at) - thing.size) * scale;
    const isHit = (thing) => distance(point, thing.at) * scale <= Math.max(FINGER_PIXELS, thing.size * scale);
    const rank = (thing) => (beyond(thing) <= 0 && thing.piece !== undefined ? -Infinity : beyond(thing));
    return this.#things.filter(isHit).reduce((best, thing) => (best && rank(best) <= rank(thing) ? best : thing), undefined);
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

function thingsOf({ models, tokens, caches }) {
  return [
    ...models.filter((model) => model.on_table).map((model) => ({ ...model, kind: "model", piece: model.number })),
    ...tokens.map((spot, number) => spot && { kind: "token", number, piece: FIRST_TOKEN - number, x: spot[0], y: spot[1], radius: SIGN }),
    ...caches.map((cache, number) => (cache.letter || cache.relics) && { ...cache, kind: cache.letter ? "crate" : "relic", number, radius: 0.5 }),
  ].filter(Boolean);
}

/** Orders name crates, entrances and tokens, so these are labelled larger than the scene labels them. */
function signs({ caches, entrances, tokens, scene }) {
  const sign = (x, y, text, radius, fill, colour) =>
    ({ x, y, angle: 0, shapes: [{ x: 0, y: 0, radius, fill, outline: colour, width: 0.05 }, { x: 0, y: 0, text: String(text), colour, height: 1.3 * radius }] });
  const inside = (at, side) => Math.max(0.6, Math.min(at, side - 0.6));
  return [
    ...entrances.map(([x, y], index) => sign(inside(x, scene.width), inside(y, scene.height), index + 1, SIGN, PAPER, INK)).reverse(),
    ...tokens.map((spot, index) => spot && { ...sign(...spot, index + 1, SIGN, TOKEN, PAPER), actor: FIRST_TOKEN - index }),
    ...caches.map(({ x, y, letter }) => letter && sign(x, y - 0.85, letter, 0.4, INK, GOLD)),
  ].filter(Boolean).map((piece, index) => ({ actor: -2 - index, ...piece }));
}

function trailShapes({ points }) {
  const [x, y] = points[0];
  if (points.length === 1) return [{ x, y, radius: 1.25, fill: `${TRAIL}30`, outline: TRAIL, width: 0.08 }];
  return [{ points: shortened(points, 0, 0.8), colour: `${TRAIL}c0`, width: 0.16, arrow: true }];
}

function orderShapes({ order: { arrow, actor, target, kind }, models }) {
  if (arrow.length < 2) return [];
  const [[x, y], { radius }] = [arrow.at(-1), models[actor]];
  if (kind === "FIGHT") return []; // the rings say who, and an arrow would hide their labels
  const points = shortened(arrow, radius + 0.3, (models[target]?.radius ?? 0) + 0.45);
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
