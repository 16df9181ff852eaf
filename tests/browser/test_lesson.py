import re

from playwright.sync_api import expect

from tests.test_docs import TEXTS


def test_a_damage_sweep_follows_a_change_of_damage(app):
    app.open(
        re.findall(r"8501(/sweep.*square.*?)\)", TEXTS["classroom.md"])[0].replace(
            "preset", "people.count=4&preset"
        )
    )
    app.unfold("Test damage").choose("Test damage", "Side light").choose(
        "Test damage", "Blur"
    ).run_if_asked()
    assert [trace["x"][-1] for trace in app.traces()] == [12, 12]


def test_each_step_of_the_lesson_opens(app):
    links = re.findall(r"\(http://localhost:8501(.*?)\)", TEXTS["classroom.md"])
    assert len(links) == 6
    for link in links:
        app.open(link).run_if_asked()
        expect(app.page.get_by_test_id("stAlert")).to_have_count(0)
        drawn = ".fl-row img, .js-plotly-plot, [data-testid=stDataFrame]"
        expect(app.main.locator(drawn).first).to_be_visible()
