"""The general study: any agents, over any changes to a config, all on the same seed."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator

from wargym.agents.loading import load_agent
from wargym.envs.core.config import (
    Document,
    GameConfig,
    Section,
    expanded,
    find_file,
    is_path,
    merge,
    validate,
)
from wargym.envs.core.errors import InputError, check_known
from wargym.envs.core.files import read_toml
from wargym.envs.core.own_code import is_address, refuse_untrusted
from wargym.envs.registry import get_game
from wargym.evaluation.intervals import mean_of, share_of
from wargym.evaluation.match import MAX_GAMES, Fixture, MatchResult, Progress, play_all
from wargym.evaluation.reports.report import Bars, Grid, Report, Row, Table, played_with, spell
from wargym.evaluation.studies.study import Terms
from wargym.evaluation.variations import MAX_CASES, cases_of
from wargym.evaluation.workers import Workers

FOLDER = "studies"
_REWARD = "reward"


class Question(Section):
    title: str = Field("Results", max_length=200, description="The heading of its table.")
    agents: list[str] = Field(["scripted"], min_length=1, max_length=64, description="Each plays every case.")
    against: str = Field("scripted", description="The agent that plays every other team.")
    side: str | None = Field(None, description="The agents' side, in a game that has sides.")
    seat: int | None = Field(None, ge=0, description="The agents' seat. By default they take each in turn.")
    config: dict[str, Any] = Field({}, description="Keys of the game's config that all its cases share.")
    vary: dict[str, Any] = Field({}, description="Keys of the config, each with a list of values to combine.")
    cases: dict[str, dict[str, Any]] = Field(
        {}, max_length=64, description="Named sets of changes to the config, each combined with `vary`."
    )
    statistics: list[str] = Field([], description="The game's statistics to give, or `reward`.")

    def everyone(self) -> list[str]:
        return [*self.agents, self.against]

    def beside(self, file: Path) -> Self:
        """With the paths of its agents read from that file's folder."""
        *agents, against = (
            str(file.parent / expanded(name)) if is_path(name) and not is_address(name) else name
            for name in self.everyone()
        )
        return self.model_copy(update={"agents": agents, "against": against})


class Plan(Document):
    title: str = Field(max_length=200, description="The heading of the report.")
    game: str = Field(description="The game's name.")
    games: int = Field(1000, ge=2, le=MAX_GAMES, description="For each agent in each case.")
    questions: list[Question] = Field(min_length=1, max_length=16, description="Each makes one table.")

    @field_validator("game")
    @classmethod
    def _is_registered(cls, name: str) -> str:
        return get_game(name).name


Trial = tuple[dict[str, str], str, GameConfig]  # a case's labels, an agent, and the case's config


class GeneralStudy:
    def __init__(self, plan: Plan, terms: Terms, source: object) -> None:
        self.title, self.game, self.terms, self._source = plan.title, get_game(plan.game), terms, source
        self.games, self.config = terms.games or plan.games, terms.rules(self.game)
        given = {"agents": list(terms.agents), "against": terms.against}
        given = {key: value for key, value in given.items() if value}
        self.questions = [question.model_copy(update=given) for question in plan.questions]
        self.agents = list(dict.fromkeys(name for asked in self.questions for name in asked.everyone()))
        self._trials = []
        for number, question in enumerate(self.questions, 1):
            with self._in_question(number):
                self._trials.append(self._trials_of(question))

    @classmethod
    def read(cls, source: str, terms: Terms) -> Self:
        path = find_file(source, FOLDER, "study")
        plan = validate(Plan, read_toml(path), path)
        named = [name for question in plan.questions for name in question.everyone()]
        refuse_untrusted(filter(is_address, named), path, terms.trust)
        questions = [question.beside(path) for question in plan.questions]
        return cls(plan.model_copy(update={"questions": questions}), terms, path)

    @contextmanager
    def _in_question(self, number: int) -> Iterator[None]:
        """Have a fault in a file name the file and the question."""
        try:
            yield
        except InputError as error:
            if not isinstance(self._source, Path):
                raise
            causes = (line.removeprefix(f"{self._source}: ") for line in str(error).splitlines())
            lines = (f"{self._source}: questions[{number}]: {cause}" for cause in causes)
            raise InputError("\n".join(lines)) from None

    def _trials_of(self, question: Question) -> list[Trial]:
        for name in question.statistics:
            check_known("statistic", name, [_REWARD, *self.game.statistics])
        named, varied = question.cases or {"": {}}, cases_of(question.vary, self._source)
        if (count := len(named) * len(varied)) > MAX_CASES:
            raise InputError(f"`cases` and `vary` make {count:,} cases, and the limit is {MAX_CASES:,}")
        cases = []
        for (name, changes), case in product(named.items(), varied):
            keys = merge(merge(question.config, changes), case.changes)
            labels = {"case": name, **case.labels} if question.cases else case.labels
            cases.append((labels, self.game.changed_config(self.config, keys, self._source)))
        agents = dict.fromkeys(question.agents)
        return [(labels, agent, config) for agent in agents for labels, config in cases]

    def run(self, workers: Workers, progress: Progress) -> Report:
        game, seed, terms = self.game, self.terms.seed, self.terms
        load = cache(lambda name: load_agent(game, name, seed, trust=terms.trust))
        for name in filter(None, (*terms.agents, terms.against)):
            load(name)  # first, since a fault in these is not the file's
        fixtures: list[Fixture] = []
        for number, (asked, trials) in enumerate(zip(self.questions, self._trials, strict=True), 1):
            fixture = partial(Fixture, game, games=self.games, seed=seed, side=asked.side, seat=asked.seat)
            with self._in_question(number):
                for _, agent, config in trials:
                    fixtures.append(fixture(load(agent), load(asked.against), config=config))
        facts = played_with(game, self.agents, self.config, seed) | {"games": self.games}
        matches, tables = iter(play_all(fixtures, workers, progress)), []
        for number, (question, trials) in enumerate(zip(self.questions, self._trials, strict=True), 1):
            name = "results" if len(self.questions) == 1 else f"results_{number}"
            tables.append(_table(name, question, trials, [next(matches) for _ in trials]))
        return Report(self.title, facts, tables)


def _table(name: str, question: Question, trials: list[Trial], matches: list[MatchResult]) -> Table:
    keys, alone = list(trials[0][0]), len(set(question.agents)) == 1
    square = len(keys) == 2 and alone and not question.statistics
    rows: list[Row] = []
    firsts: dict[str, MatchResult] = {}
    for (labels, agent, _), match in zip(trials, matches, strict=True):
        first = firsts.setdefault(agent if keys else "", match)
        row: Row = dict(labels) if alone and keys else {"agent": agent, **labels}
        row["score"] = share_of(match.scores)
        row["change"] = None if match is first else mean_of(match.scores - first.scores, "+.1%")
        figures = {_REWARD: match.rewards, **match.statistics}
        row |= {f"mean_{name}": mean_of(figures[name]) for name in question.statistics}
        rows.append(row | {"games": match.games})
    side = f" as {question.side}" if question.side else ""
    seated = side if question.seat is None else f" in seat {question.seat}"
    note = f"The share of the wins of {question.agents[0] if alone else 'each agent'}{seated} against "
    note += f"{question.against}, in {matches[0].games:,} games, with 95% intervals."
    note += f" Every case has {spell(question.config)}." if question.config else ""
    if square:
        par = sum(match.score for match in matches) / len(matches)
        return Table(name, question.title, rows, note, Grid(keys[0], keys[1], "score", par))
    note += f" The change is from {'its first case' if keys else 'the first agent'}, game by game."
    return Table(name, question.title, rows, note, Bars("score"))
