"""The game's vocabulary: its phases, commands, refusals and events."""

from wargym.envs.core.records import Codes


class Phase(Codes):
    DEPLOY = "deployment"
    INITIATIVE = "the winner of the initiative says who goes first"
    ACTIVATE = "activate a card, reactivate a model or pass"
    DECLARE = "declare an action"
    REACT = "react to a shot or a charge"
    ATTACK = "the attacker picks a combat card"
    DEFEND = "the defender picks a combat card"
    PLACE = "place a stray pebble"
    CATCH = "catch a stray pebble"
    UPGRADE = "buy upgrades for a formula"
    RESOLVE = "declared actions are being carried out"  # only ever inside a command


DECISIONS = int(Phase.RESOLVE)


class Order(Codes):
    PASS = "Decline whatever is on offer. In an activation `actor` stops, or with no actor the whole card."
    DEPLOY = "Put `actor` at `points[0]`."
    GO_FIRST = "Having won the initiative, take the first go. `PASS` hands it to the opponent."
    ACTIVATE = "Activate the card of `actor`, or if that has been done reactivate `actor`."
    WALK = "Walk `actor` to `points[option]` by way of the points before it. Also the reaction move."
    RUN = "Run, with points as for a walk."
    CHARGE = "Charge `target`. For more enemies, set their bits in `option` and end at `points[0]`."
    ENGAGE = "Close with `target`, which holds `actor` at Reach or has just shot at it, and attack."
    FIGHT = "Start an exchange of combat cards with `target`."
    SHOOT = "Shoot at `target`, estimating `amount` inches. Also the reaction shot."
    THROW = "Throw the pebble to `target`, estimating `amount` inches."
    DROP = "Drop the pebble at the bearer's feet, on the side of `points[0]`."
    STAND = "Get up after being knocked down."
    CONCENTRATE = "Gain a level of concentration."
    CAST = "Cast formula `option` at `target`."
    COMMAND = "Use Authority: `target` takes a free action at once."
    PLAY_CARD = "Pick combat card `option` in secret."
    PLACE = "Put the opponent's stray pebble at `points[0]`. After `PASS` it falls at the target's feet."
    CATCH = "Walk `actor` onto the stray pebble."
    EXTEND = "Spend stones to give the formula one more `target`."
    STRENGTHEN = "Spend stones to widen Stone Prayer by 1″, or to add 1 to the damage of Bramble Litany."


class Refusal(Codes):
    NONE = ""
    NOT_NOW = "that cannot be done at this point of the turn"
    WRONG_MODEL = "that model is not one that may act now"
    WRONG_TARGET = "that is not a target for this action"
    MUST_ACTIVATE = "a player who was made to go first must activate a card"
    OUTSIDE_ZONE = "the base must be wholly in its deployment zone"
    NO_ROOM = "that spot is off the table, in impassable terrain or under a base"
    NO_AP = "the model has too few action points"
    KNOCKED_DOWN = "the model is knocked down, and must stand first"
    HALTED = "the model has run or charged, and cannot move again this turn"
    IN_COMBAT = "that cannot be done by or to a model in combat"
    NO_WAY = "the path is blocked or too long, or it touches an enemy"
    NO_SHELTER = "a reaction move must end in cover, out of sight or out of range"
    UNSEEN = "the target is out of sight"
    CANNOT_SHOOT = "the model has no ranged weapon, or is carrying a pebble"
    NO_PEBBLE = "the model has no pebble"
    HANDS_FULL = "the friend already has a pebble, or is knocked down"
    BAD_ESTIMATE = (
        "an estimate is at least 0″, and for a throw at most 15″ in white, 10″ in yellow, 5″ in red"
    )
    TOO_WIDE = "the pebble must land no farther from its target than the estimate was wrong"
    WRONG_CARD = "the model may not play that combat card"
    UNSKILLED = "the model cannot do that, or not again this turn"
    UNFOCUSED = "the alchemist lacks the concentration"
    UNAFFORDABLE = "the alchemist lacks the components or the stones"
    OUT_OF_RANGE = "the target is out of range"


class EventKind(Codes):
    """Each is told with its event's `actor`, `target`, `value` and `x`, which as a length is `inches`."""

    TURN = "Turn {value} begins"
    INITIATIVE = "{actor} wins the initiative"
    LOST = "{actor} can no longer carry out its action"
    PICKED_UP = "{actor} picks up a pebble"
    DROPPED = "{actor} drops its pebble"
    THROWN = "{actor} throws to {target}, estimating {inches}″"
    STRAYED = "The estimate is wrong: the pebble strays up to {value}″"
    CAUGHT = "{actor} catches the pebble"
    INTERCEPTED = "{actor} intercepts the pebble"
    SCORED = "The throw is worth {value}, which adds {x:.0f} to the score"
    CHARGED = "{actor} charges {target}"
    FELL_SHORT = "{actor} fails to charge {target}"
    DISENGAGED = "{actor} slips away from {target}"
    HELD = "{actor} is too slow to leave {target} freely"
    REVEALED = "{actor} plays {card}"
    STRUCK = "{actor} hits {target}"
    MISSED = "{actor} misses {target}"
    PARRIED = "{actor} parries {target}"
    SHOT = "{actor} shoots at {target}"
    AIMED = "{actor} shoots at {target}, with a right estimate"
    COVERED = "Cover saves {actor}"
    WOUNDED = "{actor} takes {value} damage"
    REMOVED = "{actor} is out of action"
    HARVESTED = "{actor} harvests {value} components"
    CAST = "{actor} casts {formula} on {target}"
    FIZZLED = "{actor} fails to cast {formula} on {target}"


class Ending(Codes):
    NONE = "in play"
    TARGET = "one side reached 35"
    BOTH = "both sides reached 35"
    TOO_FEW = "a side has too few models to throw"
    TIME = "time ran out"
