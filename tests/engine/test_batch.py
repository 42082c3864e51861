import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wargym
from wargym.envs.core.threads import in_threads

WAIT, MARCH, FIRE = 0, 1, 4


def play(batch, *actions):
    for action in actions:
        result = batch.step(np.full(len(batch), action))
    return result


def first_side_takes_the_hill(batch):
    """Four rounds: the first side arrives in the third, and so scores 2."""
    return play(batch, MARCH, WAIT, MARCH, WAIT, MARCH, WAIT, WAIT, WAIT)


def short(**options):
    return wargym.make_batch("hill", 3, **{"config": {"rounds": 4}, **options})


def test_the_winner_is_paid_although_another_seat_ends_the_game():
    batch = short()
    rewards, done = first_side_takes_the_hill(batch)
    assert done.all()
    assert rewards.tolist() == batch.outcome.tolist() == [[1, 0]] * 3
    assert batch.state.rounds_played.tolist() == [0, 0, 0]


def test_a_draw_pays_half():
    assert play(short(), *[WAIT] * 8)[0].tolist() == [[0.5, 0.5]] * 3


def test_without_autoreset_a_finished_game_stays_and_pays_once():
    batch = short(autoreset=False)
    first_side_takes_the_hill(batch)
    rewards, done = play(batch, WAIT)
    assert batch.to_move.tolist() == [-1] * 3
    assert not rewards.any() and not done.any() and not batch.action_mask.any()


def test_where_steps_some_rows_and_ignores_the_others_actions():
    batch = short()
    batch.step([MARCH, 99, -1], where=[True, False, False])
    assert batch.to_move.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("actions", "error"),
    [
        ([0, 0, 7], ValueError),
        ([0, -1, 0], ValueError),
        (np.array([0, 0, 2**32], np.uint64), ValueError),
        ([0, 0], ValueError),
        ([[0, 0, 0]], ValueError),
        ([0.0, 1.0, 2.0], TypeError),
        ([True, False, True], TypeError),
        (None, TypeError),
    ],
)
def test_bad_actions_raise_and_change_nothing(actions, error):
    batch = short()
    before = batch.state.copy()
    with pytest.raises(error):
        batch.step(actions)
    assert np.array_equal(batch.state, before)


def test_a_masked_action_is_replaced_or_raises():
    replacing, raising = short(), short(illegal="raise")
    for batch in (replacing, raising):
        play(batch, MARCH, WAIT, MARCH, WAIT, MARCH, WAIT)
    replacing.step([MARCH, WAIT, MARCH])
    assert replacing.illegal_action.tolist() == [True, False, True]
    assert replacing.state.sides.order[:, 0].tolist() == [WAIT] * 3
    with pytest.raises(ValueError, match="action 1 is illegal in game 0"):
        raising.step([MARCH, WAIT, MARCH])


def test_views_are_read_only_and_results_are_fresh():
    batch = short()
    for name in ("to_move", "observation", "action_mask", "action_features", "state", "team", "outcome"):
        assert not getattr(batch, name).flags.writeable, name
    rewards, done = first_side_takes_the_hill(batch)
    play(batch, WAIT)
    assert rewards[0, 0] == 1 and done.all()


def test_read_only_actions_and_states_are_accepted():
    batch, actions = short(), np.ones(3, np.int64)
    actions.flags.writeable = False
    frozen = np.frombuffer(batch.state.tobytes(), batch.state.dtype)
    batch.step(actions)
    batch.restore(frozen)
    assert batch.to_move.tolist() == [0, 0, 0]
    batch.step(actions)
    assert frozen["to_move"].tolist() == [0, 0, 0]


def test_the_layout_names_every_number():
    batch = short()
    play(batch, MARCH, WAIT)
    assert batch.observation[0, batch.layout["time"]].tolist() == [0.25]
    assert batch.layout["action_features"].stop == batch.observation.shape[1]
    assert batch.action_features[0, MARCH].tolist() == pytest.approx([1, 2 / 3, 0])


def test_a_sample_redraws_secrets_and_dice_and_leaves_the_original():
    batch = wargym.make_batch("hill", 64)
    play(batch, FIRE)
    sampled = batch.sample(1, seed=0)
    assert len(set(sampled.state.sides.order[:, 0])) == 3
    assert len(set(batch.state.sides.order[:, 0])) == 1
    assert len(set(batch.sample(0, seed=0).state.sides.order[:, 0])) == 1
    assert len(set(batch.sample(1, np.zeros(64, int)).state.dice.stream)) == 1


@pytest.mark.parametrize(("refund", "total"), [(False, 1 + 2 * 0.25), (True, 1)])
def test_shaping_pays_its_weight_times_the_terms_change(refund, total):
    batch = short(config={"rounds": 4, "shaping": {"points": 0.25}, "refund_shaping": refund})
    third_round = play(batch, MARCH, WAIT, MARCH, WAIT, MARCH, WAIT)[0]
    last_round, done = play(batch, WAIT, WAIT)
    assert third_round[0].tolist() == [0.25, 0]
    assert (third_round + last_round)[0].tolist() == [total, 0]
    assert done.all() and batch.state.rounds_played[0] == 0


def final_states(threads):
    batch, bot = wargym.make_batch("hill", 128, threads=threads), wargym.load_agent("hill", "random")
    for _ in range(30):
        batch.step(bot.act(batch))
    return pickle.dumps(batch.state.sides.tolist())


def final_states_in_a_worker(threads):
    import tests.conftest  # noqa: F401 (registers the example game)

    return final_states(threads)


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()}))
def test_a_worker_process_steps_after_its_parent_has(method):
    expected = final_states(threads=2)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(final_states_in_a_worker, (2,)).get(timeout=300) == expected


def test_batches_may_be_stepped_from_several_threads_at_once():
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(final_states, [2, 2, 2])) == {final_states(1)}


@pytest.mark.parametrize(("rows", "threads"), [(1, 2), (64, 2), (4099, 2), (50_000, 3)])
def test_threads_do_each_row_once(rows, threads):
    counts = np.zeros(rows, int)
    in_threads(lambda part: np.add(counts[part], 1, out=counts[part]), rows, threads)
    assert (counts == 1).all()
