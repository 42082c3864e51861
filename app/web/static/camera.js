// Which part of the table an SVG element shows.

const MARGIN = 0.4; // inches round the table
const MOST_PIXELS = 90; // to an inch
const GLIDE_MS = 280;

/** Call `draw` with a share from 0 to 1 on each frame. A hidden page, which gets no frames, skips to the end. */
export function tween(ms, draw) {
  if (ms <= 0 || document.hidden) return Promise.resolve(draw(1));
  const start = performance.now();
  return new Promise((resolve) => {
    requestAnimationFrame(function frame() {
      const share = Math.min((performance.now() - start) / ms, 1);
      draw(share * share * (3 - 2 * share));
      if (share < 1) requestAnimationFrame(frame);
      else resolve();
    });
  });
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Camera {
  #element;
  #table = [1, 1];
  #centre = [0.5, 0.5];
  #zoom = 1; // 1 shows the whole table
  #glides = 0;

  constructor(element) {
    this.#element = element;
    new ResizeObserver(() => this.#apply()).observe(element);
  }

  /** Pixels to an inch. */
  get scale() {
    return this.#zoom * this.#fitting;
  }

  get #size() {
    return [this.#element.clientWidth || 1, this.#element.clientHeight || 1];
  }

  get #fitting() {
    return Math.min(...this.#size.map((pixels, axis) => pixels / (this.#table[axis] + 2 * MARGIN)));
  }

  setTable(width, height) {
    if (width === this.#table[0] && height === this.#table[1]) return;
    [this.#table, this.#centre, this.#zoom] = [[width, height], [width / 2, height / 2], 1];
    this.#apply();
  }

  /** The point of the table that is under a point of the window. */
  toTable(clientX, clientY) {
    const box = this.#element.getBoundingClientRect();
    const offsets = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
    return offsets.map((pixels, axis) => this.#centre[axis] + pixels / this.scale);
  }

  pan(dx, dy) {
    this.#glides += 1;
    this.#centre = [this.#centre[0] - dx / this.scale, this.#centre[1] - dy / this.scale];
    this.#apply();
  }

  /** The point `about` stays where it is on the screen. */
  zoomBy(factor, about = this.#centre) {
    const zoom = Math.max(1, Math.min(this.#zoom * factor, MOST_PIXELS / this.#fitting));
    this.#glides += 1;
    this.#centre = about.map((at, axis) => at + ((this.#centre[axis] - at) * this.#zoom) / zoom);
    this.#zoom = zoom;
    this.#apply();
  }

  fit() {
    return this.#glide(this.#centre, 1);
  }

  /** Bring all within `radius` of a point into view, at `leastScale` pixels to an inch if there is room. */
  reveal(x, y, radius, leastScale = 0) {
    const roomy = Math.min(...this.#size) / (2 * radius);
    const zoom = Math.max(1, Math.min(Math.max(this.scale, leastScale), roomy) / this.#fitting);
    const centre = [x, y].map((at, axis) => {
      const slack = Math.max(this.#size[axis] / (2 * zoom * this.#fitting) - radius, 0);
      return Math.max(at - slack, Math.min(this.#centre[axis], at + slack));
    });
    return this.#glide(centre, zoom);
  }

  #glide(centre, zoom) {
    const [glide, fromCentre, fromZoom] = [++this.#glides, this.#centre, this.#zoom];
    return tween(prefersStillness() ? 0 : GLIDE_MS, (share) => {
      if (glide !== this.#glides) return;
      this.#centre = fromCentre.map((from, axis) => from + share * (centre[axis] - from));
      this.#zoom = fromZoom + share * (zoom - fromZoom);
      this.#apply();
    });
  }

  #apply() {
    const spans = this.#size.map((pixels) => pixels / this.scale);
    this.#centre = this.#centre.map((at, axis) => {
      const middle = this.#table[axis] / 2;
      const slack = Math.max(middle + MARGIN - spans[axis] / 2, 0);
      return Math.max(middle - slack, Math.min(at, middle + slack));
    });
    const corner = this.#centre.map((at, axis) => at - spans[axis] / 2);
    this.#element.setAttribute("viewBox", [...corner, ...spans].join(" "));
  }
}
