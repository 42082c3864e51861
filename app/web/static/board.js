// Any game's Scene as an SVG board, with touch, zoom and animation. All lengths are inches.

import { Camera, prefersStillness, tween } from "./camera.js";
import { fill, h, svg } from "./dom.js";
import { distance, listen } from "./gestures.js";
import { degrees, drawShape, reach } from "./shapes.js";
import { button } from "./ui.js";
import { t } from "./words.js";

const FINGER_PIXELS = 14; // a tap this near a piece's centre is on it, however small it is drawn
const MS_AN_INCH = 55;
const SHORTEST_MS = 240;
const LONGEST_MS = 900;

export class Board {
  /** ({x, y, actor}): `actor` is the piece that was tapped, or null. */
  onTap = () => {};
  /** ({x, y, actor}) as a drag begins: return {move(path), end(path), cancel()} to claim it, or null to pan. */
  onGrab = () => null;

  #cloth = svg("rect.cloth");
  #layers = Object.fromEntries(
    ["photo", "ground", "under", "rings", "pieces", "marks", "over"].map((name) => [name, svg(`g.${name}`)]),
  );
  #ground = []; // the JSON of each shape drawn, so that still ground is not drawn again
  #pieces = new Map();

  constructor() {
    this.svg = svg("svg", { role: "img", "aria-label": t("The table") }, this.#cloth, Object.values(this.#layers));
    this.camera = new Camera(this.svg);
    const tool = (label, icon, action) => button(label, action, { icon, iconOnly: true, kind: "small" });
    this.element = h("div.board", this.svg, h("div.zoom", { "data-repeats": true },
      tool(t("Zoom in"), "plus", () => this.camera.zoomBy(1.5)),
      tool(t("Zoom out"), "minus", () => this.camera.zoomBy(1 / 1.5)),
      tool(t("Whole table"), "fit", () => this.camera.fit()),
    ));
    listen(this.svg, this.camera, {
      tap: (point) => this.onTap(this.#spot(point)),
      grab: (point) => this.onGrab(this.#spot(point)),
    });
  }

  show({ width, height, background, ground = [], pieces = [], marks = [] }) {
    this.camera.setTable(width, height);
    for (const [name, value] of Object.entries({ width, height, fill: background })) this.#cloth.setAttribute(name, value);
    this.#showGround(ground);
    this.#pieces = new Map();
    fill(this.#layers.pieces, pieces.map((piece) => this.#addPiece(piece)));
    this.draw("marks", marks);
  }

  /** Replace the shapes of a layer: "under" or "over" the pieces. */
  draw(layer, shapes) {
    fill(this.#layers[layer], shapes.map((shape) => drawShape(shape)));
  }

  /** Ring some pieces, such as {selected: [3], ready: [1, 2], target: [7]}. */
  ring(actorsByClass) {
    const rings = Object.entries(actorsByClass).flatMap(([name, actors]) =>
      actors.map((actor) => this.piece(actor)).filter(Boolean).map(({ x, y, radius }) =>
        svg("circle.ring", { class: name, cx: x, cy: y, r: radius + 0.18 })));
    fill(this.#layers.rings, rings);
  }

  /** Lay a picture over the cloth and under the ground; null takes it away. */
  photo(href, opacity = 1) {
    const [width, height] = ["width", "height"].map((name) => this.#cloth.getAttribute(name));
    fill(this.#layers.photo, href && svg("image", { href, width, height, opacity, preserveAspectRatio: "none" }));
  }

  /** {x, y, angle, radius}, or undefined. */
  piece(actor) {
    return this.#pieces.get(actor);
  }

  /** Put a piece somewhere until the next `show`, as while it is dragged. */
  place(actor, x, y, angle = this.piece(actor).angle) {
    const { node } = Object.assign(this.piece(actor), { x, y, angle });
    node.setAttribute("transform", `translate(${x} ${y}) rotate(${degrees(angle)})`);
  }

  /** Walk pieces through waypoints, [actor, x, y, angle], all at once. A `pace` of 2 is twice as fast. */
  async animate(moves, pace = 1) {
    const actors = new Set(moves.map(([actor]) => actor).filter((actor) => this.piece(actor)));
    const posesOf = (actor) => moves.filter((move) => move[0] === actor).map((move) => move.slice(1));
    await Promise.all([...actors].map((actor) => this.#walk(actor, posesOf(actor), pace)));
  }

  #walk(actor, waypoints, pace) {
    const piece = this.piece(actor);
    const poses = [[piece.x, piece.y, piece.angle], ...waypoints];
    const legs = waypoints.map((pose, leg) => distance(poses[leg], pose) + 0.3); // a pivot takes time too
    const total = legs.reduce((sum, length) => sum + length);
    const ms = Math.max(SHORTEST_MS, Math.min(total * MS_AN_INCH, LONGEST_MS)) / pace;
    return tween(prefersStillness() ? 0 : ms, (share) => {
      let [leg, along] = [0, share * total];
      while (leg < legs.length - 1 && along > legs[leg]) along -= legs[leg++];
      const [[x, y, angle], [toX, toY, toAngle], part] = [poses[leg], poses[leg + 1], along / legs[leg]];
      const turn = Math.atan2(Math.sin(toAngle - angle), Math.cos(toAngle - angle));
      if (this.piece(actor) === piece) this.place(actor, x + part * (toX - x), y + part * (toY - y), angle + part * turn);
    });
  }

  #addPiece({ actor, x, y, angle, shapes }) {
    const node = svg("g.piece", { "data-actor": actor }, shapes.map((shape) => drawShape(shape, angle)));
    this.#pieces.set(actor, { node, radius: reach(shapes) });
    this.place(actor, x, y, angle);
    return node;
  }

  #showGround(shapes) {
    const texts = shapes.map((shape) => JSON.stringify(shape));
    const differs = texts.findIndex((text, index) => text !== this.#ground[index]);
    const kept = differs < 0 ? texts.length : differs;
    const layer = this.#layers.ground;
    while (layer.children.length > kept) layer.lastChild.remove();
    layer.append(...shapes.slice(kept).map((shape) => drawShape(shape)));
    this.#ground = texts;
  }

  #spot([x, y]) {
    const near = [...this.#pieces]
      .map(([actor, piece]) => ({ actor, radius: piece.radius, away: distance([x, y], [piece.x, piece.y]) }))
      .filter(({ actor, radius, away }) => actor >= 0 && away <= Math.max(radius, FINGER_PIXELS / this.camera.scale))
      .sort((first, second) => first.away - second.away);
    return { x, y, actor: near[0]?.actor ?? null };
  }
}
