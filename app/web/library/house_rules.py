"""House rules: the keys of a game's config that the page offers, and the sets of them that a club keeps."""

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.web.section import Contents, Form, Kind
from wargym.web.solo.games import host_of
from wargym.web.solo.plan import HouseRules, Key
from wargym.web.speech import speaking_of
from wargym.web.store import Json


class RuleSet(Form):
    game: Key
    file: HouseRules

    def checked(self, name: str) -> Json:
        host = host_of(self.game)
        if unknown := self.file.keys() - host.house_rules().keys():
            keys = {"key": min(unknown), "keys": ", ".join(host.house_rules())}
            raise InputError(say("{name}: “{key}” is not a house rule. They are: {keys}.", name=name, **keys))
        with speaking_of(host.game):
            host.game.validate_config(self.file, name)
        return self.model_dump()


def fields(game: str) -> list[Json]:
    """Each one's label, with the type, the default and the limits that the config gives it."""
    host = host_of(game)
    schemas = host.game.config.model_json_schema()["properties"]
    return [
        {
            "key": key,
            "label": label,
            "usual": schemas[key].get("default"),
            **{part: kind.get(part) for part in ("type", "minimum", "maximum")},
        }
        for key, label in host.house_rules().items()
        for kind in schemas[key].get("anyOf", [schemas[key]])[:1]
    ]


def _admit(body: Json, _steps: list[Json]) -> Contents:
    return RuleSet(**body).checked(say("The file")), []


KIND = Kind("house-rules", _admit)
