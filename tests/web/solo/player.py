"""Playing a solo game through the routes, as the page does."""

from tests.web.hands import finish

GAMES = ["chariot", "cqb", "passe-a-dix", "squad", "pairing"]
ROUTE = 6
PERSON, BOT = {"player": "person"}, {"player": "normal"}
STOCK_PERSON, STOCK_BOT = {**PERSON, "force": "stock"}, {**BOT, "force": "stock"}


def prepare(api, game):
    """Compile a game, which can take longer than a page is waited for."""
    finish(api, api.post(f"/solo/rules/{game}"))


def create(api, game, **plan):
    """A seeded game's id."""
    prepare(api, game)
    plan = {"game": game, "deal": 1, "bot_seed": 1, **plan}
    return api.post("/solo/games", json=plan).raise_for_status().json()["id"]


class Player:
    def __init__(self, api, id):
        self.api, self.id, self.path = api, id, f"/solo/games/{id}"
        self.look()

    @classmethod
    def of(cls, api, game, **plan):
        return cls(api, create(api, game, **plan))

    def look(self):
        """Wait until a person is asked, or the game is over."""
        while (response := self.api.get(self.path).raise_for_status()).json()["job"]:
            finish(self.api, self.api.get(f"/jobs/{response.json()['job']['id']}"))
        self.view = response.json()
        self.prompt = self.view["prompt"]
        return self.view

    def send(self, route, method="POST", **body):
        body = {"revision": self.view["revision"], **body}
        return self.api.request(method, f"{self.path}/{route}", json=body)

    def touch(self, **touch):
        return self.send("touch", **touch).raise_for_status().json()

    def play(self, order):
        reply = self.send("moves", order=order, since=self.view["moment"]).raise_for_status().json()
        self.view, self.prompt = reply, reply["prompt"]
        if reply["job"]:
            self.look()
        return reply

    def choose(self, label):
        return self.play(next(each["order"] for each in self.prompt["options"] if each["label"] == label))

    def spot_of(self, piece):
        return next((each["x"], each["y"]) for each in self.view["scene"]["pieces"] if each["actor"] == piece)

    def export(self):
        return self.api.get(f"/documents/{self.id}/export").raise_for_status().json()


def at_the_route(api, *rivals, pace="Steady", **plan):
    player = Player.of(api, "chariot", seats=[STOCK_PERSON, *rivals], settings={"length": "sprint"}, **plan)
    while player.prompt["question"]["title"] != "Set the pace":
        player.play(player.prompt["options"][0]["order"])
    player.choose(pace)
    return player


def after_a_crash(api):
    """With five turns to go furthest, a crash on the first loses ground for good."""
    player = at_the_route(api, STOCK_PERSON, pace="Whip", exact=True)
    moment, (_, y) = player.view["moment"], player.spot_of(player.view["mover"])
    player.play({"kind": ROUTE, "option": 1, "points": [[3, 45 if y > 42 else -45]]})
    return player, moment
