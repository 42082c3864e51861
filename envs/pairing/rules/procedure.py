"""The draft, step by step, for every procedure. The environment and the solver both play it from here.

A move is a set of armies: the one thrown, the two clicked or the one chosen. A ban adds its place above
the set's bits, a draw is numbered, and NO_MOVE ends a blacklist or stands for a side that has no say.
"""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear
from wargym.envs.core.records import Array
from wargym.envs.pairing.codes import (
    KEPT,
    LAST_HAND,
    MAX_PLAYERS,
    PLACES,
    SCENARIO_COUNT,
    TABLES,
    THROWN,
    Family,
    Step,
)
from wargym.envs.pairing.rules.armies import ALL_ARMIES, nth, nth_pair, pairs_among, size
from wargym.envs.pairing.rules.blacklist import gain_advantage, leaves_a_way_out, may_click, may_throw
from wargym.envs.pairing.rules.cells import cell_number, map_at, score_of, table_of, variance_of
from wargym.envs.pairing.state import Battles, Match, Position

NO_MOVE = 0


@kernel
def open_draft(draft: Position, match: Match) -> None:
    clear(draft)
    draft.hands[:] = (1 << match.players) - 1
    draft.unplayed = (1 << SCENARIO_COUNT) - 1 if match.procedure == Family.INTER_REGION else 1
    draft.holder = int(match.advantage < 0)
    gain_advantage(draft, match, abs(match.advantage))
    open_round(draft, match)


@kernel
def open_round(draft: Position, match: Match) -> None:
    draft.step = Step.DRAW if match.procedure == Family.INTER_REGION else Step.THROW
    hand = size(draft.hands[0])
    if match.maps_left[hand]:
        draft.unplayed = match.maps_left[hand]
        for place in range(PLACES):
            draft.scenarios[place] = map_at(match, hand, place)


@kernel
def last_hand(match: Match) -> int:
    """A round that begins with no more armies than this pairs them all."""
    return 2 if match.procedure == Family.WARMACHINE else LAST_HAND


@kernel
def stays_out(match: Match) -> bool:
    """Whether a refused army is the next to be thrown, and does not go back to its hand."""
    return (match.procedure == Family.WARMACHINE) != match.other_refusal


@kernel
def is_last_round(draft: Position, match: Match) -> bool:
    return size(draft.hands[0]) <= last_hand(match)


@kernel
def places_in_play(draft: Position) -> int:
    """The kept armies get their scenarios only in the last round."""
    return PLACES if size(draft.hands[0]) <= LAST_HAND else KEPT


@kernel
def has_a_say(draft: Position, match: Match, side: int) -> bool:
    if draft.step == Step.BLACKLIST:
        return side == draft.holder
    if draft.step == Step.THROW:
        battles = match.players - size(draft.hands[0])  # in open rounds the teams take turns, from team B
        return match.procedure != Family.WARMACHINE or side == (match.team_b + battles) % 2
    if draft.step == Step.CLICK:
        return draft.thrown[1 - side] != 0
    return draft.step == Step.CHOOSE and draft.thrown[side] != 0


@kernel
def list_moves(draft: Position, match: Match, side: int, moves: Array[int]) -> int:
    """Write a side's legal moves, and count them. The possible draws are listed as side 0's."""
    if draft.step == Step.DRAW and side == 0:
        return _list_draws(draft, moves)
    if not has_a_say(draft, match, side):
        moves[0] = NO_MOVE
        return 1
    if draft.step == Step.BLACKLIST:
        return _list_bans(draft, moves)
    if draft.step == Step.THROW:
        return _list_throws(draft, side, moves)
    if draft.step == Step.CLICK:
        return _list_clicks(draft, side, moves)
    for rank in range(2):
        moves[rank] = 1 << nth(draft.clicked[1 - side], rank)
    return 2


@kernel
def _list_draws(draft: Position, moves: Array[int]) -> int:
    count = 1
    for place in range(places_in_play(draft)):
        count *= size(draft.unplayed) - place
    for number in range(count):
        moves[number] = number
    return count


@kernel
def _list_bans(draft: Position, moves: Array[int]) -> int:
    moves[0], count, hand = NO_MOVE, 1, draft.hands[1 - draft.holder]
    for place in range(places_in_play(draft)):
        unbarred = hand & ~draft.barred[place]
        for rank in range(size(unbarred)):
            if leaves_a_way_out(draft, nth(unbarred, rank), place):
                moves[count] = ban(nth(unbarred, rank), place)
                count += 1
    return count


@kernel
def _list_throws(draft: Position, side: int, moves: Array[int]) -> int:
    count = 0
    for rank in range(size(draft.hands[side])):
        moves[count] = 1 << nth(draft.hands[side], rank)
        count += may_throw(draft, side, moves[count])
    return count


@kernel
def _list_clicks(draft: Position, side: int, moves: Array[int]) -> int:
    count, others = 0, draft.hands[side] & ~draft.thrown[side]
    for rank in range(min(pairs_among(size(others)), len(moves))):
        moves[count] = nth_pair(others, rank)
        count += may_click(draft, side, draft.thrown[side], moves[count])
    return count


@kernel
def ban(army: int, place: int) -> int:
    return 1 << army | place << MAX_PLAYERS


@kernel
def banned(move: int) -> tuple[int, int]:
    """The army and the place of a ban."""
    return nth(move & ALL_ARMIES, 0), move >> MAX_PLAYERS


@kernel
def advance(draft: Position, match: Match, ours: int, theirs: int, battles: Battles) -> None:
    """Show both sides' moves together. Any battles that they make are added to `battles`."""
    if draft.step == Step.DRAW:
        _draw(draft, ours)
    elif draft.step == Step.BLACKLIST:
        _bar(draft, match, ours | theirs)
    elif draft.step == Step.THROW:
        draft.thrown[0], draft.thrown[1], draft.step = ours, theirs, Step.CLICK
        draft.barred[THROWN + 1 - draft.holder] = 0  # bans that have done their work are forgotten
    elif draft.step == Step.CLICK:
        draft.clicked[0], draft.clicked[1], draft.step = ours, theirs, Step.CHOOSE
        draft.barred[:] = 0
    else:
        _choose(draft, match, ours, theirs, battles)


@kernel
def _draw(draft: Position, number: int) -> None:
    """The draw's number holds the rank of each place's scenario among those left, lowest digit first."""
    deck = int(draft.unplayed)
    for place in range(places_in_play(draft)):
        draft.scenarios[place] = nth(deck, number % size(deck))
        number //= size(deck)
        deck &= ~(1 << draft.scenarios[place])
    draft.step = Step.BLACKLIST if draft.advantage else Step.THROW


@kernel
def _bar(draft: Position, match: Match, move: int) -> None:
    if move != NO_MOVE:
        army, place = banned(move)
        draft.barred[place] |= 1 << army
        gain_advantage(draft, match, -1)
    if move == NO_MOVE or draft.advantage == 0:
        draft.step = Step.THROW


@kernel
def _choose(draft: Position, match: Match, ours: int, theirs: int, battles: Battles) -> None:
    last = is_last_round(draft, match)
    our_refused, their_refused = draft.clicked[0] & ~theirs, draft.clicked[1] & ~ours
    pair_off(draft, match, draft.thrown[0], ours, THROWN, battles)
    pair_off(draft, match, theirs, draft.thrown[1], THROWN + 1, battles)
    draft.thrown[:] = 0
    draft.clicked[:] = 0
    if last:
        _pair_the_rest(draft, match, our_refused, their_refused, battles)
        draft.step = Step.OVER
        return
    open_round(draft, match)
    if stays_out(match):
        draft.thrown[0], draft.thrown[1], draft.step = our_refused, their_refused, Step.CLICK


@kernel
def _pair_the_rest(
    draft: Position, match: Match, our_refused: int, their_refused: int, battles: Battles
) -> None:
    opponent = their_refused if match.procedure == Family.WTC else draft.hands[1] & ~their_refused
    pair_off(draft, match, our_refused, opponent, KEPT + 1, battles)
    pair_off(draft, match, draft.hands[0], draft.hands[1], KEPT, battles)


@kernel
def pair_off(draft: Position, match: Match, ours: int, theirs: int, place: int, battles: Battles) -> None:
    """Make the battle of two armies, each given as a set. Empty sets make none."""
    if ours == 0:
        return
    battle = battles.made[battles.count]
    battles.count += 1
    battle.ours, battle.theirs = nth(ours, 0), nth(theirs, 0)
    battle.place, battle.scenario = place, draft.scenarios[place]
    battle.table = match.tables[size(draft.hands[0]), place]
    cell = cell_number(match, battle.scenario, battle.ours, battle.theirs)
    table = table_of(battle.table, place)
    draft.expected += score_of(match, cell, table)
    draft.variance += variance_of(match, cell)
    draft.played[battle.ours] = 1 + cell * TABLES + table
    draft.hands[0] &= ~ours
    draft.hands[1] &= ~theirs
    if match.procedure == Family.INTER_REGION:
        draft.unplayed &= ~(1 << battle.scenario)
        draft.scenarios[place] = 0
