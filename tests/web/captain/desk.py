"""Sheets for the desk's tests, and a client of its routes."""

import base64

import numpy as np

from tests.web.hands import finish

US = ["Marines", "Necrons", "Custodes", "Drukhari", "Votann", "Cults", "Wolves", "Death Guard", "Ana", "Bo"]
THEM = ["Orks", "Eldar", "Guard", "Tau", "Tyranids", "Knights", "Daemons", "Sisters", "Cy", "Di"]
LEAGUE = """name = "Our league"
players = 4
ending = "crossed"
scenarios = "in-order"
maps = [2, 1]
objective = "majority"
tables = { rounds = "attacker", refused = "team-b" }
"""


def as_file(text, name="league.toml"):
    return {"name": name, "data": base64.b64encode(text.encode()).decode()}


def scores(players, seed=0):
    return np.random.default_rng(seed).integers(4, 17, (players, players))


def rows_of(cells, corner="us", us=US, them=THEM):
    return [
        [corner, *them[: len(cells[0])]],
        *([name, *map(str, line)] for name, line in zip(us, cells, strict=False)),
    ]


def text_of(cells, **names):
    return "".join("\t".join(row) + "\n" for row in rows_of(cells, **names))


def send(api, data, **extras):
    encoded = base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
    request = {"title": "Scotland", "file": {"name": "sheet", "data": encoded}, **extras}
    return api.post("/captain/events", json=request).raise_for_status().json()


class Desk:
    """The first match of a new event."""

    def __init__(self, api, data, reading=None, **rules):
        finish(api, api.get("/captain/ready"))
        self.api, self.id = api, send(api, data, **reading or {})["id"]
        self.path = f"/captain/events/{self.id}/0"
        if rules:
            self.change("rules", rules=rules).raise_for_status()

    def view(self, mode="live"):
        while job := (view := self.api.get(self.path, params={"mode": mode}).raise_for_status().json())[
            "job"
        ]:
            finish(self.api, self.api.get(f"/jobs/{job['id']}"))
        return view

    def change(self, route, **body):
        revision = self.api.get(self.path).json()["revision"]
        return self.api.post(f"{self.path}/{route}", json={"revision": revision, **body})

    def play(self, mode="live", **moves):
        self.change(f"{mode}/pick", moves=moves).raise_for_status()
        self.change(f"{mode}/play").raise_for_status()
        return self.view(mode)

    def save_offline(self, path):
        path.write_text(finish(self.api, self.api.post(f"{self.path}/book?as_page=true")), "utf-8")
        return path.as_uri()


def press(page, control):
    (control.tap if page.size == "phone" else control.click)()
