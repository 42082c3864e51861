// Shorthand for the picture on a game's card: the shapes of a Scene, 30 wide and 11 high.

export const [RED, BLUE, GREEN, GOLD, INK] = ["#d6453d", "#2f7ed8", "#3aa655", "#f0b323", "#1d1f24"];

export function box(x, y, width, height, fill, outline) {
  return { points: [[x, y], [x + width, y], [x + width, y + height], [x, y + height]], fill, outline };
}

export const cloth = (fill) => box(-5, -5, 40, 21, fill);
export const base = (x, y, fill, radius = 0.75) => ({ x, y, radius, fill, outline: INK });
export const arrow = (colour, ...points) => ({ points, colour, width: 0.18, arrow: true });
