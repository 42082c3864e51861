// Zero-sum matrix games, for the offline file. The rows maximise.

const TIE = 1e-9;
const LEAST_PIVOT = 1e-7;
const MOST_PIVOTS = 1000;

export const lowest = (values) => values.reduce((a, b) => Math.min(a, b));
export const highest = (values) => values.reduce((a, b) => Math.max(a, b));
export const transposed = (matrix) => matrix[0].map((_, column) => matrix.map((row) => row[column]));

export function gameValue(matrix) {
  if (matrix.length === 2 && matrix[0].length === 2) return twoByTwo(matrix[0][0], matrix[0][1], matrix[1][0], matrix[1][1]);
  const floor = highest(matrix.map(lowest));
  return lowest(transposed(matrix).map(highest)) - floor < TIE ? floor : solveGame(matrix).value;
}

function twoByTwo(a, b, c, d) {
  const floor = Math.max(Math.min(a, b), Math.min(c, d));
  return Math.min(Math.max(a, c), Math.max(b, d)) - floor < TIE ? floor : a - ((a - b) * (a - c)) / (a - b + d - c);
}

/** The value and both sides' mixes. Equal options get equal weight. */
export function solveGame(matrix) {
  const low = lowest(matrix.flat());
  const range = Math.max(highest(matrix.flat()) - low, LEAST_PIVOT);
  const [rows, columns] = [matrix.length, matrix[0].length];
  const table = [...matrix.map((row) => [...row.map((payoff) => 1 + (payoff - low) / range), 1]), [...Array(columns).fill(-1), 0]];
  const down = matrix.map((_, row) => [0, row]);
  const across = matrix[0].map((_, column) => [1, column]);
  for (let pivots = 0; pivots < MOST_PIVOTS; pivots++) {
    const gains = table[rows].slice(0, columns);
    const column = gains.indexOf(lowest(gains));
    if (gains[column] > -TIE) break;
    const row = leavingRow(table, column);
    pivot(table, row, column);
    [down[row], across[column]] = [across[column], down[row]];
  }
  const total = table[rows][columns];
  const mixes = [Array(rows).fill(0), Array(columns).fill(0)];
  across.forEach(([side, at], column) => side === 0 && (mixes[0][at] = Math.max(table[rows][column], 0) / total));
  down.forEach(([side, at], row) => side === 1 && (mixes[1][at] = Math.max(table[row][columns], 0) / total));
  return { value: low + (1 / total - 1) * range, mixes: [evened(mixes[0], matrix), evened(mixes[1], transposed(matrix))] };
}

/** Of the rows that tie for the tightest bound, the one with the largest pivot: sheets are full of ties. */
function leavingRow(table, column) {
  const bounds = table.slice(0, -1).map((row, at) => ({ at, entry: row[column], room: Math.max(row[row.length - 1], 0) }));
  const usable = bounds.filter(({ entry }) => entry > LEAST_PIVOT);
  const limit = lowest(usable.map(({ entry, room }) => (room + TIE) / entry));
  return usable.filter(({ entry, room }) => room / entry <= limit).reduce((a, b) => (b.entry > a.entry ? b : a)).at;
}

function pivot(table, row, column) {
  const entry = table[row][column];
  table[row] = table[row].map((value, at) => (at === column ? 1 : value) / entry);
  table.forEach((line, other) => {
    const factor = line[column];
    if (other !== row) line.forEach((value, at) => (line[at] = (at === column ? 0 : value) - factor * table[row][at]));
  });
}

function evened(mix, lines) {
  return lines.map((line) => {
    const alike = mix.filter((_, other) => line.every((payoff, at) => Math.abs(payoff - lines[other][at]) < LEAST_PIVOT));
    return alike.reduce((a, b) => a + b) / alike.length;
  });
}
