// An evening in play: it sends the players' taps, and keeps the board, the panel and any open sheet in step.

import { follow, get, post, STALE } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { shieldLastTap } from "/static/taps.js";
import { attempt, button, dialog } from "/static/ui.js";
import { t } from "/static/words.js";
import { panelFor } from "./panels.js";
import { showUntilReady } from "./ready.js";
import { correctionSheet, menuSheet, sheetFor } from "./sheets.js";
import { TableView } from "./table.js";
import { toldBox } from "./told.js";

export async function playEvening(view, id) {
  view.bar(t("The Horde"), "#/horde");
  await showUntilReady(view.element, view.signal);
  const evening = new Evening(await get(`/horde/evenings/${id}`, view.signal), view.signal);
  view.bar(evening.game.title, "#/horde", evening.hintButton, button(t("Menu"), () => evening.open(menuSheet), { icon: "menu", iconOnly: true, kind: "quiet" }));
  view.show(evening.element);
  evening.draw();
  await follow(id, () => evening.game.revision, (revision) => evening.refresh(revision), view.signal);
}

class Evening {
  /** The enemy that the players last tapped during their activation. */
  picked = null;
  /** While the next tap on the board puts something there: {question, request(spot)}. */
  placing = null;
  /** Whether a drag only corrects the map. */
  correcting = false;
  /** What the panel of an activation keeps until its model moves. */
  turn = {};
  /** {text, arrow}, until the position changes. */
  hint = null;
  hintButton = button(t("Hint"), () => this.#askForHint(), { icon: "hint", iconOnly: true, kind: "quiet" });

  #table = new TableView(this);
  #side = h("div.horde-side");
  #sheet = null; // {element, body, content(evening)}
  #sending = null;

  constructor(game, signal) {
    Object.assign(this, { game, signal, path: `/horde/evenings/${game.id}` });
    this.element = h("div.stage.horde-stage", this.#table.element, this.#side);
  }

  /** Ask the server for a change. A tap that comes while one is on its way is dropped. */
  send(request) {
    return this.#change(this.path, { request });
  }

  undo() {
    return this.#change(`${this.path}/undo`, {});
  }

  async refresh(revision = Infinity) {
    await this.#sending?.catch(() => {});
    if (revision <= this.game.revision) return;
    const game = await get(this.path, this.signal);
    if (game.revision > this.game.revision) this.#receive(game);
  }

  /** Change what the page alone remembers. */
  set(change) {
    Object.assign(this, change);
    this.draw();
  }

  /** Open a sheet whose `content(evening)` gives [title, ...elements], or null once it no longer applies. */
  open(content) {
    this.close();
    const [title, ...elements] = content(this);
    const body = h("div.stack", elements);
    this.#sheet = { element: dialog(title, body), body, content };
  }

  close() {
    this.#sheet?.element.close();
    this.#sheet = null;
  }

  place(question, request) {
    this.close();
    this.set({ placing: { question, request } });
  }

  placeModel(model) {
    this.place(t("Where does {name} stand?", { name: this.game.models[model].name }), (to) => ({ do: "stand", model, to }));
  }

  tapped(thing, spot) {
    const { placing, game } = this;
    if (placing) {
      this.placing = null;
      shieldLastTap();
      return attempt(() => this.send(placing.request(spot)));
    }
    const isEnemy = thing?.kind === "model" && game.models[thing.number].seat === 0;
    if (isEnemy && game.stage === "act" && this.picked !== thing.number && !this.correcting) this.set({ picked: thing.number });
    else if (thing && !["deploy", "over"].includes(game.stage)) this.open(sheetFor(thing));
  }

  dragged({ kind, number }, to) {
    const requests = {
      model: { do: this.correcting ? "stand" : "drag", model: number, to },
      token: { do: "token", token: number, to },
      relic: { do: "stock", cache: number, to },
    };
    return attempt(() => this.send(requests[kind]));
  }

  draw(moves = []) {
    const { game } = this;
    const { main, action, pad } = panelFor(this);
    const told = (game.stage !== "over" || game.unconfirmed) && toldBox(this);
    this.hintButton.hidden = !["choose", "act"].includes(game.stage) && !game.question;
    const inPlay = !["deploy", "over"].includes(game.stage);
    const footer = h("footer",
      button(t("Undo"), () => this.undo(), { icon: "undo", iconOnly: true, disabled: game.steps === 1 }),
      inPlay && button(t("Correct the table"), () => this.open(correctionSheet), { icon: "edit", iconOnly: true }),
      action);
    fill(this.#side, h("div.horde-scroll", this.hint && h("p.notice.horde-hint", this.hint.text), told, main), pad, footer);
    Object.assign(this.element.dataset, { stage: game.stage, revision: game.revision });
    this.#table.show(game, moves);
    if (!this.#sheet?.element.open) return;
    const sheet = this.#sheet.content(this);
    if (sheet) fill(this.#sheet.body, sheet.slice(1));
    else this.close();
  }

  async #askForHint() {
    const { revision } = this.game;
    const hint = await get(`${this.path}/hint`, this.signal);
    if (revision === this.game.revision) this.set({ hint });
  }

  #receive(game) {
    const isNext = game.steps === this.game.steps + 1;
    if (game.stage !== "act" || String(game.active) !== String(this.game.active)) this.picked = null;
    Object.assign(this, { game, hint: null });
    this.draw(isNext ? game.moves : []);
  }

  async #change(path, contents) {
    if (this.#sending) return this.draw();
    document.body.classList.add("horde-busy");
    try {
      this.#receive(await (this.#sending = post(path, { revision: this.game.revision, ...contents })));
    } catch (error) {
      this.draw();
      if (error.status === STALE) await this.refresh();
      throw error;
    } finally {
      this.#sending = null;
      document.body.classList.remove("horde-busy");
    }
  }
}
