import io
import re
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from facecore.parts import SECTIONS
from tests.browser.driver import App
from tests.test_exports import reproduce


def test_the_address_holds_the_experiment_across_pages_and_visitors(app, browser):
    app.open()
    expect(app.metric("Accuracy")).to_have_text("88.5%")
    expect(app.main.locator(".fl-card")).to_have_count(23)
    app.unfold("Classifier").slide("Neighbours (k)", 2)
    expect(app.metric("Errors")).to_have_text("24")
    expect(app.main.locator("h1")).to_have_text("PCA + k-NN")
    app.page.go_back()
    expect(app.metric("Errors")).not_to_have_text("24")
    app.page.go_forward()
    app.settle().go("Data").go("Experiment")
    other = App(browser, app.page.url).open("")
    expect(other.metric("Accuracy")).to_have_text("88.0%")


def test_a_confusion_cell_leads_to_its_faces(app):
    app.open().tab("Confusion").click_point(".scatterlayer .trace:nth-child(2) .point")
    expect(app.main.locator(".fl-card")).to_contain_text(["s5 taken for s40"])


def test_the_report_opens_offline_reproduces_and_loads_back(app, browser, tmp_path):
    app.open("/?preset=fisherfaces&seed=7&split.repeats=3")
    accuracy, errors = app.metric("Accuracy").inner_text(), app.metric("Errors").inner_text()
    printed = reproduce(app.download("Download report"), tmp_path).stdout.split()
    assert (f"{float(printed[2].strip('%,')):.1f}%", printed[3]) == (accuracy, errors)

    offline = browser.new_context(offline=True).new_page()
    offline.goto((tmp_path / "report.html").as_uri())
    expect(offline.locator(".js-plotly-plot")).to_have_count(7)
    expect(offline.locator(".modebar-btn[data-title^=Share]")).to_have_count(0)
    with offline.expect_download() as saved:
        offline.get_by_role("button", name="SVG").first.click()
    assert saved.value.suggested_filename == "confusion-matrix.svg"

    app.open().unfold("Open a saved experiment").upload(
        "Experiment file", tmp_path / "experiment.json"
    )
    expect(app.metric("Accuracy")).to_have_text(accuracy)


def test_long_work_stops_and_resumes(app):
    app.page.goto(f"{app.url}/?split=leave-one-out&people.count=28")
    start, stop = (app.main.get_by_text(label, exact=True).first for label in ("Run", "Stop"))
    start.or_(stop).first.wait_for()  # A quick machine starts without asking.
    if start.count():
        start.click()
    expect(app.main.get_by_text("of 280 fits done")).to_be_visible()
    stop.click()
    expect(app.page.get_by_test_id("stStatusWidget").get_by_role("button")).to_be_hidden()
    expect(app.main.get_by_text("Stopped.")).to_be_visible()
    app.click("Resume")
    expect(app.main.get_by_text("of 280 test faces wrong")).to_be_visible()


def test_a_published_row_gets_a_verdict_and_opens_with_the_figure_on_offer(app):
    app.open("/published")
    expect(app.main.get_by_text("Reproduced").nth(2)).to_be_visible()
    app.tab("4. DCT").run_if_asked()
    expect(app.main.get_by_text("Needs the Yale data", exact=True)).to_have_count(6)
    expect(app.main.get_by_text("Needs the Yale data: 6")).to_be_visible()
    item = app.click("Open").page.get_by_role("menuitem").first
    offered = item.inner_text().split()[-1]
    expect(app.main.get_by_text(f"{offered} (mean of 10 splits")).to_be_visible()
    item.click()
    expect(app.main.locator("h1")).to_have_text("DCT + SVM")
    expect(app.metric("Accuracy")).to_have_text(offered)


def test_a_chart_is_saved_dark_on_white(browser, hosted):
    app = App(browser, hosted.url, color_scheme="dark").open("/compare?people.count=6")
    app.run_if_asked()
    picture = np.asarray(Image.open(io.BytesIO(app.download("PNG"))).convert("RGB"))
    assert picture.shape[1] == 1800 and np.median(picture) == 255 and picture.min() < 50
    drawing = ElementTree.fromstring(app.download("SVG"))
    assert {"Eigenfaces", "Accuracy (%)"} <= set(drawing.itertext())


def test_a_tap_on_a_phone_chooses_its_cell_until_the_experiment_changes(browser, hosted):
    phone = App(browser, hosted.url, viewport={"width": 380, "height": 800}, has_touch=True)
    phone.open().tab("Confusion")
    for index, title in ((0, "s5 taken for s40"), (1, "s9 taken for s38")):
        point = phone.page.locator(".scatterlayer .trace:nth-child(2) .point").nth(index)
        point.evaluate("point => point.scrollIntoView({block: 'center'})")
        box = point.bounding_box()
        phone.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(phone.settle().main.locator(".fl-card").first).to_contain_text(title)
    phone.page.set_viewport_size({"width": 1400, "height": 1000})
    phone.settle().slide("Training images per person", -1)
    expect(phone.main.locator(".fl-card").first).not_to_contain_text(title)


def test_a_grid_cell_opens_as_an_experiment(app):
    app.open("/compare?people.count=5").tab("Grid").run_if_asked().click_point(
        ".scatterlayer .point", len(SECTIONS["classifier"]) + 1
    )
    expect(app.main.get_by_text("Block wavelet + PCA + Support vector machine")).to_be_visible()


def test_no_page_overflows_a_phone(browser, hosted):
    phone = App(browser, hosted.url, viewport={"width": 380, "height": 800})
    for path in ("", "compare", "sweep", "inside", "identify", "data", "published"):
        assert phone.open(f"/{path}").main.evaluate("m => m.scrollWidth <= m.clientWidth"), path


def test_a_card_opens_inside_on_its_face_and_split_of_an_uploaded_set(app, orl, tmp_path):
    np.savez(path := tmp_path / "class.npz", images=orl.images[:100], labels=orl.labels[:100])
    app.open("/data?preset=eigenfaces&split.repeats=4&projection.components=2")
    app.page.locator("input[type=file]").first.set_input_files(path)
    expect(app.page).to_have_url(re.compile("data.name=class"))
    card = app.settle().go("Experiment").main.locator(".fl-card").last
    named, split = re.search(r"taken for (\w+) \(split (\d)", card.inner_text()).groups()
    card.get_by_role("link", name="See inside").click()
    expect(app.main.get_by_text(f"A test face, wrongly taken for {named}.")).to_be_visible()
    expect(app.widget("stSelectbox", "In split").locator("input")).to_have_value(f"Split {split}")
    app.settle().page.go_back()
    expect(app.metric("Accuracy")).to_be_visible()
