// Fingers and the mouse on a board: a tap, a drag that the page may claim, and otherwise panning and zooming.

const TAP_PIXELS = 8;

/** `tap(point)`; `grab(point)` returns {move(path), end(path), cancel()} to claim a drag. Points are inches. */
export function listen(element, camera, { tap, grab }) {
  const fingers = new Map();
  let press = null; // the lone finger's: {pixel, path, moved, drag}

  const pixelOf = (event) => [event.clientX, event.clientY];

  function abandon() {
    press?.drag?.cancel?.();
    press = null;
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button > 0) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixelOf(event));
    abandon();
    if (fingers.size === 1) press = { pixel: pixelOf(event), path: [camera.toTable(...pixelOf(event))] };
  });

  element.addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), pixelOf(event)];
    if (!from) return;
    if (press && !press.moved) {
      if (distance(press.pixel, to) < TAP_PIXELS) return;
      Object.assign(press, { moved: true, drag: grab(press.path[0]) });
    }
    fingers.set(event.pointerId, to);
    if (press?.drag) {
      press.path.push(camera.toTable(...to));
      press.drag.move?.(press.path);
      return;
    }
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) camera.zoomBy(distance(other, to) / (distance(other, from) || 1), camera.toTable(...other));
    camera.pan(...to.map((at, axis) => (at - from[axis]) / fingers.size));
  });

  element.addEventListener("pointerup", (event) => {
    const ended = fingers.delete(event.pointerId) && press;
    press = null;
    if (ended?.drag) ended.drag.end?.(ended.path);
    else if (ended && !ended.moved) tap(ended.path[0]);
  });

  element.addEventListener("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    abandon();
  });

  function onWheel(event) {
    event.preventDefault();
    camera.zoomBy(Math.exp(-Math.max(-60, Math.min(event.deltaY, 60)) / 250), camera.toTable(...pixelOf(event)));
  }
  element.addEventListener("wheel", onWheel, { passive: false });
}

export function distance([x, y], [otherX, otherY]) {
  return Math.hypot(x - otherX, y - otherY);
}
