// A map's file (docs/cqb-files.md) as shapes, and the changes that a finger makes to it.

import { svg } from "/static/dom.js";
import { distance } from "/static/gestures.js";
import { drawShape } from "/static/shapes.js";

const [FLOOR, WALL, OBSTACLE, CRATE, ENTRANCE] = ".#oCE";
const [WOOD, DOOR] = ["#b9792f", "#2f7ed8"];
const DOOR_INCHES = 3;
const WOBBLE = 0.8; // inches by which a stroke may stray and still be one straight wall

const rowsOf = (file) => file.grid.split("\n");
const isEntrance = (mark) => "E1234".includes(mark);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export function sizeOf(file) {
  const rows = rowsOf(file);
  return [rows[0].length * file.square, rows.length * file.square];
}

export function terrainShapes(file) {
  const { square, colours } = file;
  const runs = (pattern, colour, grow = 0) =>
    rowsOf(file).flatMap((marks, row) =>
      [...marks.matchAll(pattern)].map(({ index, 0: run }) => {
        const [left, top] = [index * square - grow, row * square - grow];
        const [right, bottom] = [(index + run.length) * square + grow, (row + 1) * square + grow];
        return { points: [[left, top], [right, top], [right, bottom], [left, bottom]], fill: colour, outline: colour, width: 0.06 };
      }));
  const walls = (low) => file.walls.filter((wall) => wall.low === low).map((wall) => wallShape(wall, colours));
  return [
    ...runs(/o+/g, colours.obstacle), ...walls(true), ...runs(/#+/g, colours.wall), ...walls(false),
    ...runs(/[E1-4]+/g, DOOR), ...runs(/C+/g, WOOD, 0.3),
  ];
}

export function wallShape({ points, thickness, low }, colours) {
  return { points: points.length > 1 ? points : [points[0], points[0]], colour: low ? colours.obstacle : colours.wall, width: thickness };
}

export function thumbnail(file) {
  const [width, height] = sizeOf(file);
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg("rect", { width, height, fill: file.colours.floor }), terrainShapes(file).map((shape) => drawShape(shape)));
}

export function counts(file) {
  const rows = rowsOf(file);
  const blocks = (belongs) =>
    rows.flatMap((marks, row) => [...marks].filter((mark, column) =>
      belongs(mark) && marks[column - 1] !== mark && rows[row - 1]?.[column] !== mark)).length;
  return { crates: blocks((mark) => mark === CRATE), entrances: blocks(isEntrance) };
}

/** A stroke as a few straight walls, on the half inch, and square to the table where they nearly are. */
export function straightened(file, path) {
  const size = sizeOf(file);
  const points = corners(path).map((point) => point.map((at, axis) => clamp(Math.round(2 * at) / 2, 0, size[axis])));
  for (const [index, point] of points.entries()) {
    const from = points[index - 1];
    const axis = from && [0, 1].find((each) => 8 * Math.abs(point[each] - from[each]) < distance(from, point));
    if (axis !== undefined) point[axis] = from[axis];
  }
  return points.filter((point, index) => index === 0 || distance(point, points[index - 1]) > 0);
}

function corners(path) {
  if (path.length < 3) return path;
  const strays = path.map((point) => gapToSegment(point, path[0], path.at(-1)));
  const furthest = strays.indexOf(Math.max(...strays));
  if (strays[furthest] < WOBBLE) return [path[0], path.at(-1)];
  return [...corners(path.slice(0, furthest + 1)).slice(0, -1), ...corners(path.slice(furthest))];
}

function gapToSegment([x, y], [fromX, fromY], [toX, toY]) {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const share = clamp(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return distance([x, y], [fromX + share * dx, fromY + share * dy]);
}

/** Change the grid through an array of rows, and the row and column that are nearest to a point. */
function repaint(file, [x, y], change) {
  const grid = rowsOf(file).map((marks) => [...marks]);
  change(grid, clamp(Math.floor(y / file.square), 0, grid.length - 1), clamp(Math.floor(x / file.square), 0, grid[0].length - 1));
  return { ...file, grid: grid.map((marks) => marks.join("")).join("\n") };
}

function clearBlock(grid, row, column, mark = grid[row][column]) {
  if (grid[row]?.[column] !== mark) return;
  grid[row][column] = FLOOR;
  for (const [down, across] of [[0, 1], [1, 0], [0, -1], [-1, 0]]) clearBlock(grid, row + down, column + across, mark);
}

/** The squares within `reach` inches of one, nearest first. */
function squaresNear(file, grid, row, column, reach) {
  const away = (square) => distance(square, [row, column]) * file.square;
  return grid.flatMap((marks, down) => marks.map((_, across) => [down, across]))
    .filter((square) => away(square) <= reach).sort((first, second) => away(first) - away(second));
}

/** Put a crate down, or take away the one that is there. */
export function toggleCrate(file, point) {
  return repaint(file, point, (grid, row, column) => {
    const there = squaresNear(file, grid, row, column, 1.5).find(([down, across]) => grid[down][across] === CRATE);
    if (there) clearBlock(grid, ...there);
    else grid[row][column] = CRATE;
  });
}

/** Open an entrance in the nearest edge, or take away the one that is there. */
export function toggleEntrance(file, point) {
  return repaint(file, point, (grid, row, column) => {
    const [lastRow, lastColumn] = [grid.length - 1, grid[0].length - 1];
    const half = Math.floor(DOOR_INCHES / file.square / 2);
    const along = (at, last) => Array.from({ length: 2 * half + 1 }, (_, step) => clamp(at, half + 1, last - half - 1) - half + step);
    const squares = Math.min(row, lastRow - row) <= Math.min(column, lastColumn - column)
      ? along(column, lastColumn).map((across) => [2 * row < lastRow ? 0 : lastRow, across])
      : along(row, lastRow).map((down) => [down, 2 * column < lastColumn ? 0 : lastColumn]);
    const there = squares.find(([down, across]) => isEntrance(grid[down][across]));
    if (there) clearBlock(grid, ...there);
    else for (const [down, across] of squares) grid[down][across] = ENTRANCE;
  });
}

/** Rub out each straight stretch of wall, and each square, within `reach` of a point. */
export function erased(file, point, reach) {
  const walls = file.walls.flatMap((wall) => {
    const { points, thickness } = wall;
    const isHit = (from, to) => gapToSegment(point, from, to) <= reach + thickness / 2;
    if (points.length === 1) return isHit(points[0], points[0]) ? [] : [wall];
    const pieces = [[points[0]]];
    for (const [index, to] of points.slice(1).entries()) {
      if (isHit(points[index], to)) pieces.push([]);
      pieces.at(-1).push(to);
    }
    return pieces.filter((piece) => piece.length > 1).map((piece) => ({ ...wall, points: piece }));
  });
  return repaint({ ...file, walls }, point, (grid, row, column) => {
    for (const [down, across] of squaresNear(file, grid, row, column, reach)) {
      if ([FLOOR, WALL, OBSTACLE].includes(grid[down][across])) grid[down][across] = FLOOR;
      else clearBlock(grid, down, across);
    }
  });
}
