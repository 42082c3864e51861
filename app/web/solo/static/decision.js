// A person's decision: touches on the board go to the server, which answers with the orders that they could mean.

import { fill, h } from "/static/dom.js";
import { numberInput } from "/static/edits.js";
import { distance } from "/static/gestures.js";
import { attempt, button } from "/static/ui.js";
import { t } from "/static/words.js";

const SAME_SPOT_PIXELS = 12;
const MOST_PATH_POINTS = 120;
const MANY_OPTIONS = 6;

export class Decision {
  element = h("div.solo-decision");
  #prompt = null; // null while there is nothing to decide
  #touch = {};
  #asked = 0;
  #estimate = null; // the distance that the player has typed

  /** `consider(touch)` resolves to a prompt, and `commit(order)` plays. */
  constructor(theatre, consider, commit) {
    Object.assign(this, { theatre, board: theatre.board, game: theatre.game, consider, commit });
    this.board.onTap = (spot) => this.#prompt && attempt(() => this.#tap(spot));
    this.board.onGrab = (spot) => this.#prompt && this.#grab(spot);
  }

  /** Take the decision away, and show something else in its place. */
  close(...contents) {
    [this.#prompt, this.#touch] = [null, {}];
    this.#asked += 1;
    this.element.removeAttribute("aria-busy");
    this.board.ring({});
    for (const layer of ["under", "over"]) this.board.draw(layer, []);
    fill(this.element, contents);
  }

  open(prompt) {
    this.#show(prompt, {});
  }

  async touch(touch) {
    const asked = ++this.#asked;
    this.element.setAttribute("aria-busy", true);
    try {
      const prompt = await this.consider({ actor: this.#prompt?.actor, ...touch });
      if (prompt && asked === this.#asked) this.#show(prompt, touch);
    } finally {
      if (asked === this.#asked) this.element.removeAttribute("aria-busy");
    }
  }

  /** The same tap twice gives the order, or the first of those that it can mean. */
  #tap({ x, y, actor }) {
    const [prompt, last] = [this.#prompt, this.#touch];
    const touch = actor === null || this.game.tapsThrough(prompt) ? { path: [[x, y]] } : { piece: actor };
    const isNear = () => last.path && distance(last.path.at(-1), [x, y]) * this.board.camera.scale < SAME_SPOT_PIXELS;
    const isAgain = touch.path ? isNear() : last.piece === actor;
    const meant = prompt.options.filter(({ declines }) => !declines);
    const isOnlyPicking = meant.length === 1 && !prompt.areas.length && !prompt.targets.length;
    const isPlain = prompt.aimed || (isOnlyPicking && prompt.piece === prompt.actor && prompt.actors.length > 1);
    return isAgain && isPlain && meant.length ? this.#give(meant[0]) : this.touch(touch);
  }

  #grab(spot) {
    const actor = this.game.dragged(this.#prompt, spot, this.board);
    if (actor === null) return null;
    const thinned = (path) => path.filter((_, index) => index === path.length - 1 || index % Math.ceil(path.length / MOST_PATH_POINTS) === 0);
    return {
      move: (points) => this.board.draw("over", [{ points, colour: "#fff", width: 3 / this.board.camera.scale }]),
      end: (path) => attempt(() => this.touch({ actor, path: thinned(path) })),
      cancel: () => this.board.draw("over", []),
    };
  }

  #give({ order, preview }) {
    const input = preview.estimate && this.element.querySelector(".solo-estimate input");
    if (!input) return this.commit(order);
    input.dispatchEvent(new Event("change")); // a tap on the board leaves the field in focus
    return input.reportValidity() && this.commit(this.#estimate === null ? order : { ...order, amount: this.#estimate, by_eye: false });
  }

  #show(prompt, touch) {
    const isNewHand = !this.#prompt || this.#prompt.actor !== prompt.actor;
    [this.#prompt, this.#touch] = [prompt, touch];
    const { actor, actors, aimed, areas, guides, options, refused, targets } = prompt;
    this.board.ring({ ready: actors.filter((each) => each !== actor), target: targets, selected: [actor] });
    this.board.draw("under", [...areas.map(shade), ...guides]);
    const isObvious = aimed || options.filter(({ declines }) => !declines).length === 1;
    const sketch = isObvious ? options.flatMap(({ preview }) => (preview.sketch.length ? [preview.sketch] : []))[0] ?? [] : [];
    this.board.draw("over", !aimed && touch.path && refused.length ? cross(touch.path.at(-1), this.board) : sketch);
    if (isNewHand || touch.order) this.#frame(prompt, touch.order ? sketch : []);

    const isMany = options.length > MANY_OPTIONS;
    const change = (order) => attempt(() => this.touch({ order }));
    const focused = this.element.contains(document.activeElement) && document.activeElement.name;
    fill(this.element,
      h("div.solo-question", h("h2", prompt.question.title), !aimed && prompt.question.tip && h("p.muted", prompt.question.tip)),
      !aimed && refused.map(refusal),
      options.some(({ preview }) => preview.estimate) && estimate((typed) => (this.#estimate = typed)),
      h("div.solo-options", { class: isMany && "many" }, options.map((option, rank) => this.#button(option, aimed && rank === 0))),
      aimed && [this.game.tuners(options[0].order, change), refused.map(refusal)],
      (aimed || actors.length > 1 || targets.length > 0) && this.#chips(prompt),
      prompt.card && card(prompt.names[prompt.piece], prompt.card));
    const chosen = !aimed && this.element.querySelector(".solo-chips .chosen");
    if (chosen && !targets.length) chosen.parentElement.scrollLeft = chosen.offsetLeft - chosen.offsetWidth;
    if (focused) this.element.querySelector(`[name="${focused}"]`)?.focus();
    else this.element.parentElement?.scrollTo(0, 0);
  }

  #button(option, isFirst) {
    const { label, declines, preview: { odds, warning, sketch } } = option;
    const look = () => sketch.length && this.#prompt && this.board.draw("over", sketch);
    const notes = (odds.length > 0 || warning) && h("small", warning && h("b.solo-warning", warning), h("span", odds.join(" · ")));
    const kind = `solo-option ${isFirst ? "primary" : ""} ${declines ? "pass" : ""}`;
    return button([h("span", label), notes], () => this.#give(option), { kind, onpointerenter: look, onfocus: look });
  }

  /** The same as tapping the pieces, for a keyboard, and for those that are not on the table yet. */
  #chips({ actor, actors, aimed, names, targets }) {
    const chip = (piece, touch, kind) => button(names[piece], () => this.touch(touch), { kind: `small ${kind}`, "data-piece": piece });
    return h("div.solo-chips",
      aimed && button(t("Back"), () => this.touch({}), { icon: "close", kind: "small" }),
      targets.map((piece) => chip(piece, { piece }, "target")),
      actors.length > 1 && actors.filter((piece) => !targets.includes(piece))
        .map((piece) => chip(piece, { actor: piece }, piece === actor ? "chosen" : "")));
  }

  #frame({ actor, actors, areas, guides, targets }, sketch) {
    const pieces = (actor === null ? actors : [actor, ...targets]).map((each) => this.board.piece(each)).filter(Boolean);
    this.theatre.frame([
      ...pieces.map(({ x, y }) => [x, y]),
      ...areas.flatMap(({ runs }) => runs.flatMap(([left, right, y]) => [[left, y], [right, y]])),
      ...[...guides, ...sketch].flatMap((shape) => shape.points ?? [[shape.x, shape.y]]),
    ]);
  }
}

function shade({ cell, runs }) {
  const path = runs.map(([left, right, y]) => `M${left + cell / 2} ${y}H${right - cell / 2}`).join("");
  return { path, width: 1.5 * cell, class: "solo-area" };
}

function cross([x, y], board) {
  const arm = 8 / board.camera.scale;
  return [1, -1].map((slant) => ({ points: [[x - arm, y - slant * arm], [x + arm, y + slant * arm]], colour: "#c1121f", width: arm / 2 }));
}

const refusal = ([label, reason]) => h("p.solo-refusal", { role: "alert" }, label && h("b", label), reason);

function estimate(onChange) {
  const input = numberInput(null, onChange, { min: 0, max: 99, blank: true, placeholder: t("by the model's eye") });
  return h("label.solo-estimate", t("Your estimate, in inches"), input);
}

function card(name, { figures, notes }) {
  return figures.length > 0 && h("div.solo-profile",
    h("b", name),
    h("dl", figures.map(([label, value]) => h("div", h("dt", label), h("dd", String(value))))),
    notes.length > 0 && h("small.muted", notes.join(" · ")));
}
