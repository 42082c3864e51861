from playwright.sync_api import expect


def test_the_front_page_speaks_both_languages(page, look):
    expect(page.get_by_role("link", name="Play solo")).to_be_visible()
    look(page, "home")
    page.get_by_role("button", name="FR", exact=True).click()
    expect(page.get_by_role("link", name="Jouer en solo")).to_be_visible()
