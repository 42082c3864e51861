"""A model's weapons and keywords, as CQB plays them."""

from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.rules.measure import enemies_near, within
from wargym.envs.cqb.rules.profile import Ability, Keyword, Profile, Weapon
from wargym.envs.cqb.state import RELIC, Crawl, Setup
from wargym.envs.ground.lanes import members

AURA = 8.0


@kernel
def has(setup: Setup, model: int, ability: int) -> bool:
    return setup.profiles[model].has[ability]


@kernel
def anyone_has(setup: Setup, ability: int) -> bool:
    return (setup.in_play >> ability) & 1 == 1


@kernel
def weapon_of(setup: Setup, model: int, slot: int) -> Weapon:
    if slot < RELIC:
        return setup.profiles[model].weapons[slot]
    return setup.relic_grenade if slot == RELIC else setup.no_weapon


@kernel
def holds(state: Crawl, setup: Setup, model: int, slot: int) -> bool:
    """Safe for any slot."""
    if slot == RELIC:
        return state.models[model].relic
    return 0 <= slot < setup.profiles[model].weapon_count and (state.models[model].used_up >> slot) & 1 == 0


@kernel
def range_of(weapon: Weapon) -> float:
    return weapon.reach


@kernel
def is_heavy(profile: Profile, weapon: Weapon) -> bool:
    return weapon.has[Keyword.HEAVY] and not (
        profile.has[Ability.STRONG] or profile.has[Ability.NEGATE_HEAVY]
    )


@kernel
def is_burdened(state: Crawl, setup: Setup, model: int) -> bool:
    profile = setup.profiles[model]
    for slot in range(profile.weapon_count):
        if is_heavy(profile, profile.weapons[slot]) and holds(state, setup, model, slot):
            return True
    return False


@kernel
def carries(profile: Profile, keyword: int) -> bool:
    for slot in range(profile.weapon_count):
        if profile.weapons[slot].has[keyword]:
            return True
    return False


@kernel
def can_wield_both(profile: Profile, main: Weapon, second: Weapon) -> bool:
    """Two melee weapons take two hands between them. STRONG holds one two-handed weapon in one."""
    if profile.shield or main.hands == 0 or second.hands == 0:
        return False
    lightened = profile.has[Ability.STRONG] and (_fits_one_strong_hand(main) or _fits_one_strong_hand(second))
    return main.hands + second.hands - int(lightened) <= 2


@kernel
def _fits_one_strong_hand(weapon: Weapon) -> bool:
    return weapon.hands == 2 and not weapon.has[Keyword.CUMBERSOME]


@kernel
def ignores_fear(state: Crawl, setup: Setup, model: int) -> bool:
    if has(setup, model, Ability.FEAR) or has(setup, model, Ability.NEGATE_FEAR):
        return True
    if anyone_has(setup, Ability.FEARLESS_AURA):
        seat = state.models[model].seat
        for friend in range(setup.first[seat], setup.end[seat]):
            near = state.bodies.on_table[friend] and within(state, model, friend, AURA)
            if near and has(setup, friend, Ability.FEARLESS_AURA):
                return True
    return False


@kernel
def is_near_enemy_with(state: Crawl, setup: Setup, model: int, ability: int, inches: float) -> bool:
    if anyone_has(setup, ability):
        for enemy in members(enemies_near(state, model, inches)):
            if has(setup, enemy, ability) and within(state, model, enemy, inches):
                return True
    return False
