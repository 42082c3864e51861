"""The draft as a plain recursion over sets, written from the rules, with SciPy for its matrix games."""

from functools import cache
from itertools import combinations, product
from math import prod

import numpy as np
from scipy.optimize import linprog
from scipy.stats import norm

from wargym.envs.pairing.files.sheet import Sheet


def random_sheet(players, seed=0, scenarios=1, tables=False, spreads=False):
    random, shape = np.random.default_rng(seed), (scenarios, players, players)
    score = random.integers(3, 18, shape)
    swing = random.uniform(0, 3, (2, *shape)) * tables
    spread = random.uniform(1, 6, shape) if spreads else np.nan
    return Sheet.of(best=score + swing[0], worst=score - swing[1], spread=spread)


def game_value(payoffs):
    matrix = np.array(payoffs, float)
    if matrix.max(axis=0).min() - (floor := matrix.min(axis=1).max()) < 1e-12:
        return floor
    if matrix.shape == (2, 2):
        (a, b), (c, d) = matrix
        return a - (a - b) * (a - c) / (a - b + d - c)
    shift = 1 - matrix.min()
    rows, columns = matrix.shape
    return 1 / linprog(np.ones(rows), A_ub=-(matrix + shift).T, b_ub=-np.ones(columns)).fun - shift


def against_random(payoffs):
    """What the rows get if they play at random and the columns know it."""
    return np.mean(payoffs, axis=0).min()


def points(mean, variance):
    return mean


def win(total_to_win, lowest_draw):
    def chance(mean, variance):
        wins, no_loss = norm.sf([total_to_win - 0.5, lowest_draw - 0.5], mean, variance**0.5)
        return wins + (no_loss - wins) / 2

    return cache(chance)


def standing(bands, all_points):
    def difference(mean, variance):
        edges = np.array(bands) - 0.5
        return (norm.sf(edges, mean, variance**0.5) - norm.sf(edges, all_points - mean, variance**0.5)).sum()

    return cache(difference)


class Recursion:
    """A battle is (table, scenario, ours, theirs); a total is (mean, variance)."""

    def __init__(self, sheet, procedure="wtc", objective=points, solve=game_value):
        self.sheet, self.procedure, self.objective, self.solve = sheet, procedure, objective, solve
        self.round, self.clicks = cache(self.round), cache(self.clicks)

    def value(self):
        everyone = frozenset(range(self.sheet.players))
        return self.round(everyone, everyone, (0.0, 0.0))

    def add(self, total, *battles):
        mean = sum(getattr(self.sheet, table)[tuple(cell)] for table, *cell in battles)
        spreads = np.nan_to_num([self.sheet.spread[tuple(cell)] for _, *cell in battles], nan=4.0)
        return total[0] + mean, total[1] + (spreads**2).sum()

    def round(self, ours, theirs, total, drawn=(0, 0, 0, 0), bans=(frozenset(), frozenset())):
        """`drawn`: the scenarios of our throw, theirs, our kept army and theirs. None if a side is stuck."""
        our_plans = self.plans(ours, bans[0], drawn[0], drawn[1], drawn[2], drawn[3])
        their_plans = self.plans(theirs, bans[1], drawn[1], drawn[0], drawn[3], drawn[2])
        if not (our_plans and their_plans):
            return None
        return self.solve(
            [[self.clicks(ours, theirs, total, drawn, a, b) for b in their_plans] for a in our_plans]
        )

    @staticmethod
    def plans(hand, bans, own_throw, enemy_throw, own_keep, enemy_keep):
        def allowed(thrown, pair):
            ends = [(thrown, own_throw), *product(pair, (enemy_throw, enemy_keep))]
            return bans.isdisjoint([*ends, *product(hand - {thrown, *pair}, [own_keep])])

        plans = [(a, tuple(p for p in combinations(sorted(hand - {a}), 2) if allowed(a, p))) for a in hand]
        return [plan for plan in plans if plan[1]]

    def clicks(self, ours, theirs, total, drawn, our_plan, their_plan):
        (a, our_pairs), (b, their_pairs) = our_plan, their_plan

        def outcome(xs, ys, x, y):
            made = [("best", drawn[0], a, y), ("worst", drawn[1], x, b)]
            if len(ours) > 4 and self.objective is points:
                return self.add(total, *made)[0] + self.round(ours - {a, x}, theirs - {b, y}, (0.0, 0.0))
            if len(ours) > 4:
                return self.round(ours - {a, x}, theirs - {b, y}, self.add(total, *made))
            our_rest, their_rest = [*{*ours} - {a, *xs}, sum(xs) - x], [*{*theirs} - {b, *ys}, sum(ys) - y]
            their_rest = their_rest if self.procedure == "wtc" else their_rest[::-1]
            made += [("score", *cell) for cell in zip(drawn[2:], our_rest, their_rest, strict=False)]
            return self.objective(*self.add(total, *made))

        def choices(xs, ys):
            return self.solve([[outcome(xs, ys, x, y) for x in xs] for y in ys])

        return self.solve([[choices(xs, ys) for ys in their_pairs] for xs in our_pairs])

    def last_blacklist(self, ours, theirs, total, drawn, advantage, worth):
        """Try every set of bans that the points can buy."""
        sign, values = np.sign(advantage), []
        for spent in range(abs(advantage) + 1):
            kept = (total[0] + sign * worth * (abs(advantage) - spent), total[1])
            for bans in combinations(product(theirs if sign > 0 else ours, drawn), spent):
                values.append(self.round(ours, theirs, kept, drawn, (frozenset(), frozenset(bans))[::sign]))
        return sign * max(sign * value for value in values if value is not None)


def majority(scores):
    """By every way that the battles can go."""
    total = 0.0
    for results in product((0, 1), repeat=len(scores)):
        chance = prod(
            score / 20 if won else 1 - score / 20 for score, won in zip(scores, results, strict=True)
        )
        total += chance * (1 + np.sign(2 * sum(results) - len(scores))) / 2
    return total


class MajorityRecursion(Recursion):
    """For a last round. A total is (mean, the battles' scores)."""

    def __init__(self, sheet, procedure):
        super().__init__(sheet, procedure, cache(lambda _, scores: majority(scores)))

    def add(self, total, *battles):
        return 0, (*(total[1] or ()), *(getattr(self.sheet, table)[tuple(cell)] for table, *cell in battles))


def value_of_file(sheet, keys, team_b=0, worth=sum):
    """The value under a procedure file's keys, without draws. `worth` is of the battles' scores."""
    is_open, tables = keys.get("rounds") == "open", keys.get("tables", {})
    pickers = np.resize(tables.get("rounds", "defender"), 9)
    maps = keys.get("maps", range(1, 9)) if sheet.scenarios else [1] * 9
    worth = cache(worth)

    @cache
    def battle(picker, step, defender, own, enemy):
        side = {"defender": defender, "attacker": 1 - defender, "team-b": team_b, "team-a": 1 - team_b}.get(
            picker
        )
        table = {0: sheet.best, 1: sheet.worst, None: sheet.score}[side]
        return float(table[maps[step] - 1, *((enemy, own) if defender else (own, enemy))])

    def both(moves, then):
        return game_value([[then((ours, theirs)) for theirs in moves[1]] for ours in moves[0]])

    @cache
    def begin(hands, thrown, step, scores):
        if thrown == (None, None):
            moves = [[None] if is_open and side != (team_b + step) % 2 else hands[side] for side in (0, 1)]
            return both(moves, lambda thrown: begin(hands, thrown, step, scores))
        clicks = [
            [()] if thrown[1 - side] is None else list(combinations(hands[side] - {thrown[side]}, 2))
            for side in (0, 1)
        ]
        return both(
            clicks,
            lambda pairs: both(
                [pairs[1] or [None], pairs[0] or [None]],
                lambda chosen: end(hands, thrown, pairs, chosen, step, scores),
            ),
        )

    def end(hands, thrown, pairs, chosen, step, scores):
        sides = [side for side in (0, 1) if thrown[side] is not None]
        scores += tuple(battle(pickers[step], step, side, thrown[side], chosen[side]) for side in sides)
        refused = tuple(sum(pairs[side]) - chosen[1 - side] if pairs[side] else None for side in (0, 1))
        hands = tuple(hands[side] - {thrown[side], chosen[1 - side]} for side in (0, 1))
        if len(hands[0]) > (1 if is_open else 2):
            waiting = refused if keys.get("refused") == "stay-out" else (None, None)
            if worth.__wrapped__ is sum:
                return sum(scores) + begin(hands, waiting, step + 1, ())
            return begin(hands, waiting, step + 1, tuple(sorted(scores)))
        kept = [min(hands[side] - {refused[side]}, default=None) for side in (0, 1)]
        if is_open or keys.get("ending") == "crossed":
            last = [("refused", side, kept[side], refused[1 - side]) for side in (0, 1)]
        else:
            last = [("refused", 0, *refused), ("leftovers", 0, *kept)]
        scores += tuple(
            battle(tables.get(key), step + 1, *armies) for key, *armies in last if None not in armies
        )
        return worth(tuple(sorted(scores)))

    return begin((frozenset(range(sheet.players)),) * 2, (None, None), 0, ())
