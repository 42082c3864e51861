"""A training recipe, and the layers of TOML that it is made from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from wargym.agents.bot_file import BotCard
from wargym.agents.loading import load_bot
from wargym.agents.network import Architecture
from wargym.envs.core.config import (
    SHIPPED,
    Document,
    Section,
    Source,
    VersionedConfig,
    find_file,
    merge,
    shipped_names,
    validate,
)
from wargym.envs.core.errors import InputError, unknown
from wargym.envs.core.files import read_toml
from wargym.envs.core.game import Game
from wargym.envs.core.own_code import is_address, refuse_untrusted

Algorithm = Literal["maskable-ppo", "ppo", "a2c", "dqn", "selfplay", "expert-iteration"]
ALGORITHMS: tuple[str, ...] = get_args(Algorithm)
DEFAULT_ALGORITHM: Algorithm = "selfplay"
_FINE_TUNING_PACE = 0.5  # of the learning rate


class Cloning(Section):
    teacher: str = Field("scripted", description="The agent that `selfplay` first learns to imitate.")
    share: float = Field(
        0.1, ge=0, le=1, description="The part of the budget spent on that; 0 starts from nothing."
    )
    pace: float = Field(1.0, gt=0, description="Multiplies the learning rate then, as there is little noise.")
    smoothing: float = Field(
        0.0, ge=0, lt=1, description="The chance that it learns to leave to other actions, so as to try them."
    )
    anchor: float = Field(
        0.05, ge=0, description="The first weight of the loss that keeps it near the teacher."
    )
    anchor_until: float = Field(
        0.4, gt=0, description="The part of the budget by which that weight is 0; above 1, it never is."
    )


class Opponents(Section):
    itself: float = Field(0.4, ge=0, description="The weight of games in which the learner has every seat.")
    old_selves: float = Field(0.15, ge=0, description="The weight of games against its earlier versions.")
    named: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {"scripted": 0.45},
        description="The weights of games against other agents; it replaces a lower layer's.",
    )
    openers: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {}, description="Likewise, of games that an agent only opens. The learner then takes its seats."
    )
    opening: int = Field(16, ge=1, le=10**6, description="How many of a game's decisions make its opening.")
    focus: float = Field(
        0.0,
        ge=0,
        le=16,
        description="An old self is met in proportion to its share of the wins, to this power.",
    )
    exploiters: float = Field(
        0.0, ge=0, le=0.9, description="The part of the budget that trains exploiters to join the old selves."
    )


class Magnet(Section):
    weight: float = Field(
        0.0, ge=0, description="Of the divergence from an earlier copy, for secret choices."
    )
    renewals: int = Field(20, ge=1, description="How often in the run that copy is renewed.")


class Expert(Section):
    share: float = Field(1.0, gt=0, le=1, description="The share of open decisions that are searched.")
    candidates: int = Field(3, ge=2, le=64, description="How many actions a search draws from the policy.")
    rollouts: int = Field(3, ge=2, le=4096, description="For each search; every candidate gets at least one.")
    depth: int = Field(1, ge=0, le=64, description="The team's further decisions before the critic judges.")
    luck: float = Field(
        0.0, ge=0, le=1, description="The share of each swing on the way that is put down to dice."
    )
    rivals: str | None = Field(
        None, description="Who plays the other teams in a search; by default the network."
    )
    temperature: float = Field(0.05, gt=0, description="The gain in reward that doubles an action's chance.")
    ppo_weight: float = Field(0.0, ge=0, description="The weight of PPO's loss, beside the search's targets.")


class SelfPlay(Section):
    optimiser: Literal["adam", "soap"] = Field("adam", description="`soap` fits subtle features sooner.")
    horizon: int = Field(64, ge=2, le=4096, description="Decisions in each game between updates.")
    epochs: int = Field(1, ge=1, le=64, description="Passes over each rollout.")
    overlap: bool = Field(
        False, description="Play each rollout while torch, on one thread, learns from the last."
    )
    discount: float = Field(1.0, gt=0, le=1, description="From one of a team's decisions to its next.")
    gae_lambda: float = Field(0.9, ge=0, le=1, description="Of generalised advantage estimation.")
    clip: float = Field(0.2, gt=0, description="PPO's bound on the change of an action's probability.")
    entropy: float = Field(0.01, ge=0, description="The weight of the entropy bonus at the start.")
    final_entropy: float = Field(0.01, ge=0, description="What that weight moves evenly to.")
    value_weight: float = Field(1.0, ge=0, description="The weight of the value loss.")
    variants: list[dict[str, Any] | Source] = Field(
        [{}], min_length=1, description="Configs to lay over `config`; they share the games evenly."
    )
    cloning: Cloning = Cloning()
    opponents: Opponents = Opponents()
    magnet: Magnet = Magnet()


class Recipe(Document):
    algo: Algorithm = Field(DEFAULT_ALGORITHM, description=f"One of {', '.join(ALGORITHMS)}.")
    minutes: float | None = Field(None, gt=0, description="The budget in time, validation included.")
    steps: int | None = Field(
        None, gt=0, description="The budget in the learner's decisions, in place of minutes."
    )
    clock: Literal["wall", "processor"] = Field(
        "wall", description="What counts the minutes. `processor` trains as far on a busy machine."
    )
    seed: int = Field(0, ge=0, lt=2**32, description="Fixes the first weights and the games.")
    init: Source | None = Field(None, description="A shipped bot, a run or a bot file to start from.")
    soften: float = Field(
        1.0, ge=1, description="Divides that bot's logits, if it is so sure that it would try nothing new."
    )
    side: str | None = Field(None, description="The learner's side, in a game that has sides.")
    opponent: str = Field(
        "scripted", description="Whom SB3 trains against, and whom the run is scored against."
    )
    envs: int = Field(
        256, ge=1, le=65536, description="Games played at once; for `selfplay`, also a gradient step's batch."
    )
    threads: int = Field(
        1,
        ge=1,
        le=256,
        description="For the games and for torch. A lone run of self-play takes 2 by default.",
    )
    device: str = Field("cpu", description="Torch's device.")
    learning_rate: float = Field(
        1e-3, gt=0, description="At the start; it falls evenly to 0 over the budget."
    )
    temperature: float = Field(
        1.0, ge=0, description="How the bot plays: 1 samples as in training, 0 takes its best."
    )
    reward: str | None = Field(None, description="`module:function`, in place of the result.")
    observation: str | None = Field(None, description="`module:function`, in place of the observation.")
    checkpoints: int = Field(12, ge=1, le=1000, description="How often the bot is validated and kept.")
    validation_games: int = Field(400, ge=1, le=10**6, description="Against each baseline, at each of those.")
    test_games: int = Field(
        4000, ge=1, le=10**6, description="For the final score, on games that training never saw."
    )
    test_seed: int = Field(0, ge=0, lt=2**32, description="Of those games, as in `wargym eval`.")
    network: Architecture = Architecture()
    config: dict[str, Any] = Field({}, description="The game's config, with the weights of any shaping.")
    sb3: dict[str, bool | int | float] = Field({}, description="Arguments of the SB3 algorithm's class.")
    selfplay: SelfPlay = SelfPlay()
    expert: Expert = Expert()

    @model_validator(mode="before")
    @classmethod
    def _fit_the_network(cls, data: Any) -> Any:
        """The scorer reads the game's own layout, so a custom observation goes to the plain network."""
        if isinstance(data, dict) and data.get("observation") and isinstance(data.get("network", {}), dict):
            return merge(data, {"network": {"kind": "mlp"}})
        return data

    def spent(self, steps: int, minutes: float) -> float:
        """The share of the budget that so much training takes, at most 1."""
        return min(1.0, steps / self.steps if self.steps else minutes / (self.minutes or 1.0))

    def varied_configs(self, game: Game) -> list[dict[str, Any]]:
        """The config of each of self-play's variants, which are tables, presets or files."""
        return [
            merge(self.config, keys if isinstance(keys, dict) else game.load_config(keys).given())
            for keys in self.selfplay.variants
        ]

    def as_stored(self, game: Game) -> Self:
        """A recipe that was read from a run or a sweep, under the rules that it began with."""
        return self.model_copy(update={"config": game.config.as_stored(self.config)})

    def agents(self) -> list[str]:
        mix = self.selfplay.opponents
        named = [self.opponent, self.selfplay.cloning.teacher, *mix.named, *mix.openers]
        return [*named, *filter(None, (self.expert.rivals, self.init))]

    def own_code(self) -> list[str]:
        """The user's functions and classes that it names."""
        classes = filter(is_address, [*self.agents(), self.network.kind])
        return [*filter(None, (self.reward, self.observation)), *classes]


Layer = tuple[object, Mapping[str, Any]]  # where some keys came from, and the keys


def recipe_file(game: Game, source: str | Path) -> Layer:
    own = f"{game.name}/recipes"
    is_common = source in shipped_names("recipes") and source not in shipped_names(own)
    path = find_file(source, "recipes" if is_common else own, f"{game.name} recipe")
    return path, read_toml(path)


def build_recipe(game: Game, layers: list[Layer], *, trust: bool = False) -> Recipe:
    """The algorithm's shipped recipe, then the game's, then the side's, then the given layers in order."""
    given: dict[str, Any] = {}
    for source, keys in layers:
        given = merge(given, keys)
        if isinstance(source, Path):
            refuse_untrusted(filter(is_address, [str(_table(keys, "network").get("kind"))]), source, trust)
    first = _first_bot(game, given, layers, trust)
    if first:
        given = merge(_suited_to(first), given)
    algo = given.get("algo", _default_algorithm(given))
    side = given.get("side") or next(iter(game.sides), None)
    if algo not in ALGORITHMS:
        source = next(source for source, keys in reversed(layers) if "algo" in keys)
        raise InputError(f"{source}: {unknown('algorithm', str(algo), ALGORITHMS)}")
    game.seats_of(side and str(side))
    own = SHIPPED / game.name / "recipes"
    kinds = ["selfplay", algo] if algo == "expert-iteration" else [algo]  # which plays as self-play does
    names = [SHIPPED / "recipes" / "{}.toml", own / "{}.toml", own / f"{side}-{{}}.toml"]
    paths = [name.with_name(name.name.replace("{}", kind)) for kind in kinds for name in names]
    data: dict[str, Any] = {"algo": algo, "side": side}
    shipped: list[Layer] = [(path, read_toml(path)) for path in paths if path.is_file()]
    if set(_table(given, "config")) - set(VersionedConfig.model_fields):
        shipped.append(("the recipe", {"selfplay": {"variants": [{}]}}))  # which would override that config
    for source, keys in shipped:
        data = _lay_over(game, data, keys, source)
    if first:
        rate = _FINE_TUNING_PACE * validate(Recipe, data, "the recipe").learning_rate
        data = _lay_over(game, data, {**_suited_to(first), "learning_rate": rate}, "--init")
    for source, keys in layers:
        data = _lay_over(game, data, keys, source)
    recipe = validate(Recipe, data, "the recipe")
    if first and (recipe.network, recipe.observation) != (first.network, first.observation):
        raise InputError(f"{recipe.init}: a run that starts from a bot keeps its network and its observation")
    if recipe.soften != 1 and (not first or recipe.network.is_own):
        raise InputError("the recipe: `soften` needs an `init` whose network is one of wargym's")
    return recipe


def _first_bot(game: Game, given: Mapping[str, Any], layers: list[Layer], trust: bool) -> BotCard | None:
    if not given.get("init"):
        return None
    source = next(source for source, keys in reversed(layers) if "init" in keys)
    start = validate(Recipe, {"init": given["init"], "side": given.get("side")}, source)
    game.seats_of(start.side)
    card = load_bot(game, str(start.init), start.side, trust=trust).card
    refuse_untrusted(filter(None, [card.observation]), start.init, trust)
    return card


def _suited_to(first: BotCard) -> dict[str, Any]:
    """A trained bot brings its own shape, and has no need to imitate."""
    keys = {"network": first.network.model_dump(mode="json"), "selfplay": {"cloning": {"share": 0}}}
    return keys | ({"observation": first.observation} if first.observation else {})


def _default_algorithm(given: Mapping[str, Any]) -> str:
    needs_sb3 = "sb3" in given or given.get("observation") or _table(given, "network").get("kind") == "mlp"
    return "maskable-ppo" if needs_sb3 else DEFAULT_ALGORITHM


def _table(keys: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """A table that has not been checked yet; anything else in its place is refused later."""
    return keys[name] if isinstance(keys.get(name), dict) else {}


def _lay_over(game: Game, data: dict[str, Any], keys: Mapping[str, Any], source: object) -> dict[str, Any]:
    """Each layer is checked as it is laid, so that an error names the file that has it."""
    if "steps" in keys and "minutes" in keys:
        raise InputError(f"{source}: give steps or minutes, not both")
    if "steps" in keys or "minutes" in keys:
        data = {key: value for key, value in data.items() if key not in ("steps", "minutes")}
    for agents in {"named", "openers"} & _table(_table(keys, "selfplay"), "opponents").keys():
        data = merge(data, {"selfplay": {"opponents": {agents: None}}})  # or none could be taken away
    data = merge(data, keys)
    recipe = validate(Recipe, data, source)
    config = game.validate_config(recipe.config, source)
    for variant in recipe.varied_configs(game):
        game.validate_config(variant, f"{source}: selfplay.variants")
    if "sb3" in keys:
        from wargym.training.sb3.algorithms import check_arguments

        check_arguments(recipe.algo, recipe.sb3, source)
    # The checked config has its paths made absolute, so the run can resume from any folder.
    return data | {"config": config.stored(), "init": recipe.init}
