"""The shared controls: no second tap lands on what has just appeared, and no edit replaces another."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

SHOP = """async () => {
    const { fill, h } = await import("/static/dom.js");
    const { button, dialog } = await import("/static/ui.js");
    const shop = document.querySelector(".screen");
    window.bought = [];
    const buy = (name) => () => (bought.push(name), draw());
    const ask = () => dialog("Sure?", button("Yes", buy("yes")));
    const draw = () => fill(shop, button("Buy", buy("buy")), button("Ask", ask),
        h("span", { "data-repeats": true }, button("More", buy("more"))));
    draw();
}"""
EDIT = """async ([base, mine, theirs]) => {
    const { saveEdit } = await import("/static/edits.js");
    window.stored = theirs;
    async function send(value, revision) {
        if (revision !== 2) throw { status: 409 };
        window.stored = value;
    }
    const load = async () => ({ value: theirs, revision: 2 });
    window.saving = saveEdit({ base, mine, revision: 1, send, load });
}"""


def double_tap(page, name):
    box = page.get_by_role("button", name=name).bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    for _ in range(2):
        (page.touchscreen.tap if page.size == "phone" else page.mouse.click)(*spot)
        page.clock.run_for(200)
    page.clock.run_for(200)


@pytest.mark.parametrize("size", ["phone", "laptop"])
def test_a_double_tap_is_one_action_unless_the_control_is_meant_for_bursts(open_page, size):
    page = open_page(size, shielded=True)
    expect(page.locator(".hero")).to_be_visible()
    page.clock.install()
    page.evaluate(SHOP)
    for name in ("Buy", "Buy", "More"):
        double_tap(page, name)
    assert page.evaluate("bought") == ["buy", "buy", "more", "more"]
    double_tap(page, "Ask")  # the second would land on the backdrop, and close it
    expect(page.get_by_role("dialog")).to_be_visible()


def test_edits_of_different_parts_are_merged_and_a_clash_is_put_to_the_user(open_page):
    page, base = open_page(), {"name": "Old", "cells": [1, 2], "note": "x"}
    page.evaluate(EDIT, [base, {"name": "Old", "cells": [5, 2]}, {**base, "name": "New", "cells": [1, 7]}])
    assert page.evaluate("saving.then(() => stored)") == {"name": "New", "cells": [5, 7]}
    for answer, cell in (("Keep theirs", 9), ("Replace it with mine", 5)):
        page.evaluate(EDIT, [base, {**base, "name": "Mine", "cells": [5, 2]}, {**base, "cells": [9, 2]}])
        expect(page.get_by_role("dialog")).to_contain_text("Yours: 5. Theirs: 9.")
        page.get_by_role("button", name=answer).click()
        assert page.evaluate("saving.then(() => stored)") == {**base, "name": "Mine", "cells": [cell, 2]}


def test_a_number_may_have_a_comma_and_a_bad_one_is_marked_and_held_back(open_page):
    page = open_page()
    page.evaluate("""async () => {
        const { numberInput } = await import("/static/edits.js");
        window.typed = [];
        document.body.append(numberInput(1, (value) => typed.push(value), { min: 0, max: 20, id: "n" }));
    }""")
    for text, is_bad in (("1,5", False), ("21", True), ("1,2,3", True), ("", True), (" 20 ", False)):
        page.locator("#n").fill(text)
        page.keyboard.press("Tab")
        expect(page.locator("#n")).to_have_attribute("aria-invalid", str(is_bad).lower())
    assert page.evaluate("typed") == [1.5, 20]
