// One step of the draft: our advice or our choice, their move, and the button that shows both.

import { h } from "/static/dom.js";
import { button, meter } from "/static/ui.js";
import { percent, plural, t } from "/static/words.js";
import { NEVER, SIDES, advised, moveText, other, ranked, sameMove, valueText } from "./terms.js";

const SPARE_OPTIONS = 3; // listed after the advised ones, until the captain asks for all

/** `local` holds what is not worth storing, such as half of a pair, and `local.redraw()` shows it. */
export function stepPanel(match, actions, local) {
  const { position, mode } = match;
  const isPractice = mode === "practice";
  const sides = position.movers.filter((side) => !isPractice || (side === "us" && position.step !== "draw"));
  const isReady = sides.every((side) => position.step === "blacklist" || (position.picked[side] && !local.half[side]));
  const waiting = position.step === "draw" ? t("Draw the scenarios") : t("Let them move");
  const label = !sides.length ? waiting : isPractice ? t("Play this move") : t("Confirm");
  return [
    sides.map((side) => h("section.card.stack.captain-side", { class: side }, heading(match, side), chooser(match, side, actions, local))),
    h("div.captain-go", button(label, actions.play, { kind: "primary wide", icon: "check", disabled: !isReady, "data-key": "go" })),
  ];
}

function heading({ position, sheet }, side) {
  const { step, thrown, drawn } = position;
  const defender = step === "click" ? other(side) : side;
  const army = sheet[defender][thrown[defender]];
  const points = Math.abs(position.advantage);
  const [ours, theirs] = {
    draw: [t("Which scenario did we draw?"), t("Which scenario did they draw?")],
    blacklist: [t("Bar their armies"), t("Which of ours did they bar?")],
    throw: [t("Throw an army"), t("What did they throw?")],
    click: [t("Click two against {army}", { army }), t("Which two did they click against {army}?", { army })],
    choose: [t("Choose who plays {army}", { army }), t("Whom did they choose for {army}?", { army })],
  }[step];
  const scenario = sheet.scenarios[drawn[SIDES.indexOf(defender)]];
  const note = {
    draw: position.places > 2 && t("First the one to throw on, then the kept army's."),
    blacklist: plural(points, "{n} advantage point. Each one kept is a reroll.", "{n} advantage points. Each one kept is a reroll."),
  }[step] ?? (scenario && t("On {scenario}", { scenario }));
  return h("header", h("span.label", side === "us" ? t("Us") : t("Them")), h("h3", side === "us" ? ours : theirs), note && h("small.muted", note));
}

function chooser(match, side, actions, local) {
  const pick = (move) => {
    local.half[side] = null;
    return actions.pick({ [side]: move });
  };
  const { step } = match.position;
  const list = side === "us" && step !== "draw" && match.advice.options && optionList(match, pick, local);
  if (step === "blacklist") return [list, banChips(match, side, pick)];
  return list || chips(match, side, pick, local);
}

function optionList(match, pick, local) {
  const { position, advice, rules } = match;
  const [all, mix] = [ranked(advice.options.us), advised(advice.options.us)];
  const isPicked = (option) => sameMove(option.move, position.picked.us);
  const most = local.showsAll || all.length <= mix.length + SPARE_OPTIONS + 1 ? all.length : mix.length + SPARE_OPTIONS;

  /** What a blacklist gains over keeping every point as a reroll. */
  function gain(option) {
    const none = position.step === "blacklist" && option.move.length > 0 && all.find(({ move }) => move.length === 0);
    if (!none) return null;
    const by = valueText(rules, Math.abs(option.value - none.value), true);
    return h("small.muted", option.value >= none.value ? t("Gains {by} over no bans", { by }) : t("Loses {by} against no bans", { by }));
  }

  function row(option) {
    const isAdvised = option.probability > NEVER;
    const attributes = { type: "button", class: isAdvised && "advised", "aria-pressed": String(isPicked(option)), "data-key": `option ${option.move}` };
    return h("button.captain-option", { ...attributes, onclick: () => pick(option.move) },
      h("span.name", h("b", moveText(match, position.step, "us", option.move)), gain(option), isAdvised && meter(option.probability)),
      h("span.share", isAdvised ? (option.probability < 0.005 ? `<${percent(0.01)}` : percent(option.probability)) : "–"),
      h("span.value", valueText(rules, option.value)),
      h("span.worst", valueText(rules, option.worst)),
    );
  }

  function drawFromMix() {
    let left = Math.random();
    return pick((mix.find((option) => (left -= option.probability) < 0) ?? mix[0]).move);
  }

  const showAll = () => Object.assign(local, { showsAll: true }).redraw();
  return [
    h("div.captain-options",
      h("div.captain-option.heads", h("span"), h("span", t("Mix")), h("span", t("Value")), h("span", t("Worst"))),
      all.filter((option, at) => at < most || isPicked(option)).map(row),
      most < all.length && button(t("Show all {n}", { n: all.length }), showAll, { kind: "quiet small" }),
    ),
    h("div.row.between",
      button(mix.length > 1 ? t("Draw from the mix") : t("Take the advice"), drawFromMix, { icon: mix.length > 1 ? "dice" : "hint", "data-key": "draw" }),
      position.picked.us && h("b.captain-picked", moveText(match, position.step, "us", position.picked.us)),
    ),
    h("small.muted", mix.length > 1 && `${t("Draw, so that they cannot read you.")} `, t("Value is against their best play; worst, if they foresee your move.")),
  ];
}

function chip(key, label, isOn, isOpen, onclick, note) {
  const attributes = { type: "button", "aria-pressed": String(isOn), disabled: !isOn && !isOpen, "data-key": key, onclick };
  return h("button.captain-chip", attributes, h("span", label), note && h("small", note));
}

/** One or two armies, or scenarios, tapped one after the other. */
function chips({ position, sheet, advice }, side, pick, local) {
  const { step, picked } = position;
  const legal = position.moves[side];
  const isDraw = step === "draw";
  const count = isDraw ? position.places / 2 : legal[0].length;
  const names = isDraw ? sheet.scenarios : sheet[step === "choose" ? other(side) : side];
  const items = isDraw ? position.deck : [...new Set(legal.flat())].sort();
  const half = local.half[side] ?? [];
  const chosen = local.half[side] ?? picked[side] ?? [];
  const isOpen = (item) => isDraw || legal.some((move) => [...half, item].every((army) => move.includes(army)));

  function tap(item) {
    const isOn = chosen.includes(item);
    const next = isOn && count > 1 ? chosen.filter((own) => own !== item) : [...half, item];
    if (next.length === count) return pick(isDraw ? next : next.sort());
    local.half[side] = next;
    local.redraw();
  }

  function note(item) {
    if (isDraw) return count > 1 && [t("to throw on"), t("for the kept army")][chosen.indexOf(item)];
    const share = advice.options?.[side].reduce((sum, option) => sum + option.probability * option.move.includes(item), 0);
    return share >= 0.005 && percent(share);
  }

  const taken = (item) => isDraw && (local.half[other(side)] ?? picked[other(side)])?.includes(item);
  return [
    h("div.captain-chips", items.map((item) => chip(`${side} ${item}`, names[item], chosen.includes(item), isOpen(item) && !taken(item), () => tap(item), note(item)))),
    !isDraw && advice.options && h("small.muted", t("The figures are how often a perfect captain would.")),
  ];
}

function banChips({ position, sheet }, side, pick) {
  const bans = position.picked[side] ?? [];
  const barred = other(side);
  const armies = sheet[barred].map((_, army) => army).filter((army) => position.battles.every((battle) => battle[barred] !== army));
  const places = [t("our thrown army"), t("their thrown army"), t("our kept army"), t("their kept army")];

  function toggle(ban) {
    const isOn = bans.some((own) => sameMove(own, ban));
    const next = isOn ? bans.filter((own) => !sameMove(own, ban)) : [...bans, ban].sort();
    return chip(`ban ${ban}`, sheet[barred][ban[0]], isOn, position.moves[side].some(([open]) => sameMove(open, ban)), () => pick(next));
  }

  return position.drawn.map((scenario, place) =>
    h("div.field", h("span.label", `${sheet.scenarios[scenario]} · ${places[place]}`), h("div.captain-chips", armies.map((army) => toggle([army, scenario])))));
}
