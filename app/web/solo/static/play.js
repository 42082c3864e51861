// A game in play. The server holds it: this only shows the latest, and sends what the player decides.

import { ApiError, finish, follow, get, post, put, STALE } from "/static/api.js";
import { fill, h } from "/static/dom.js";
import { attempt, button, dialog, exportLink, field, link, segmented, showCompiling, toast } from "/static/ui.js";
import { t } from "/static/words.js";
import { Decision } from "./decision.js";
import { GAMES, rulesButton } from "./games.js";
import { start } from "./lobby.js";
import { Theatre } from "./theatre.js";

export async function openGame(view, id) {
  await showCompiling(view.element, await post(`/solo/games/${id}/rules`), view.signal);
  return get(`/solo/games/${id}`, view.signal);
}

/** What a result was won under. */
function terms({ plan, seats, judged_by_eye: isJudged }) {
  const levels = new Set(seats.map(({ level }) => level).filter(Boolean));
  return [
    ...[...levels].map((level) => t("against {level}", { level })),
    t("{version} rules", { version: plan.rules }),
    Object.keys(plan.house_rules).length > 0 && t("House rules"),
    isJudged && plan.exact && t("Exact measures"),
  ].filter(Boolean).join(" · ");
}

export async function play(view, id) {
  const path = `/solo/games/${id}`;
  let latest = await openGame(view, id); // as last heard
  let shown = latest; // as on the screen: a tap is meant for this one
  let [talking, acting] = [Promise.resolve(), Promise.resolve()];

  const game = GAMES[latest.plan.game];
  const theatre = new Theatre(game);
  const decision = new Decision(theatre, consider, (order) => change(post, "moves", { order, since: shown.moment }));
  const [header, status, side] = [h("div.solo-header"), h("div.solo-status"), h("div.side.solo-side")];

  /** One exchange at a time, so that no step is acted out twice. */
  function talk(request) {
    const turn = talking.then(request).then((heard) => heard && hear(heard));
    talking = turn.catch(() => {});
    return turn;
  }

  function hear(heard) {
    latest = heard;
    acting = acting.then(() => present(heard));
    if (heard.job) finish(heard.job, undefined, view.signal).catch((error) => error.status === 422 && showFault(error));
  }

  /** News of a revision can come after the reply that went past it. Asking again would then drop the player's touch. */
  const refresh = (revision = Infinity) => talk(() => revision > latest.revision && get(`${path}?since=${latest.moment}`, view.signal));

  async function change(send, route, body = {}, { revision } = shown) {
    wait();
    try {
      await talk(() => send(`${path}/${route}`, { revision, ...body }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(error.message, "bad");
      await (error.status === STALE ? refresh() : present({ ...latest, frames: [] }));
    }
  }

  function consider(touch) {
    return shown === latest ? post(`${path}/touch`, { revision: shown.revision, ...touch }, view.signal) : null;
  }

  async function hint() {
    const asked = shown;
    const order = await finish(await post(`${path}/hint`, { revision: asked.revision }), undefined, view.signal);
    if (asked === latest && side.dataset.state === "asking") await decision.touch({ order });
  }

  async function present(heard) {
    if (heard.frames.length) wait();
    await theatre.act(heard.frames, heard.scene.ground, view.signal);
    theatre.show(heard.scene, heard.log);
    fill(status, !heard.curtain && heard.status.map((text) => h("span.chip", text)));
    if (heard.revision !== latest.revision || heard.job) return;
    shown = latest;
    if (heard.verdicts) conclude();
    else if (heard.curtain) drawCurtain();
    else ask();
  }

  function enter(state, ...heading) {
    Object.assign(side.dataset, { state, revision: shown.revision });
    const tool = (label, icon, action, isUsable) => button(label, action, { icon, kind: "small", disabled: !isUsable });
    fill(header, h("span.grow", heading),
      tool(t("Undo"), "undo", () => change(post, "undo"), shown.may_undo && state !== "waiting"),
      state !== "over" && tool(t("Hint"), "hint", hint, state === "asking"));
  }

  const seatTag = ({ name, colour }) => h("b.solo-tag", { style: { "--colour": colour } }, name);

  function wait() {
    if (side.dataset.state === "waiting") return;
    enter("waiting", h("span.muted.solo-waiting", t("Play goes on…")));
    decision.close();
  }

  function ask() {
    const { mover: seat, topic, chores } = shown;
    const delegate = () => change(put, "standing", { seat, topic, standing: "bot" });
    enter("asking", seatTag(shown.seats[seat]));
    fill(status, shown.status.map((text) => h("span.chip", text)));
    if (chores.some(([chore]) => chore === topic)) {
      header.firstChild.after(button(t("Auto"), delegate, { kind: "small", title: t("Leave this to a bot from now on") }));
    }
    decision.close();
    decision.open(shown.prompt);
  }

  function drawCurtain() {
    const seat = shown.seats[shown.mover];
    enter("curtain", seatTag(seat));
    decision.close(h("h2", t("A secret choice")), h("p.muted", t("The others look away.")),
      button(t("Only {name} is looking", { name: seat.name }), ask, { kind: "primary" }));
  }

  function conclude() {
    const verdict = ([seat, text]) => h("h2", shown.verdicts.length > 1 && seatTag(shown.seats[seat]), text);
    enter("over", h("b", t("Game over")));
    decision.close(h("div.solo-verdict", shown.verdicts.map(verdict), h("p.muted", shown.scene.title), h("small.muted", terms(shown))),
      h("div.row",
        link(t("Replay"), `#/solo/replay/${id}`, { icon: "replay", kind: "grow" }),
        button(t("Play again"), () => start(view, shown.plan), { icon: "play", kind: "primary grow" })));
    theatre.board.camera.fit();
  }

  function showFault({ message }) {
    shown = latest;
    enter("fault");
    decision.close(h("p.notice.bad", message), button(t("Try again"), () => refresh()));
  }

  function openMenu() {
    const modes = [["ask", t("Ask me")], ["always", t("Always")], ["never", t("Never")], ["bot", t("As a bot")]];
    const rows = [...latest.topics.map((topic) => [...topic, modes]), ...latest.chores.map((chore) => [...chore, [modes[0], modes.at(-1)]])];
    const ordersOf = ({ player, standing }, seat) => player === "person" && [
      h("h3.row", t("Standing orders"), seatTag(latest.seats[seat])),
      rows.map(([topic, label, offered]) => field(label, segmented(offered, standing[topic] ?? "ask",
        (mode) => change(put, "standing", { seat, topic, standing: mode }, latest)))),
    ];
    dialog(t("This game"),
      h("div.row", link(t("Replay"), `#/solo/replay/${id}`, { icon: "replay", kind: "grow" }), exportLink(id, { kind: "grow" })),
      h("p.muted", terms(latest)),
      rows.length > 0 && latest.seats.map(ordersOf));
  }

  const quiet = { iconOnly: true, kind: "quiet" };
  view.bar(latest.title, "#/solo", rulesButton(game, quiet), button(t("This game"), openMenu, { icon: "menu", ...quiet }));
  view.show(h("div.stage", theatre.board.element, fill(side, status, header, decision.element, theatre.records)));
  wait();
  hear(latest);
  attempt(() => follow(id, () => latest.revision, refresh, view.signal));
}
