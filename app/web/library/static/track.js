// Drawing a track: one stroke makes the loop, and its corners are then dragged into place. Every change is saved.

import { get, post, put } from "/static/api.js";
import { Board } from "/static/board.js";
import { fill, h } from "/static/dom.js";
import { saveEdit } from "/static/edits.js";
import { distance } from "/static/gestures.js";
import { attempt, button, field, link } from "/static/ui.js";
import { number, t } from "/static/words.js";

const USUAL = { table: [180 / 2.54, 120 / 2.54], inch: 1 };
const [GRASS, SAND, INK, BRASS] = ["#6f9a55", "#e6d2a2", "#1d1f24", "#ffd76a"];
const HANDLE_PIXELS = 12;
const REACH_PIXELS = 26;
const MOST_POINTS = 300;
const MOST_CORNERS = 64;
const START = -1; // among the handles, whose other numbers are the corners'

export async function editTrack(view, id) {
  const load = async () => {
    const { file, revision } = await get(`/library/entries/${id}`);
    return { value: file, revision };
  };
  let stored = id && (await load());
  let [file, report, picked, saving] = [stored?.value, USUAL, null, Promise.resolve()];
  const earlier = [];
  const [board, tools, findings] = [new Board(), h("div.stack"), h("div", { role: "status" })];
  const name = h("input", { value: file?.name ?? t("Our track"), maxlength: 80, onchange: () => file && change({ name: name.value }) });

  const spotOf = (handle) => (handle === START ? file.start : [file.corners[handle].x, file.corners[handle].y]).map((at) => at / report.inch);
  const inUnits = (point) => point.map((at) => Math.round(10 * Math.max(at, 0) * report.inch) / 10);
  const withCorner = (index, change) => ({ corners: file.corners.with(index, { ...file.corners[index], ...change }) });

  function handleAt({ x, y }) {
    const away = (handle) => distance(spotOf(handle), [x, y]);
    const [nearest] = [START, ...file.corners.keys()].sort((first, second) => away(first) - away(second));
    return away(nearest) * board.camera.scale < REACH_PIXELS ? nearest : null;
  }

  function moved(handle, point) {
    const [x, y] = inUnits(point);
    return handle === START ? { start: [x, y] } : withCorner(handle, { x, y });
  }

  function change(changes, { remembers = true } = {}) {
    if (file && remembers) earlier.push(file);
    file = { ...file, ...changes };
    drawHandles();
    drawTools();
    saving = saving.then(() => attempt(save));
    return attempt(check);
  }

  async function save() {
    const mine = file;
    if (mine === stored?.value) return;
    if (!id) {
      const made = await post("/library/tracks", { file: mine });
      [id, stored] = [made.id, { value: mine, revision: made.revision }];
      if (!view.signal.aborted) history.replaceState(null, "", `#/library/track/${id}`);
      return drawTools();
    }
    const send = (value, revision) => put(`/library/tracks/${id}`, { revision, file: value });
    const { value, reply } = await saveEdit({ base: stored.value, mine, revision: stored.revision, send, load });
    if (value !== mine && file !== mine) return; // the later edit will be merged in its turn
    stored = { value, revision: reply.revision };
    if (value === mine) return;
    [picked, name.value] = [null, value.name];
    file = value;
    drawTools();
    await check();
  }

  async function check() {
    const asked = file;
    const found = asked ? await post("/library/tracks/check", { file: asked }, view.signal) : USUAL;
    if (asked !== file) return;
    report = found;
    const [width, height] = report.table;
    const loop = asked && [...file.corners.keys(), 0].map(spotOf);
    board.show(report.scene ?? { width, height, background: GRASS, ground: loop ? [{ points: loop, colour: `${SAND}90`, width: report.width / report.inch }] : [] });
    drawHandles();
    fill(findings, report.error ? h("p.notice.bad", report.error) : asked && h("p.notice.good", t("A lap is {inches}″ long.", { inches: number(report.length, 0) })));
    drawTools();
  }

  function drawHandles(shown = file) {
    if (!shown) return;
    const radius = HANDLE_PIXELS / board.camera.scale;
    const points = shown.corners.map(({ x, y }) => [x / report.inch, y / report.inch]);
    const handle = ([x, y], text, fill) => [{ x, y, radius, fill, outline: INK, width: radius / 8 }, { x, y, text, colour: INK, height: 1.1 * radius }];
    board.draw("over", [
      { points: [...points, points[0]], colour: `${INK}70`, width: radius / 8 },
      ...points.flatMap((point, index) => handle(point, String(index + 1), index === picked ? BRASS : "#fff")),
      ...handle(shown.start.map((at) => at / report.inch), "⚑", "#f08578"),
    ]);
  }

  function drawTools() {
    if (!file) return void fill(tools, h("h2", t("Draw the track")), h("p.muted", t("Draw one whole loop, in the direction of the race. Leave a long straight for the start.")));
    const corner = file.corners[picked];
    const slider = (label, value, [min, max], onChange) => h("label.library-slider", h("span", label),
      h("input", { type: "range", min: min * report.inch, max: max * report.inch, step: 0.1, value, onchange: (event) => onChange(event.target.valueAsNumber) }),
      h("small", `${number(value / report.inch)}″`));
    function removeCorner() {
      const corners = file.corners.toSpliced(picked, 1);
      picked = null;
      return change({ corners });
    }
    function undo() {
      picked = null;
      name.value = earlier.at(-1).name;
      return change(earlier.pop(), { remembers: false });
    }
    async function race() {
      await saving;
      location.hash = `#/solo/new/chariot/${id}`;
    }
    fill(tools,
      corner
        ? [
          slider(t("Bend {n}", { n: picked + 1 }), corner.radius, [3, 24], (radius) => change(withCorner(picked, { radius }))),
          button(t("Remove this corner"), removeCorner, { icon: "trash", kind: "small", disabled: file.corners.length <= 3 }),
        ]
        : h("p.muted", t("Drag a corner or the flag. Tap a corner for its bend, or the table to add one.")),
      report.width && slider(t("Width"), file.width ?? report.width, [4.6, 16], (width) => change({ width })),
      h("div.row",
        button(t("Undo"), undo, { icon: "undo", disabled: !earlier.length }),
        button(t("Race on it"), race, { icon: "play", kind: "primary grow", disabled: !report.scene })),
      link(t("Draw another"), "#/library/track", { icon: "plus", kind: "quiet small" }));
  }

  /** A new corner goes on the side that it bends least. */
  function addCorner(point) {
    const detour = (index) => {
      const [from, to] = [spotOf(index), spotOf((index + 1) % file.corners.length)];
      return distance(from, point) + distance(point, to) - distance(from, to);
    };
    const [side] = [...file.corners.keys()].sort((first, second) => detour(first) - detour(second));
    const [x, y] = inUnits(point);
    picked = side + 1;
    return change({ corners: file.corners.toSpliced(picked, 0, { x, y, radius: file.corners[side].radius }) });
  }

  async function trace(path) {
    board.draw("over", []);
    const thinned = path.filter((_, index) => index % Math.ceil(path.length / MOST_POINTS) === 0);
    await change(await post("/library/tracks/trace", { name: name.value, path: thinned }));
  }

  board.onTap = (spot) => {
    if (!file) return;
    const handle = handleAt(spot);
    if (handle === null && picked === null && file.corners.length < MOST_CORNERS) return void addCorner([spot.x, spot.y]);
    picked = handle === START ? null : handle;
    drawHandles();
    drawTools();
  };

  board.onGrab = (spot) => {
    if (!file) {
      const move = (points) => board.draw("over", [{ points, colour: SAND, width: 3 }]);
      return { move, end: (path) => attempt(() => trace(path)), cancel: () => board.draw("over", []) };
    }
    const handle = handleAt(spot);
    return handle === null ? null : {
      move: (path) => drawHandles({ ...file, ...moved(handle, path.at(-1)) }),
      end: (path) => change(moved(handle, path.at(-1))),
      cancel: () => drawHandles(),
    };
  };

  view.bar(t("Track"), "#/library");
  view.show(h("div.stage.library-track", board.element, h("div.side", findings, tools, field(t("Name"), name))));
  await check();
}
