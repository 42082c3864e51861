import ast
from pathlib import Path

from tests.squad.positions import attack, go_to, model
from tests.web.test_words import holes, said_in
from wargym.envs import squad
from wargym.envs.core.config import shipped_names
from wargym.envs.core.language import catalogue, speaking
from wargym.envs.squad import codes, narration, scene
from wargym.envs.squad.codes import Act, Phase
from wargym.envs.squad.files import recruiting
from wargym.envs.squad.files.army import load_army
from wargym.envs.squad.files.mission import load_mission


def test_a_shot_is_told_in_either_language(battle):
    table, shot = go_to(battle([model(5, 5)], [model(5, 15)]), Phase.SHOOT), attack(Act.SHOOT, 0, 1)
    assert table.describe(shot) == "Kind 0 1 shoots at Kind 0 2, to kill"
    with speaking("fr", squad.__name__):
        assert table.describe(shot) == "Kind 0 1 tire sur Kind 0 2, pour tuer"
        news = table.narrate(table.play(shot, [4, 5]))
    assert news == ["Kind 0 1 fait feu sur Kind 0 2", "Kind 0 2 est tué", "Us : succès", "They : échec"]


def test_every_sentence_and_shipped_name_has_its_french_with_the_same_holes():
    french, paths = catalogue("fr", squad.__name__), [Path(narration.__file__), Path(scene.__file__)]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    english = {node.value for node in nodes if isinstance(node, ast.Constant) and "{" in str(node.value)}
    english |= {text for path in paths for text in said_in(path)}
    named = (codes.Phase, codes.Gait, codes.Aim, codes.Going, codes.Fright, codes.Outcome, codes.Refusal)
    english |= {code.text for kind in named for code in kind if code.text}
    english |= {*scene._NOTES.values(), *scene._STATUSES.values(), *recruiting._NAMES, "top", "bottom"}
    english |= {
        *narration._WINDS,
        *narration._FLANKS,
        *narration._TERRAIN.values(),
        *narration._COMMANDS.values(),
    }
    english |= {load_mission(name).name for name in shipped_names("squad/missions")}
    for army in map(load_army, shipped_names("squad/armies")):
        english |= {army.name, *army.profiles}
    readers = [*paths[0].parent.glob("files/*.py"), paths[0].with_name("config.py")]
    assert english | {text for path in readers for text in said_in(path)} == set(french)
    assert all(holes(sentence) == holes(text) for sentence, text in french.items())
