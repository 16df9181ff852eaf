"""The lesson of docs/classroom.md, followed step by step, and what it says will be seen."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.test_docs import TEXTS

STEPS = re.split(r"^## ", TEXTS["classroom.md"], flags=re.M)[1:]


def begin(app, number, *named):
    """Open a step's link. `named` are the words in italics, which the test must go on to use."""
    step = " ".join(STEPS[number - 1].split())
    assert set(re.findall(r"\*(.+?)\*", step)) == set(named)
    app.open(re.search(r"\(http://localhost:8501(.*?)\)", step)[1]).run_if_asked()
    return app.main


def rebuilding_error(app):
    """How far the rebuilt face is from the original beside it, in grey levels."""
    row = app.main.locator(".fl-row").filter(has_text="Original").first
    script = """row => [...row.querySelectorAll('img')].map(image => {
        const canvas = new OffscreenCanvas(92, 112).getContext('2d');
        canvas.drawImage(image, 0, 0);
        return [...canvas.getImageData(0, 0, 92, 112).data].filter((_, i) => i % 4 == 0);
    })"""
    rebuilt, original = row.evaluate(script)[:2]
    return np.abs(np.subtract(rebuilt, original)).mean()


def looseness(app):
    """The coloured people's spread about their own centres, over the spread of all faces."""
    app.main.get_by_role("link", name="The people, in the first axes").click()
    others, *people, _ = app.traces(-1)
    own = np.mean([np.var(person["x"]) + np.var(person["y"]) for person in people])
    return own / (np.var(others["x"]) + np.var(others["y"]))


def test_steps_1_to_3_mistakes_inside_and_components(app):
    assert len(STEPS) == 6
    expect(begin(app, 1).locator(".fl-card").first).to_contain_text("taken for")

    named = "Rebuilding the face", "Components used", "The people, in the first axes"
    main = begin(app, 2, *named, "Image 10", "Fisherfaces")
    expect(main.get_by_text("A training face.", exact=True)).to_be_visible()
    main.get_by_role("link", name="Rebuilding the face").click()
    assert rebuilding_error(app) > 5
    app.widget("stSlider", "Components used").get_by_role("slider").press("End")
    expect(main.locator(".fl-row").filter(has_text="Original").first).to_contain_text("From 199")
    assert rebuilding_error(app.settle().tab("4. Classifier").tab("3. Projection")) < 1
    expect(main.get_by_text(re.compile(r"error 0\s+RMS"))).to_be_visible()
    assert rebuilding_error(app.choose("Image", "Image 10")) > 5
    before = looseness(app)
    assert looseness(app.choose("Preset", "Fisherfaces")) < before / 2

    expect(begin(app, 3).get_by_text("so it is optimistic")).to_be_visible()
    curve = dict(zip(*(app.traces()[-1][axis] for axis in "xy")))
    assert curve[20] > max(curve.values()) - 3 > curve[3]


def test_step_4_is_the_winner_better(app):
    main = begin(app, 4, "Repeats", "Seed", "Is it real?")
    assert len(app.traces()[0]["x"]) == 4
    app.widget("stSlider", "Repeats").get_by_role("slider").press("Home")
    expect(main.get_by_text("10 splits")).to_have_count(0)
    before = app.settle().traces()[0]["x"]
    app.widget("stNumberInput", "Seed").get_by_test_id("stNumberInputStepUp").click()
    assert app.settle().run_if_asked().traces()[0]["x"] != before
    expect(app.tab("Is it real?").main.get_by_text("could be chance (").first).to_be_visible()


def test_steps_5_and_6_damage_and_strangers(app):
    begin(app, 5, "Side light", "Blur", "Test damage")
    whole, patches = app.traces()
    assert patches["y"][4] > 90 and whole["y"][4] < 30
    expect(app.main.get_by_text("The most accurate point")).to_have_count(0)  # no one picks damage
    app.unfold("Test damage").choose("Test damage", "Side light").choose("Test damage", "Blur")
    assert [trace["x"][-1] for trace in app.run_if_asked().traces()] == [12, 12]

    main = begin(app, 6, "Lookalike")
    rate = app.click("Lookalike").widget("stSlider", "False-accept rate").get_by_role("slider")
    rate.press("End")
    expect(main.get_by_role("heading", name=re.compile(r"ORL s\d"))).to_be_visible()
    rate.press("Home")
    expect(main.get_by_role("heading", name=re.compile(r"ORL s\d"))).to_have_count(0)
