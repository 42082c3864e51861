"""The checks that every game must pass. Each takes a game and raises `AssertionError` with the reason."""

import copy
import io
import pickle
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from itertools import cycle, pairwise, product
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from wargym.envs.adapters.aec import TurnEnv
from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch, View
from wargym.envs.core.config import shipped_names
from wargym.envs.core.driver import driver_of
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import OBSERVATION_BOUND, ConfigSource, Game
from wargym.envs.core.limits import check_limits
from wargym.envs.core.lineup import play_out
from wargym.envs.core.menu import make_command
from wargym.envs.core.shaping import per_seat
from wargym.envs.core.state import EMPTY_SEAT
from wargym.envs.core.table import RefusedError, Table
from wargym.envs.registry import REGISTRY, get_game
from wargym.envs.render.picture import paint
from wargym.envs.render.text import to_ansi
from wargym.evaluation.watch import play_shots

Check = Callable[[Game], None]
CHECKS: list[Check] = []


def _check(check: Check) -> Check:
    CHECKS.append(check)
    return check


def configs_of(game: Game) -> list[ConfigSource]:
    """The default config, the game's samples and its shipped presets."""
    return [None, *game.samples.values(), *shipped_names(game.name)]


def positions(game: Game, games: int, config: ConfigSource = None, seed: int = 0) -> Iterator[Batch]:
    """A batch at each step of whole games, in which the rows take turns between all the compiled bots."""
    batch = Batch(game, games, seed, config, autoreset=False, illegal="raise")
    bots = [CompiledBot(game, name) for name in ("random", *driver_of(game).bots)]
    while batch.playing().any():
        yield batch
        # The bots differ from seat to seat too, so that wild play meets sound play.
        choices = np.stack([bot.act(batch) for bot in bots])
        rows = np.arange(games)
        batch.step(choices[(rows + rows // len(bots) * batch.to_move) % len(bots), rows])
    yield batch


def _same(first: Batch, second: Batch) -> bool:
    return np.array_equal(first.state, second.state) and np.array_equal(first.observation, second.observation)


def _views(game: Game) -> tuple[View, ...]:
    return ("flat", "entities") if game.entities else ("flat",)


def _look_alike(first: Batch, second: Batch, seat: ArrayLike, where: ArrayLike | None = None) -> bool:
    view = _views(first.game)[-1]  # the entity view holds the flat one
    return data_equivalence(first.observe(seat, where, view), second.observe(seat, where, view), exact=True)


@_check
def it_is_registered_under_its_name_and_has_the_baselines(game: Game) -> None:
    assert game.name in REGISTRY and get_game(game.name) is game, (
        f"its entry point is not named {game.name!r}"
    )
    assert {"greedy", "scripted"} <= {*game.bots}, "it needs the bots `greedy` and `scripted`"


@_check
def play_keeps_the_invariants_and_ends(game: Game) -> None:
    for config in configs_of(game):
        for step, batch in enumerate(positions(game, 48, config)):
            live = batch.playing()
            assert (batch.action_mask[live].sum(axis=1) >= 2).all(), "a decision has fewer than two actions"
            assert (np.abs(batch.observation) <= OBSERVATION_BOUND).all(), "an observation is out of bounds"
            assert np.array_equal(batch.action_features.any(axis=2), batch.action_mask), (
                "an illegal action has features"
            )
            unused = np.asarray(batch.menu["commands"])[~batch.action_mask]
            assert not unused.view(np.uint8).any(), "the menu holds a command that is not offered"
            assert (batch.team[live, batch.to_move[live]] != EMPTY_SEAT).all(), "an empty seat is to move"
            assert not batch.state["result"][live].any(), "an unfinished game has a result"
            if step % 5 == 0:
                _check_limits(batch)
                _check_invariants(batch)
        _check_invariants(batch)
        _check_ending(batch)


def _check_limits(batch: Batch) -> None:
    try:
        check_limits(batch.game.state, batch.state, batch.setups)
    except InputError as error:
        raise AssertionError(f"play has led to what could not be restored: {error}") from None


def _check_invariants(batch: Batch) -> None:
    """One setup at a time, since a copy for each game could come to gigabytes."""
    for number in np.unique(batch.state["setup"]):
        states = batch.state[batch.state["setup"] == number]
        batch.game.check(states, np.broadcast_to(batch.setups[number : number + 1], len(states), subok=True))


def _check_ending(batch: Batch) -> None:
    game = batch.game
    assert ((batch.team == EMPTY_SEAT) == (batch.team[0] == EMPTY_SEAT)).all(), (
        "a config must fix the seats in use"
    )
    for team, outcome, result in zip(batch.team, batch.outcome, batch.state["result"], strict=True):
        shares = {(team[seat], outcome[seat], result[seat]) for seat in np.flatnonzero(team != EMPTY_SEAT)}
        assert len(shares) == len(set(team) - {EMPTY_SEAT}), "teammates have different results"
        assert np.isclose(sum(share for _, share, _ in shares), 1.0), (
            "the shares of the win do not add up to 1"
        )
    for name, measure in {**game.terms, **game.statistics}.items():
        assert np.isfinite(per_seat(game, measure, batch.state)).all(), f"{name} is not finite"


@_check
def a_seed_gives_the_same_games_at_any_batch_size_and_thread_count(game: Game) -> None:
    bot = CompiledBot(game, "random", 5)
    batches = [Batch(game, 64, 7), Batch(game, 64, 7, threads=2), Batch(game, 3, 7, first_game=10)]
    restarted = np.zeros(64, np.bool_)
    while not restarted[10:13].all():
        restarted |= batches[0].step(bot.act(batches[0]))[1]
        for batch in batches[1:]:
            batch.step(bot.act(batch))
    assert _same(batches[0], batches[1]), "threads changed the games"
    assert _same(batches[0].take([10, 11, 12]), batches[2]), "the batch's size changed the games"
    assert len(set(batches[0].state["dice"]["stream"])) == 64, "two games share their dice"


@_check
def copies_and_pickles_have_the_same_future_and_are_independent(game: Game) -> None:
    batch, bot = Batch(game, 8, 1), CompiledBot(game, "random")
    for _ in range(5):
        batch.step(bot.act(batch))
    copies = [batch.copy(), copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
    before = batch.state.copy()
    for twin in (*copies, batch):
        assert np.array_equal(batch.state, before), "playing a copy changed the original"
        for _ in range(40):
            twin.step(bot.act(twin))
    assert all(_same(batch, twin) for twin in copies), "a copy went another way"


@_check
def no_seat_sees_secrets_or_future_dice(game: Game) -> None:
    bots = [CompiledBot(game, name) for name in driver_of(game).bots]
    for config in configs_of(game):
        for step, batch in enumerate(positions(game, 8, config, seed=2)):
            if step > 30 and step % 7:
                continue
            for seat in np.flatnonzero(batch.team[0] != EMPTY_SEAT):
                sampled, moving = batch.sample(seat, step), batch.to_move == seat
                assert _look_alike(batch, sampled, seat), f"seat {seat} sees a secret"
                assert (batch.state["dice"]["stream"] != sampled.state["dice"]["stream"]).all()
                for bot in bots:
                    assert np.array_equal(bot.act(batch, moving), bot.act(sampled, moving)), (
                        f"{bot.name} peeks"
                    )


@_check
def a_secret_choice_is_hidden_and_redrawn(game: Game) -> None:
    """A game's first secret choice, made in each way, while the others still have theirs to make."""
    for config in configs_of(game) if game.secret_commands else ():
        table, bot = Table(game, config, seed=2), CompiledBot(game, "scripted")
        while not table.over and not table.choosing_in_secret()[0]:
            table.play(table.offers()[bot.act(table)[0]])
        branches = [table.copy() for _ in table.offers()]
        for branch, command in zip(branches, table.offers().values(), strict=True):
            branch.play(command)
        team = table.team[0]
        rivals = np.flatnonzero((team != EMPTY_SEAT) & (team != team[table.to_move[0]]))
        kinds = {command.kind for command in table.offers().values()} & {*game.secret_commands}
        unshown = [each for each in branches if any(offer.kind in kinds for offer in each.offers().values())]
        for (one, other), seat in product(pairwise(unshown), rivals):
            if one.to_move[0] == other.to_move[0]:
                assert _look_alike(one, other, seat), f"seat {seat} sees the secret choice of another"
                guesses = [each.sample(seat, 0).state for each in (one, other)]
                assert np.array_equal(*guesses), f"`redraw` leaves seat {seat} the secret choice of another"


@_check
def the_entity_view_is_bounded_and_links_actions_to_rows_in_use(game: Game) -> None:
    for config in configs_of(game) if game.entities else ():
        for batch in positions(game, 6, config, seed=1):
            live = batch.playing()
            seen = batch.observe(np.maximum(batch.to_move, 0), live, "entities")
            rows, in_use, links = seen["entities"], seen["entity_mask"], seen["action_entities"]
            assert (np.abs(rows) <= OBSERVATION_BOUND).all(), "an entity is out of bounds"
            assert np.array_equal(rows.any(axis=2), in_use), "a row that is not present holds something"
            assert ((links >= -1) & (links < rows.shape[1])).all(), "an action links to no row"
            linked = np.take_along_axis(in_use, links.reshape(len(links), 2 * game.actions), axis=1)
            assert (linked.reshape(links.shape) | (links < 0)).all(), "an action links to a row not in use"


@_check
def looking_changes_nothing(game: Game) -> None:
    for batch in positions(game, 8, seed=3):
        before, twin = batch.state.copy(), batch.copy()
        twin.restore(before)
        assert _same(batch, twin), "listing the actions again gave something else"
        seen = batch.observe(np.maximum(batch.to_move, 0))[batch.playing()]
        assert np.array_equal(seen, batch.observation[batch.playing()]), "looking again gave another view"
        for name in driver_of(game).bots:
            CompiledBot(game, name).act(batch)
        assert np.array_equal(batch.state, before), "a bot or an observation changed the state"


@_check
def the_rules_accept_and_describe_all_that_the_menu_offers(game: Game) -> None:
    for number, config in enumerate(configs_of(game)):
        table, bot = Table(game, config, seed=4), CompiledBot(game, ("scripted", "random")[number % 2])
        while not table.over:
            offers = table.offers()
            for command in offers.values():
                assert not table.refusal(command), (
                    f"{command} is offered, and refused: {table.refusal(command)!r}"
                )
            command = offers[bot.act(table)[0]]
            assert table.describe(command), f"{command} has no description"
            table.narrate(table.play(command))


@_check
def commands_and_actions_play_the_same_game(game: Game) -> None:
    table, batch, bot = Table(game, seed=5), Batch(game, 1, 5, autoreset=False), CompiledBot(game, "scripted")
    while not table.over:
        table.play(table.offers()[bot.act(table)[0]])
    while batch.playing()[0]:
        batch.step(bot.act(batch))
    assert _same(table, batch), "listening to events changed the game"


@_check
def a_brief_menu_changes_no_choice(game: Game) -> None:
    """In the driver a bot's menus may be brief. Asked from outside, it always has them whole."""
    names = ["random", *(name for name, bot in game.bots.items() if bot in game.brief_bots)]
    for config, name in product(configs_of(game), names):
        bot = CompiledBot(game, name)
        inside, outside = (Batch(game, 8, 9, config, autoreset=False) for _ in range(2))
        play_out(inside, bot)
        while outside.playing().any():
            outside.step(bot.act(outside))
        assert _same(inside, outside), f"{name} plays another game from brief menus"


@_check
def wild_commands_are_refused_or_keep_the_invariants(game: Game) -> None:
    random, table, bot = np.random.default_rng(0), Table(game, seed=6), CompiledBot(game, "random")
    numbers, lengths = (
        [-32768, -2, -1, 0, 1, 2, 3, 7, 100, 32767],
        [-1e4, -1.0, 0.0, 0.3, 3.0, 12.0, 1e4, 1e9],
    )
    while not table.over:
        offered = table.offers()[bot.act(table)[0]]
        wild = make_command(int(random.integers(-1, len(game.commands) + 1)))
        fields: dict[str, Any] = {
            "actor": numbers,
            "target": numbers,
            "option": numbers,
            "amount": lengths,
            "points": lengths,
        }
        if random.random() < 0.7:
            wild.kind = offered.kind
        for name, values in fields.items():
            kept = getattr(offered, name)
            setattr(wild, name, random.choice(values, np.shape(kept)) if random.random() < 0.3 else kept)
        before = table.state.copy()
        try:
            table.play(wild)
        except RefusedError:
            assert np.array_equal(table.state, before), "a refused command changed the game"
            table.play(offered)
        _check_invariants(table)


@_check
def every_moment_has_a_scene(game: Game) -> None:
    bot = CompiledBot(game, "scripted")
    shots = list(play_shots(Table(game, seed=7), bot, CompiledBot(game, "random"), game.seats_of(None)[0]))
    assert any(shot.caption for shot in shots), "nothing is narrated"
    first, last = (np.asarray(paint(shot.scene)) for shot in (shots[0], shots[-1]))
    assert first.shape == last.shape and (first != last).any(), "the picture does not show the game"
    assert shots[-1].scene.title in to_ansi(shots[-1].scene)


@_check
def gymnasium_accepts_it(game: Game) -> None:
    for env_id, view in product(REGISTRY[game.name].env_ids, _views(game)):
        # It tries each render mode, and "human" prints.
        with warnings.catch_warnings(action="error", category=UserWarning), redirect_stdout(io.StringIO()):
            check_env(gymnasium.make(gymnasium.spec(env_id), view=view).unwrapped)


@_check
def the_native_vector_env_matches_gymnasiums_own(game: Game) -> None:
    env_id = list(REGISTRY[game.name].env_ids)[-1]
    for mode, view in zip(AutoresetMode, cycle(_views(game)), strict=False):
        native = gymnasium.make_vec(env_id, 3, autoreset_mode=mode, view=view)
        reference = gymnasium.make_vec(env_id, 3, "sync", {"autoreset_mode": mode}, view=view)
        got: Any = native.reset(seed=8)
        assert data_equivalence(got, reference.reset(seed=8), exact=True), f"{mode}: reset differs"
        random, endings = np.random.default_rng(0), 0
        while endings < 4:
            actions = (got[-1]["action_mask"] * (1 + random.random((3, game.actions)))).argmax(axis=1)
            got = native.step(actions)
            assert data_equivalence(got, reference.step(actions), exact=True), f"{mode}: step differs"
            endings += got[2].sum()
            if mode is AutoresetMode.DISABLED and got[2].any():
                fresh = [envs.reset(options={"reset_mask": got[2].copy()}) for envs in (native, reference)]
                assert data_equivalence(fresh[0], fresh[1], exact=True), "a partial reset differs"


@_check
def pettingzoo_accepts_it(game: Game) -> None:
    from pettingzoo.test import api_test, seed_test

    # Its checker warns of every dictionary observation, although its own manual asks for them.
    with warnings.catch_warnings(action="ignore"), redirect_stdout(None):
        api_test(TurnEnv(game), num_cycles=100)
        seed_test(lambda: TurnEnv(game), num_cycles=50)
