"""A group at an open table, where distances can be worked out by hand. It uses the routes."""

RADIUS = 12.5 / 25.4  # of a 25 mm base
CRATES = {"A": (18.5, 18.5), "B": (4.5, 4.5), "C": (31.5, 4.5), "D": (4.5, 31.5), "E": (31.5, 31.5)}

SOLDIER = {"unit": "Soldier", "movement": 6, "ranged": 0, "melee": 0, "base": 25, "kit": ["Trench Club"]}
BAND = {"name": "Patrol", "models": [{**SOLDIER, "count": 4, "labels": ["Ann", "Bea", "Cy", "Dov"]}]}
RIFLEMEN = {
    "name": "Riflemen",
    "standard": {**SOLDIER, "name": "Ghoul", "count": 3, "kit": ["Bolt-Action Rifle", "Trench Club"]},
    "elites": [{**SOLDIER, "name": "Ogre", "count": 2, "keywords": ["Dreadful Stench"]}],
}


def open_floor():
    grid = [["."] * 36 for _ in range(36)]
    for x, y in CRATES.values():
        grid[int(y)][int(x)] = "C"
    for column in (10, 18, 26):
        grid[35][column] = "E"
    return {"name": "Open floor", "grid": "\n".join(map("".join, grid))}


def keep(api, sort, file):
    id = api.post(f"/horde/library/{sort}", json={"size": [36, 36]}).json()["id"]
    api.put(f"/horde/library/{sort}/{id}", json={"revision": 1, "file": file}).raise_for_status()
    return id


class Group:
    def __init__(self, api):
        self.api = api

    def choices(self, band=BAND, horde=RIFLEMEN, **more):
        files = {"map": keep(self.api, "map", open_floor()), "horde": keep(self.api, "horde", horde)}
        dice = {"own_dice": True, "own_spawns": True}
        return {**files, "bands": [keep(self.api, "band", band)], **dice, **more}

    def start(self, **more):
        started = self.api.post("/horde/evenings", json={"choices": self.choices(**more), "seed": 1})
        return self.open(started.raise_for_status().json()["id"])

    def open(self, id):
        self.path = f"/horde/evenings/{id}"
        self.game = self.api.get(self.path).raise_for_status().json()
        return self

    def deploy(self):
        for number, model in enumerate(model for model in self.game["models"] if model["seat"]):
            self.do("drag", model=model["number"], to=(15 + 2 * number, 35))
        self.do("begin")

    def begin(self, **more):
        """Turn 1, with the band along the southern edge and one token at each crate."""
        self.start(**more).deploy()
        for _ in CRATES:
            self.roll(1)
        return self

    def ask(self, do, **details):
        details |= {key: self[name]["number"] for key, name in details.items() if self.is_name(key, name)}
        tapped = {"revision": self.game["revision"], "request": {"do": do, **details}}
        return self.api.post(self.path, json=tapped)

    @staticmethod
    def is_name(key, value):
        return key in ("model", "target") and isinstance(value, str)

    def do(self, do, **details):
        response = self.ask(do, **details)
        assert response.is_success, response.text
        self.game = response.json()
        return self.game

    def roll(self, *dice):
        return self.do("go", dice=dice)

    def undo(self):
        self.game = self.api.post(f"{self.path}/undo", json={"revision": self.game["revision"]}).json()

    def face(self, gap, model="Ghoul 1", of="Ann"):
        """Stand Ann alone, and one of the Horde's that many inches north of her."""
        self.do("stand", model=of, to=(11, 20))
        self.do("stand", model=model, to=(11, 20 - gap - 2 * RADIUS))

    def steal(self):
        return self.do("turn", next="horde")

    def __getitem__(self, name):
        return next(model for model in self.game["models"] if model["name"] == name)

    @property
    def told(self):
        return [line["text"] for line in self.game["told"]]

    @property
    def asked(self):
        return self.game["roll"]["purpose"], self.game["roll"]["count"]
