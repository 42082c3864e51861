// Pieces are drawn large enough to read and to tap, and pushed apart where they would then overlap.

const ROUNDS = 60;
const SLACK = 0.02; // of two pieces' radii: bases in contact are left as they stand

/** Where to draw discs {x, y, radius} so that none hides another, as [x, y] for each. */
export function spreadOut(discs, width, height) {
  const spots = discs.map(({ x, y }) => [x, y]);
  for (let round = 0, moved = true; moved && round < ROUNDS; round++) {
    moved = false;
    for (const [index, spot] of spots.entries()) {
      for (const [earlier, other] of spots.slice(0, index).entries()) {
        const room = discs[index].radius + discs[earlier].radius;
        const apart = Math.hypot(spot[0] - other[0], spot[1] - other[1]);
        if (apart >= room * (1 - SLACK)) continue;
        const angle = apart > 0 ? Math.atan2(spot[1] - other[1], spot[0] - other[0]) : index;
        for (const [axis, share] of [Math.cos(angle), Math.sin(angle)].entries()) {
          spot[axis] += (share * (room - apart)) / 2;
          other[axis] -= (share * (room - apart)) / 2;
        }
        moved = true;
      }
      const margin = 0.75 * discs[index].radius;
      for (const [axis, side] of [width, height].entries()) spot[axis] = Math.max(margin, Math.min(spot[axis], side - margin));
    }
  }
  return spots;
}
