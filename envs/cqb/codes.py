"""The words of the game: its commands, its reasons for refusing one, and its events."""

from wargym.envs.core.records import Codes


class Order(Codes):
    PASS = "End the activation, leave a token where it is, or decline what is asked."
    DEPLOY = "Place `actor` at entrance `target`; or an infiltrator, with no target, at `points[0]`."
    ACTIVATE = "Activate `actor`, together with its fireteam partner if that is `target`."
    MOVE = "Move `actor` to `points[0]`, or by way of the first `amount` points if that is more than 1."
    LEAVE = "Move `actor` off the table by entrance `target`."
    DASH = "Roll for a Dash with `actor`. If it succeeds, a MOVE or LEAVE may follow."
    CHARGE = "Charge `target` with `actor`."
    RETREAT = "Take the enemy's parting blows. If `actor` still stands, a MOVE or LEAVE may follow."
    SHOOT = (
        "One shot of weapon slot `option` (6: a relic) at `target`; or a blast, with none, at `points[0]`."
    )
    FIGHT = "One blow of weapon slot `option` at `target`."
    TAKE = "Try to take a relic from cache `target`: a crate, or the spot where one was dropped."
    USE = (
        "Take special action `option`, an `Ability` or a clause, on `target`; a move goes toward `points[0]`."
    )
    SPEND = "Spend `option` markers on the roll in hand."
    BLOODBATH = "Spend markers on a Bloodbath, and `option` more on INJURY DICE."
    GUARD = "Let bodyguard `actor` take the hit."
    CREEP = "Move token `actor` to `points[0]`."


class Goal(Codes):
    """Why the menu offers a move: the `option` of its MOVE or CREEP. The rules ignore it."""

    SPOT = "a spot of the player's choice"
    ENEMY = "the enemy model `target`"
    FRIEND = "the friend `target`"
    CACHE = "the cache `target`"
    EXIT = "the entrance `target`"
    CUT_OFF = "the way out of the bearer `target`"
    COVER = "cover from the model `target`"
    HIDING = "a spot that the model `target` cannot see"
    AWAY = "as far as can be from the model `target`"
    SCREEN_BEARER = "between the bearer `target` and the enemy"
    SCREEN_EXIT = "between the entrance `target` and the enemy"
    SCREEN_CACHE = "between the cache `target` and the enemy"


class Refusal(Codes):
    NONE = ""
    NOT_NOW = "that command does not answer what is being asked"
    WRONG_MODEL = "that is not a model or token that may be played now"
    MUST_BE_NAMED = "the model named by Hold Your Fire must activate next"
    NO_TARGET = "that is not a possible target"
    NO_WEAPON = "the model has no weapon that can do that"
    NO_ABILITY = "the model has no such action"
    ALREADY_DONE = "the model has already taken that action, or one that rules it out"
    HEAVY = "a HEAVY weapon cannot be shot in an activation with any movement"
    ENGAGED = "the model is within 1 inch of an enemy"
    NOT_ENGAGED = "no enemy is within 1 inch"
    OUT_OF_RANGE = "the target is too far away"
    OUT_OF_SIGHT = "the target cannot be seen"
    SPREAD = "the shots of one burst must go at targets within 6 inches of each other, or at the same one"
    SCREENED = "the charge would come within 1 inch of another enemy first"
    OFF_TABLE = "that spot is not on the table"
    BLOCKED = "the base does not fit there, or cannot get there"
    NEAR_ENEMY = "the move would come within 1 inch of an enemy"
    TOO_FAR = "the move is too long"
    HANDS_FULL = "a model carries one relic at most, and the Horde carries none"
    TOO_FEW_MARKERS = "there are not that many markers to spend"
    NO_AMBUSH = "a token must stay beyond 8 inches, and may not creep into sight"
    EXPOSED = "an infiltrator must be out of the enemy's sight, and beyond 8 inches of enemies and crates"
    FORBIDDEN = "an ability forbids it"


class EventKind(Codes):
    TURN = "turn `value` begins"
    DEPLOYED = "`actor` is placed at (x, y)"
    TOKEN_PLACED = "token `actor` appears at (x, y)"
    CREPT = "token `actor` creeps to (x, y)"
    REVEALED = "token `target` turns out to be `actor`, at (x, y)"
    ECHO = "token `target`, at (x, y), was only an echo"
    STEAL = "the Horde rolls `value` to steal an activation"
    STOOD_UP = "`actor` stands up"
    SHOT = "`actor` shoots weapon `value` at `target`, or at (x, y)"
    STRUCK = "`actor` strikes `target` with weapon `value`"
    STRAYED = "the shot of `actor` goes at its friend `target`, or is lost"
    ROLL = "the success roll of `actor` for Order `target` comes to `value`, a critical if `x` is 1"
    BLAST = "a blast of `value` tenths of an inch lands at (x, y)"
    INJURY = "the injury roll of `actor` against `target` gives the Injury `value`"
    CHARGED = "`actor` charges `target`, and arrives if `value` is 1"
    TOOK_RELIC = "`actor` takes a relic"
    DROPPED_RELIC = "`actor` drops its relic at (x, y)"
    LEFT = "`actor` leaves the table at (x, y), with a relic if `value` is 1"
    PARTING_BLOW = "`actor` strikes the retreating `target` with weapon `value`"
    MORALE = "seat `actor` tests its morale, and is then in the Nerve `value`"
    ABILITY = "clause `value` of an ability of `actor` takes effect, on `target` if that is another"
    MINE = "`target` sets off the mine of `actor`"
    INJURY_ROLL = "the dice against `target` come to `value`, which is the Injury `x` before any ability"
    DISGORGED = "`target` comes out of `actor`, at (x, y)"


class Injury(Codes):
    NO_EFFECT = "is unharmed"
    MINOR = "takes a minor hit"
    DOWN = "goes Down"
    OUT_OF_ACTION = "is taken Out of Action"


class Nerve(Codes):
    STEADY = "holds steady"
    SHAKEN = "is Shaken"
    FLEEING = "flees"
