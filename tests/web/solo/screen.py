"""A solo game as a player sees and touches it: nothing here asks the server."""

from tests.web.hands import drag, laid_out, tap

_SETTLED = """after => {
    const side = document.querySelector(".solo-side");
    return side && side.dataset.state !== "waiting" && Number(side.dataset.revision) > after && side.dataset;
}"""
_SURVEY = """() => {
    const board = document.querySelector(".board > svg");
    const inSight = ([x, y]) => {
        const pixel = new DOMPoint(x, y).matrixTransform(board.getScreenCTM());
        return board.contains(document.elementFromPoint(pixel.x, pixel.y));
    };
    const all = (selector) => [...board.querySelectorAll(selector)];
    const centres = (selector) => all(selector).map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]);
    const runs = (path) => [...path.getAttribute("d").matchAll(/M(\\S+) ([^H]+)H([^M]+)/g)];
    return {
        ready: centres(".ring.ready").filter(inSight),
        targets: centres(".ring.target").filter(inSight),
        held: centres(".ring.selected")[0],
        doors: centres(".under circle").filter(inSight),
        routes: all(".under polyline").map((line) => [...line.points].map(({ x, y }) => [x, y])),
        spots: all(".solo-area").flatMap(runs).map(([, a, y, b]) => [(+a + +b) / 2, +y]).filter(inSight),
        options: document.querySelectorAll(".solo-option:not(.pass)").length,
        declines: document.querySelectorAll(".solo-option.pass").length,
        dice: document.querySelectorAll(".solo-log .die").length,
        aimed: document.querySelectorAll(".solo-option.primary").length > 0,
    };
}"""


class Screen:
    def __init__(self, page):
        self.page, self.revision = page, 0
        self.settle()

    def settle(self):
        """Wait for a later revision in which the player is asked, or the game is over."""
        shown = self.page.wait_for_function(_SETTLED, arg=self.revision, polling=30).json_value()
        self.state, self.revision = shown["state"], int(shown["revision"])

    def survey(self):
        laid_out(self.page)
        return self.page.evaluate(_SURVEY)

    def touch(self, *points):
        """Tap one point, or draw through several, and wait for what the page makes of it."""
        with self.page.expect_response("**/touch"):
            tap(self.page, *points[0]) if len(points) == 1 else drag(self.page, *points)
        self.page.wait_for_function("() => !document.querySelector('[aria-busy]')", polling=30)
        return self.survey()

    def tap_again(self, point):
        tap(self.page, *point)
        self.settle()

    def press(self, selector=".solo-option"):
        self.page.locator(selector).first.click()
        self.settle()
