// Following a solved draft with no server. The rules come as trees and tables from agents/pairing/book.py,
// so nothing here knows a procedure. A place in the draft answers as the server does: position, advice, after.

import { objectiveOf } from "./objective.js";
import { gameValue, highest, lowest, solveGame, transposed } from "./simplex.js";
import { SIDES, sameMove } from "./terms.js";

const CLICK_BITS = 1024;
const LAST_HAND = 4; // from here on, the kept armies have their maps too
const TIE = 1e-7;

const upTo = (count) => Array.from({ length: count }, (_, at) => at);
const ranksIn = (set) => upTo(32 - Math.clz32(set)).filter((rank) => (set >> rank) & 1);
const bySide = (make) => ({ us: make(0), them: make(1) });

/** The start of an exported draft. */
export function openBook(draft) {
  const { book, players } = draft;
  const context = { ...draft, objective: objectiveOf(draft) };
  const hands = [upTo(players), upTo(players)];
  const deck = upTo(draft.sheet.scenarios.length);
  return begin({ context, number: 0, hands, deck, expected: book.expected, variance: 0, wins: [1], points: book.points, battles: [] }, book.value);
}

/** `state` is all that is public at the start of a round. */
function begin(state, value) {
  const tree = state.context.book.rounds[state.number];
  if (!tree) return new Place(state, "over", value);
  return tree.places ? new Draw(state, value) : new Turn(new Round(state, [], 0));
}

/** One round, once its scenarios are drawn and `cost` points are spent on bans. */
class Round {
  constructor(state, drawn, cost) {
    const { book } = state.context;
    Object.assign(this, { state, drawn, cost, book, tree: book.rounds[state.number], ends: [], known: new Map() });
    this.draw = Math.max(book.draws.findIndex((draw) => sameMove(draw, drawn)), 0);
  }

  /** The state once an outcome's battles are made. */
  after(outcome) {
    const { state, drawn } = this;
    const made = this.tree.outcomes[outcome].map(([ours, theirs, place, table, map]) => {
      const battle = { us: state.hands[0][ours], them: state.hands[1][theirs], scenario: map < 0 ? (drawn[place] ?? null) : map };
      return { ...battle, score: state.context.objective.score(battle.scenario, battle.us, battle.them, table) };
    });
    const [expected, variance, wins] = this.totals(outcome);
    return {
      ...state, expected, variance, wins, number: state.number + 1, points: state.points - this.cost, battles: [...state.battles, ...made],
      hands: SIDES.map((side, at) => state.hands[at].filter((army) => made.every((battle) => battle[side] !== army))),
      deck: state.deck.filter((scenario) => made.every((battle) => battle.scenario !== scenario)),
    };
  }

  totals(outcome) {
    const { hands, context } = this.state;
    let expected = this.state.expected - this.cost * this.book.reroll;
    let { variance, wins } = this.state;
    for (const battle of this.tree.outcomes[outcome]) {
      const us = hands[0][battle[0]], them = hands[1][battle[1]], scenario = battle[4] < 0 ? this.drawn[battle[2]] : battle[4];
      const score = context.objective.score(scenario, us, them, battle[3]);
      expected += score;
      wins = context.objective.withBattle(wins, score);
      variance += context.objective.variance(scenario, us, them);
    }
    return [expected, variance, wins];
  }

  end(outcome) {
    const { number, context } = this.state;
    if (number === this.book.rounds.length - 1) return (this.ends[outcome] ??= context.objective.payoff(...this.totals(outcome)));
    if (number === 0) return this.book.ends[this.draw][this.cost][outcome - 1];
    return (this.ends[outcome] ??= new Round(this.after(outcome), [], 0).value(0, 0, 0));
  }

  /** The set of clicks that the bans leave to the barred side after it throws this army. */
  clicks(bans, rank) {
    return this.tree.clicks[bans * this.state.hands[0].length + rank];
  }

  isLegal(bans) {
    return this.state.hands[0].some((_, rank) => this.clicks(bans, rank));
  }

  clicksAt(depth, node, bans) {
    const { thrown } = this.tree.levels[depth];
    return bans && thrown ? this.clicks(bans, Math.log2(thrown[node][1 - this.book.holder])) : 0;
  }

  /** The numbers of a side's moves that the bans allow. */
  legal(depth, node, bans, side) {
    const level = this.tree.levels[depth];
    const all = (level.all ??= level.counts.map(upTo))[side];
    if (!bans || side === this.book.holder || level.step === "choose") return all;
    return level.step === "throw" ? all.filter((rank) => this.clicks(bans, rank)) : ranksIn(this.clicksAt(depth, node, bans));
  }

  child(depth, node, ours, theirs) {
    const { counts } = this.tree.levels[depth];
    return (node * counts[0] + ours) * counts[1] + theirs;
  }

  payoffs(depth, node, bans) {
    const { levels } = this.tree;
    const columns = this.legal(depth, node, bans, 1);
    return this.legal(depth, node, bans, 0).map((ours) =>
      columns.map((theirs) => {
        const child = this.child(depth, node, ours, theirs);
        return depth + 1 < levels.length ? this.value(depth + 1, child, bans) : this.end(levels[depth].outcomes[child]);
      }));
  }

  value(depth, node, bans) {
    if (!bans || depth === 0) return gameValue(this.payoffs(depth, node, bans));
    // Many blacklists are tried, and they share most of their games.
    const key = (node * this.tree.levels.length + depth) * CLICK_BITS + this.clicksAt(depth, node, bans);
    if (!this.known.has(key)) this.known.set(key, gameValue(this.payoffs(depth, node, bans)));
    return this.known.get(key);
  }
}

class Place {
  constructor(state, step, value) {
    Object.assign(this, { state, step, value, movers: [], drawn: [], thrown: [0, 0] });
  }

  position(picked = {}) {
    const { state, step, movers, drawn } = this;
    const { book } = state.context;
    return {
      step, movers, drawn, deck: state.deck, battles: state.battles,
      picked: { us: null, them: null, ...picked },
      moves: bySide((side) => this.moves(side, picked[SIDES[side]] ?? [])),
      thrown: bySide((side) => this.armies(side, this.thrown[side])[0] ?? null),
      places: book.rounds[state.number]?.places,
      advantage: state.points * (1 - 2 * book.holder),
    };
  }

  advice() {
    const { value, options } = (this.solved ??= this.solve());
    return { value, options, chance: this.state.context.objective.chance(value, this.state) };
  }

  solve() {
    return { value: this.value, options: bySide(() => []) };
  }

  moves() {
    return [];
  }

  armies() {
    return [];
  }
}

class Draw extends Place {
  constructor(state, value) {
    super(state, "draw", value);
    this.movers = SIDES;
  }

  after({ us, them }) {
    const drawn = us.flatMap((scenario, at) => [scenario, them[at]]);
    return this.state.points ? new Blacklist(this.state, drawn) : new Turn(new Round(this.state, drawn, 0));
  }
}

class Blacklist extends Place {
  constructor(state, drawn) {
    super(state, "blacklist");
    this.holder = state.context.book.holder;
    Object.assign(this, { drawn, movers: [SIDES[this.holder]], rounds: [], barred: state.hands[1 - this.holder] });
  }

  round(cost) {
    return (this.rounds[cost] ??= new Round(this.state, this.drawn, cost));
  }

  /** The tables take the holder for side 0, so side 1's places are swapped. */
  bit([army, scenario]) {
    return 1 << ((this.drawn.indexOf(scenario) ^ this.holder) * this.barred.length + this.barred.indexOf(army));
  }

  setOf(bans) {
    return bans.reduce((set, ban) => set | this.bit(ban), 0);
  }

  everyBan() {
    return this.barred.flatMap((army) => [...this.drawn].sort().map((scenario) => [army, scenario]));
  }

  moves(side, picked) {
    if (side !== this.holder || picked.length >= this.state.points) return [];
    const set = this.setOf(picked);
    return this.everyBan().filter((ban) => !(set & this.bit(ban)) && this.round(0).isLegal(set | this.bit(ban))).map((ban) => [ban]);
  }

  /** The best blacklist of each length. */
  solve() {
    const sign = 1 - 2 * this.holder;
    const best = [];
    for (const set of this.round(0).tree.useful) {
      const cost = ranksIn(set).length;
      if (cost > this.state.points) break;
      const value = this.round(cost).value(0, 0, set);
      if (!best[cost] || sign * (value - best[cost].value) > TIE) best[cost] = { set, value };
    }
    const found = best.filter(Boolean);
    const value = sign * highest(found.map((entry) => sign * entry.value));
    const advised = found.find((entry) => Math.abs(entry.value - value) <= TIE);
    const options = found.map((entry) => ({
      move: this.everyBan().filter((ban) => entry.set & this.bit(ban)),
      probability: Number(entry === advised), value: entry.value, worst: entry.value,
    }));
    return { value, options: bySide((side) => (side === this.holder ? options : [])) };
  }

  after(moves) {
    const bans = moves[this.movers[0]] ?? [];
    return new Turn(this.round(bans.length), this.setOf(bans));
  }
}

/** A throw, a click or a choice: one node of a round's tree. */
class Turn extends Place {
  constructor(round, bans = 0, depth = 0, node = 0, outcome = 0, thrown = [0, 0]) {
    const level = round.tree.levels[depth];
    super(round.after(outcome), level.step);
    const hand = this.state.hands[0].length;
    const drawn = round.book.maps[hand]?.slice(0, hand > LAST_HAND ? 2 : 4) ?? round.drawn;
    Object.assign(this, { round, bans, depth, node, outcome, level, drawn, thrown: level.thrown?.[node] ?? thrown });
    this.movers = SIDES.filter((_, side) => this.setAt(side, 0));
  }

  setAt(side, number) {
    return this.level.moves[side][this.node * this.level.counts[side] + number];
  }

  armies(side, set) {
    return ranksIn(set).map((rank) => this.round.state.hands[side][rank]);
  }

  legal(side) {
    return this.round.legal(this.depth, this.node, this.bans, side);
  }

  moves(side) {
    const owner = this.step === "choose" ? 1 - side : side;
    return this.setAt(side, 0) ? this.legal(side).map((number) => this.armies(owner, this.setAt(side, number))) : [];
  }

  solve() {
    const payoffs = this.round.payoffs(this.depth, this.node, this.bans);
    const { value, mixes } = solveGame(payoffs);
    const lines = [payoffs, transposed(payoffs)];
    const options = bySide((side) =>
      this.moves(side).map((move, at) => ({
        move,
        probability: mixes[side][at],
        value: lines[side][at].reduce((sum, payoff, reply) => sum + payoff * mixes[1 - side][reply], 0),
        worst: (side ? highest : lowest)(lines[side][at]),
      })));
    return { value, options };
  }

  after(moves) {
    const { round, depth } = this;
    const numbers = SIDES.map((name, side) => this.legal(side)[Math.max(this.moves(side).findIndex((move) => sameMove(move, moves[name])), 0)]);
    const child = round.child(depth, this.node, ...numbers);
    const outcome = this.level.outcomes?.[child] ?? this.outcome;
    if (depth + 1 < round.tree.levels.length) return new Turn(round, this.bans, depth + 1, child, outcome, this.thrown);
    return begin(round.after(outcome), round.end(outcome));
  }
}
