"""Players who see an evening through. `scripted` plays their activations, which they report in few taps."""

import random
import re

from wargym import load_agent
from wargym.envs.cqb.codes import EventKind, Injury
from wargym.envs.cqb.state import Fate, Phase
from wargym.web.horde.session import Session
from wargym.web.horde.steps import Body

INJURIES = {Injury.MINOR: "MINOR", Injury.DOWN: "DOWN", Injury.OUT_OF_ACTION: "OUT_OF_ACTION"}


def result_of(roll, faces):
    """The button that a player would read off these dice, from the words on the screen alone."""
    if "elite" in roll["handful"]:
        return sum(face >= 5 for face in faces)
    if roll["results"][0]["label"] == "Any die shows 1" and 1 in faces:
        return 0
    kept = re.search(r"keep the (best|worst) (\d)", roll["handful"])
    total = sum(sorted(faces, reverse=kept[1] == "best")[: int(kept[2])] if kept else faces)
    if roll["purpose"].startswith("Morale"):
        return int(total >= 7)
    spans = [re.findall(r"\d+", result["span"] or result["label"]) for result in roll["results"]]
    (result,) = (number for number, span in enumerate(spans) if int(span[0]) <= total <= int(span[-1]))
    return result


class Players:
    """`tap(do, **details)` makes one tap and returns the view after it."""

    def __init__(self, api, game, tap, seed=0):
        self.api, self.game, self._tap, self.dice, self.taps = api, game, tap, random.Random(seed), 0

    def tap(self, do, **details):
        self.game, self.taps = self._tap(do, **details), self.taps + 1

    def play(self):
        self.tap("begin")
        while self.settle()["stage"] != "over":
            self.activate()
        self.tap("next")
        return self.game

    def settle(self):
        """Do what the screen asks, until it waits for one of the bands' models."""
        while True:
            game = self.game
            if len(game["pages"]) > 1 and game["stage"] != "roll":
                self.tap("next")
            elif game["roll"]:
                self.tap("go", result=self.roll(game["roll"]))
            elif game["question"]:
                self.tap("answer", action=game["question"]["answers"][-1]["action"])
            elif game["stage"] == "order":
                self.tap("go", strike=game["order"]["kind"] == "CHARGE")  # the page's main button
            else:
                return game

    def roll(self, roll):
        return result_of(roll, self.dice.choices(range(1, 7), k=roll["count"]))

    def activate(self):
        model, after, events = self.on_the_table()
        before, spot = (
            self.game["models"][model],
            (float(after.bodies.x[model]), float(after.bodies.y[model])),
        )
        if max(abs(spot[0] - before["x"]), abs(spot[1] - before["y"])) > 1 or self.game["stage"] == "act":
            self.tap("drag", model=model, to=spot)
        else:
            self.tap("activate", model=model)
        for event in events:
            if model not in self.settle()["active"]:
                return
            target = self.game["models"][event.target]
            if event.kind == EventKind.INJURY_ROLL and event.x and target["on_table"] and not target["seat"]:
                self.tap("injure", model=target["number"], injury=INJURIES[int(event.x)])
            elif event.kind == EventKind.TOOK_RELIC:
                self.tap("carry", model=model, relic=True)
        if model not in self.settle()["active"]:
            return
        if after.models[model].fate == Fate.LEFT:
            self.tap("leave", model=model)
        elif steal := self.game["activation"]["steal"]:
            self.tap("done", result=self.roll(steal))
        elif not self.game["activation"]["ends_quietly"] or any(
            m["may_activate"] for m in self.game["models"]
        ):
            self.tap("done")

    def on_the_table(self):
        """One model's activation, played on a copy: the model, the position after it, and its events."""
        file = self.api.get(f"/documents/{self.game['id']}/export").json()
        table, bot = (
            Session.open(Body(**file["body"]).scenario, file["steps"]).table,
            load_agent("cqb", "scripted"),
        )
        state = table.position
        state.dice.stream = self.dice.getrandbits(63)
        while state.phase != Phase.CHOOSE:
            table.play(table.offers()[0])
        command = table.offers()[int(bot.act(table)[0])]
        model, command.target, events = int(command.actor), -1, []
        while True:
            events += table.play(command)
            if state.active != model:
                return model, state, [event for event in events if event.actor == model]
            command = table.offers()[int(bot.act(table)[0])]
