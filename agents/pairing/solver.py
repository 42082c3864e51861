"""The exact equilibrium of a draft."""

from collections import defaultdict
from typing import Any

import numpy as np

from wargym.agents.matrix_game import Floats
from wargym.agents.pairing.fork import Fork
from wargym.agents.pairing.induction import Induction, most_children
from wargym.agents.pairing.nodes import Memo, Nodes, Stage, by_stage, copy_of, join, select
from wargym.agents.pairing.progress import CHUNK, Progress
from wargym.agents.pairing.rounds import Round
from wargym.envs.pairing.codes import Family, Step


class StepSolver(Induction):
    """Solves one step at a time, by the environment's rules alone."""

    def _solve(self, stage: Stage, nodes: Nodes) -> Floats:
        fork = Fork(nodes, self.matches)
        return fork.equilibrium_values(self.values(fork.children()))

    def _mixes(self, stage: Stage, nodes: Nodes, side: int) -> Floats:
        return self._equilibria(stage, Fork(nodes, self.matches))[side]

    def _equilibria(self, stage: Stage, fork: Fork) -> tuple[Floats, Floats]:
        if stage.step == Step.DRAW:
            return fork.even_weights(0), fork.even_weights(1)
        mixes = fork.equilibria(self.values(fork.children()))
        return mixes[:, 0], mixes[:, 1]

    def matchups(self, start: Nodes) -> Floats:
        """The chance that each battle is made after `start`, if both sides play their equilibrium."""
        chances = np.zeros((self.matches[0]["players"],) * 2)
        waiting: dict[Stage, list[tuple[Nodes, Floats]]] = defaultdict(list)
        waiting[next(by_stage(start))[0]].append((start, np.ones(1)))
        while (stage := min(waiting)).step != Step.OVER:
            nodes, reach = self._merged(waiting.pop(stage))
            for chunk in self.chunker.chunks(np.arange(len(reach)), most_children(stage)):
                fork = Fork(select(nodes, chunk), self.matches)
                weights = [fork.follow(side, mix) for side, mix in enumerate(self._equilibria(stage, fork))]
                onward, battles = fork.chances(reach[chunk], *weights), fork.battles()
                made = battles["made"][:, : battles["count"][0]]
                np.add.at(chances, (made["ours"], made["theirs"]), onward[:, None])
                for later, columns, children in by_stage(fork.children()):
                    waiting[later] += [] if later.step == Step.OVER else [(children, onward[columns])]
        return chances

    def _merged(self, parts: list[tuple[Nodes, Floats]]) -> tuple[Nodes, Floats]:
        nodes = join([nodes for nodes, _ in parts])
        numbers, firsts = Memo(self.matches).number(nodes)
        reach = np.bincount(numbers, np.concatenate([reach for _, reach in parts]))
        return select(nodes, firsts), reach.astype(np.float64, copy=False)


class Solver(StepSolver):
    """Takes a whole secret round at a time if its refused armies return, which is far quicker."""

    def __init__(self, matches: Any, progress: Progress | None = None) -> None:
        super().__init__(matches, progress)
        self._rounds: dict[Stage, Round] = {}
        self._is_plain = int(matches[0]["procedure"]) != Family.WARMACHINE and not matches[0]["other_refusal"]

    def forget_inner_steps(self) -> None:
        super().forget_inner_steps()
        self._rounds.clear()

    def _round_at(self, stage: Stage) -> Round | None:
        if not self._is_plain or not self._opens_round(stage) or stage.step == Step.DRAW:
            return None
        if stage not in self._rounds:
            self._rounds[stage] = Round(self.matches, stage.hand, bans=stage.step == Step.BLACKLIST)
        return self._rounds[stage]

    def _work(self, stage: Stage) -> int:
        whole = self._round_at(stage)
        return super()._work(stage) if whole is None else whole.ends

    def _solve(self, stage: Stage, nodes: Nodes) -> Floats:
        if (whole := self._round_at(stage)) is None:
            return super()._solve(stage, nodes)
        best, most = np.full(nodes.shape[1], np.nan), whole.blacklists.most_useful
        costs = np.arange(min(stage.points, most) + 1)
        if whole.is_last and stage.points:
            # A point that the last blacklist leaves is a reroll, and already in the total. So the cheaper
            # blacklists are those of the same position with fewer points, which may well be solved.
            fewer = min(stage.points - 1, most)
            best, costs = self.values(_with_points(nodes, fewer)), costs[fewer + 1 :]
        for (cost,) in self.chunker.chunks(costs, CHUNK):
            whole.improve(best, nodes, int(cost), self.values)
        return best


def _with_points(nodes: Nodes, points: int) -> Nodes:
    nodes = copy_of(nodes)
    nodes["advantage"], nodes["step"] = points, Step.BLACKLIST if points else Step.THROW
    return nodes
