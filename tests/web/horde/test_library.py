"""The group's own maps, bands and Hordes, and what is kept for next time."""

import codecs
import json
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from tests.web.hands import app_on, left_by_a_kill
from tests.web.horde.group import BAND, keep, open_floor
from wargym.web.store import Store

pytestmark = pytest.mark.slow

PATROL = 'name = "Équipe"\n[[models]]\nunit = "Lieutenant"\nkit = ["Pistol"]\n'


def imported(api, sort, content, name="list"):
    return api.post(f"/horde/library/{sort}/import", params={"name": name}, content=content)


def shelved(api, sort, id):
    return next(entry for entry in api.get("/horde/library").json()[sort] if entry["ref"] == id)


@pytest.mark.parametrize("content", [PATROL.encode(), codecs.BOM_UTF16_LE + PATROL.encode("utf-16-le")])
def test_a_typed_band_is_imported(api, content):
    band = shelved(api, "band", imported(api, "band", content).json()["id"])
    assert (band["name"], band["cost"]) == ("Équipe", 70 + 6)


def test_an_export_is_imported_with_what_it_lacks(api):
    model = {"name": "Odo", "model": "md_saltwarden", "active": "active", "equipment": []}
    record = {
        "name": "Wardens",
        "ducat_bank": 350,
        "faction": {"faction_property": {"object_id": "fc_salt"}},
        "models": [{"purchase": {"cost_value": 30, "cost_type": 0}, "model": model}],
    }
    answer = imported(api, "band", json.dumps(record)).json()
    assert any(warning.startswith("missing profiles") for warning in answer["warnings"])
    (unit,) = api.get(f"/horde/library/band/{answer['id']}").json()["file"]["units"].values()
    assert unit["stand_in"]


@pytest.mark.parametrize(
    "content", [b"", b"\x00\xff\x00\x00\x01", b"PK\x03\x04", b"{}", b"<a>", b"models = 3"]
)
def test_a_bad_import_is_refused_by_its_own_name(api, content):
    response = imported(api, "band", content, "ours.rosz")
    assert response.status_code == 422 and response.json()["error"].startswith("ours.rosz")


@pytest.mark.parametrize(("sort", "ref"), [("map", "cavern"), ("band", "pilgrims"), ("horde", "heretics")])
def test_a_copy_exports_as_a_file_that_imports(api, sort, ref):
    id = api.post(f"/horde/library/{sort}", json={"copy_of": ref}).json()["id"]
    again = imported(api, sort, api.get(f"/horde/library/{sort}/{id}/toml").content).json()["id"]
    assert shelved(api, sort, again) | {"ref": ref, "own": False} == shelved(api, sort, ref)


@pytest.mark.parametrize("ref", ["../bands/antioch", "/tmp/map.toml", "castle.toml"])
def test_no_route_takes_a_path(api, ref):
    assert api.post("/horde/library/map", json={"copy_of": ref}).status_code == 404
    assert api.post("/horde/evenings", json={"choices": {"map": ref}}).status_code == 404


def test_a_map_is_kept_before_it_is_playable_and_checked_in_french(api):
    walled_in = {**open_floor(), "walls": [{"points": [[0, 8], [8, 8], [8, 0]]}]}
    id = keep(api, "map", walled_in)
    report = api.post("/horde/library/map/check", json={"file": walled_in}, headers={"Accept-Language": "fr"})
    assert report.json() == {"error": "aucune entrée ne mène à la caisse (ligne 5, colonne 5)"}
    error = api.post("/horde/evenings", json={"choices": {"map": id}}).json()["error"]
    assert error == "Open floor: the crate at row 5, column 5 cannot be reached from any entrance"


def test_a_photo_must_be_a_picture_of_a_sensible_size(api):
    def send(size):
        Image.new("RGB", size).save(picture := BytesIO(), "PNG")
        return api.put(f"/horde/photos/{id}?revision=2", content=picture.getvalue()).status_code

    id = keep(api, "map", open_floor())
    assert api.put(f"/horde/photos/{id}?revision=2", content=b"<svg/>").status_code == 422
    assert [send((3000, 10)), send((60, 40))] == [422, 200]
    assert Image.open(BytesIO(api.get(f"/horde/photos/{id}").content)).size == (60, 40)


def test_choices_and_forces_outlive_a_killed_server(tmp_path):
    with closing(Store(tmp_path / "old")) as store:
        choices = {"bands": [keep(app_on(store), "band", BAND), "grail"], "level": "hard"}
        app_on(store).put("/horde/choices", json={"revision": 1, "choices": choices}).raise_for_status()
        left = left_by_a_kill(store, tmp_path / "new")
    with closing(left):
        api = app_on(left)
        assert choices.items() <= api.get("/horde/library").json()["choices"].items()
        api.delete(f"/documents/{choices['bands'][0]}")
        assert api.get("/horde/library").json()["choices"]["bands"] == ["grail"]
