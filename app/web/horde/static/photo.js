// A photo taken at a slant, made into a view from above: the players mark the table's four corners on it.

import { h, svg } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { button, dialog, toast } from "/static/ui.js";
import { t } from "/static/words.js";

const READ_PIXELS = 1800; // the longer side of the photo, and then of the result
const KEPT_PIXELS = 1100;
const INSET = 0.08;

/** A JPEG in the proportions of the table's size, or null if the players gave up. */
export async function squaredUp(file, size) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return toast(t("This browser cannot read that picture. Try a JPEG."), "bad");
  const source = canvasOf([bitmap.width, bitmap.height], READ_PIXELS);
  source.getContext("2d").drawImage(bitmap, 0, 0, source.width, source.height);
  const corners = await askForCorners(source);
  return corners && new Promise((resolve) => warp(source, corners, size).toBlob(resolve, "image/jpeg", 0.85));
}

function canvasOf(size, longest) {
  const [width, height] = size.map((side) => Math.max(1, Math.round((side * longest) / Math.max(...size))));
  return h("canvas", { width, height });
}

/** Clockwise from the one that will be at the top left. */
function askForCorners(source) {
  const { width, height } = source;
  const corners = [[INSET, INSET], [1 - INSET, INSET], [1 - INSET, 1 - INSET], [INSET, 1 - INSET]].map(([x, y]) => [x * width, y * height]);
  const outline = svg("polygon");
  const handles = corners.map(() => svg("circle", { r: READ_PIXELS / 36 }));
  const overlay = svg("svg", { viewBox: `0 0 ${width} ${height}` }, outline, handles);
  let held = -1;

  function draw() {
    outline.setAttribute("points", corners.join(" "));
    for (const [index, [x, y]] of corners.entries()) handles[index].setAttribute("transform", `translate(${x} ${y})`);
  }
  function follow(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(overlay.getScreenCTM().inverse());
    if (event.type === "pointerdown") {
      const away = corners.map((corner) => distance(corner, [x, y]));
      held = away.indexOf(Math.min(...away));
      overlay.setPointerCapture(event.pointerId);
    } else if (!overlay.hasPointerCapture(event.pointerId)) return;
    corners[held] = [x, y];
    draw();
  }
  for (const type of ["pointerdown", "pointermove"]) overlay.addEventListener(type, follow);
  draw();

  return new Promise((resolve) => {
    const sheet = dialog(t("Where are the table's corners?"),
      h("p.muted", t("Drag each ring to a corner. The photo is then straightened to fit the map.")),
      h("div.horde-corners", source, overlay),
      button(t("Use this photo"), () => sheet.close("use"), { kind: "primary" }));
    sheet.addEventListener("close", () => resolve(sheet.returnValue === "use" ? corners : null));
  });
}

/** The projective map from the unit square to four corners. */
function projection([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const alongU = (skewX * (y3 - y2) - (x3 - x2) * skewY) / determinant;
  const alongV = ((x1 - x2) * skewY - skewX * (y1 - y2)) / determinant;
  const axis = (first, second, last) => (u, v) =>
    ((second - first + alongU * second) * u + (last - first + alongV * last) * v + first) / (alongU * u + alongV * v + 1);
  return [axis(x0, x1, x3), axis(y0, y1, y3)];
}

function warp(source, corners, size) {
  const result = canvasOf(size, KEPT_PIXELS);
  const { width, height } = result;
  const image = new ImageData(width, height);
  const from = new Uint32Array(source.getContext("2d").getImageData(0, 0, source.width, source.height).data.buffer);
  const [to, [xOf, yOf]] = [new Uint32Array(image.data.buffer), projection(corners)];
  const within = (at, side) => Math.max(0, Math.min(Math.floor(at), side - 1));
  for (let row = 0; row < height; row += 1) {
    for (let column = 0; column < width; column += 1) {
      const [u, v] = [(column + 0.5) / width, (row + 0.5) / height];
      to[row * width + column] = from[within(yOf(u, v), source.height) * source.width + within(xOf(u, v), source.width)];
    }
  }
  result.getContext("2d").putImageData(image, 0, 0);
  return result;
}
