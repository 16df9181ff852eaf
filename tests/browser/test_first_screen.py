from playwright.sync_api import expect

from tests.browser.driver import App


def test_a_projector_shows_faces_and_each_stage_once(browser, hosted):
    app = App(browser, hosted.url, viewport={"width": 1280, "height": 720}).open()
    expect(app.main.locator(".fl-card img").nth(8)).to_be_in_viewport(ratio=0.8)
    expect(app.main.locator(".fl-stages")).to_be_hidden()
    app.page.get_by_test_id("stSidebar").hover()
    app.page.get_by_test_id("stSidebarCollapseButton").locator("button").click()
    expect(app.main.locator(".fl-stages")).to_be_visible()


def test_a_card_opens_on_the_decision_and_a_reload_there_keeps_the_pins(app):
    app.open("/?preset=subspaces").click("Pin to compare")
    app.main.get_by_role("link", name="See inside").first.click()
    expect(app.page.get_by_role("tab", selected=True)).to_have_text("4. Classifier")
    app.page.reload()
    expect(app.main.locator("h1")).to_have_text("Inside Nearest subspace")
    app.settle().go("Compare")
    expect(app.widget("stMultiSelect", "Methods")).to_contain_text("Nearest subspace")
