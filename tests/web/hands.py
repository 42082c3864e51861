"""Touching the board as a player would, in the table's inches, and asking the server."""

import shutil
import time

import httpx
from fastapi.testclient import TestClient

from wargym.web.server import create_app
from wargym.web.store import Store

_TO_PIXELS = """(svg, points) => points.map(([x, y]) => {
    const pixel = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
    return [pixel.x, pixel.y];
})"""


def laid_out(page):
    """Wait out a frame, in which a board that has changed its size sets its camera again."""
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def pixels(page, points):
    laid_out(page)
    return page.locator(".board > svg").evaluate(_TO_PIXELS, [[float(x), float(y)] for x, y in points])


def tap(page, x, y):
    (pixel,) = pixels(page, [(x, y)])
    (page.touchscreen.tap if page.size == "phone" else page.mouse.click)(*pixel)


def drag(page, *points):
    """Draw through the points, with a finger on a phone and otherwise with the mouse."""
    first, *rest = pixels(page, points)
    if page.size == "phone":
        session = page.context.new_cdp_session(page)
        for kind, at in [("Start", [first]), *(("Move", [pixel]) for pixel in rest), ("End", [])]:
            touches = [{"x": x, "y": y} for x, y in at]
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        session.detach()
        return
    page.mouse.move(*first)
    page.mouse.down()
    for pixel in rest:
        page.mouse.move(*pixel)
    page.mouse.up()


def client(served):
    """Paths are relative to /api. It drops an idle connection well before the server would."""
    limits = httpx.Limits(keepalive_expiry=1)
    return httpx.Client(base_url=f"{served.url}/api", timeout=600, limits=limits, trust_env=False)


def app_on(store):
    """As `client`, for an app in this process."""
    return TestClient(create_app(store), "http://127.0.0.1/api")


def left_by_a_kill(store, folder):
    """A copy of the files of a store that is still open, which is what a killed server leaves."""
    return Store(shutil.copytree(store.path.parent, folder))


def finish(api, response):
    """The result of the job that a route has started."""
    job = response.raise_for_status().json()
    while not job["done"]:
        time.sleep(0.05)
        job = api.get(f"/jobs/{job['id']}").json()
    assert job["error"] is None
    return job["result"]
