// The shapes of a Scene (envs/render/scene.py) as SVG. Each is told by its fields. Any may add `class`.

import { svg } from "./dom.js";

const ANCHORS = { middle: "middle", left: "start", right: "end" };
const LETTERS = 16; // text is set this large and scaled down, since browsers round tiny fonts

export const degrees = (radians) => (radians * 180) / Math.PI;

/** `turn` is the angle of the piece that it belongs to, which a label undoes so as to stay upright. */
export function drawShape(shape, turn = 0) {
  const node = shapeNode(shape, turn);
  if (shape.class) node.classList.add(...shape.class.split(" "));
  return node;
}

function shapeNode(shape, turn) {
  if ("text" in shape) return label(shape, turn);
  if ("path" in shape) return svg("path", { d: shape.path, fill: "none", "stroke-width": shape.width });
  if ("colour" in shape) return line(shape);
  const paint = { fill: shape.fill ?? "none", stroke: shape.outline, "stroke-width": shape.width ?? 0.1 };
  if ("radius" in shape) return svg("circle", { cx: shape.x, cy: shape.y, r: Math.abs(shape.radius), ...paint });
  return svg("polygon", { points: shape.points.join(" "), ...paint });
}

function label({ x, y, text, colour, height = 1, anchor = "middle" }, turn) {
  const transform = `translate(${x} ${y}) rotate(${-degrees(turn)}) scale(${height / LETTERS})`;
  return svg("text", { transform, fill: colour, "font-size": LETTERS, "text-anchor": ANCHORS[anchor] }, text);
}

function line({ points, colour, width = 0.1, arrow }) {
  const stroke = svg("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": width });
  if (!arrow || points.length < 2) return stroke;
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const heading = Math.atan2(y - fromY, x - fromX);
  const corner = (turn) => [x + 2.4 * width * Math.cos(heading + turn), y + 2.4 * width * Math.sin(heading + turn)];
  return svg("g", stroke, svg("polygon", { points: [0, 2.3, -2.3].map(corner).join(" "), fill: colour }));
}

/** How far a piece's solid shapes reach from its centre. */
export function reach(shapes) {
  const extents = shapes.map((shape) => {
    if ("radius" in shape) return Math.hypot(shape.x, shape.y) < shape.radius ? shape.radius : 0;
    return "fill" in shape ? Math.max(...shape.points.map((point) => Math.hypot(...point))) : 0;
  });
  return Math.max(0.3, ...extents);
}
