"""An assignment on reconstruction, subspaces and ensembles, done in the browser alone."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from facecore import PRESETS, Experiment, run
from facecore.rounding import percent


def picture(name, pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "png")
    return {"name": name, "mimeType": "image/png", "buffer": file.getvalue()}


def test_reconstruction_subspaces_and_an_ensemble(app):
    expect(app.open().go("Inside").main.get_by_test_id("stMetric")).to_have_count(0)
    app.unfold("Ranks").page.reload()
    for label, count in (("Non-zero eigenvalues", "199"), ("Within", "160"), ("Between", "39")):
        shown = app.main.get_by_test_id("stMetric").filter(has_text=label)
        expect(shown.get_by_test_id("stMetricValue")).to_have_text(count)
    training, test, discarded, _ = app.settle().traces(2)
    assert training["x"] == list(range(200)) and test["y"][-1] > 1000 * training["y"][-1]
    np.testing.assert_allclose(training["y"][:-1], discarded["y"][:-1], rtol=1e-3)
    with app.page.expect_download() as started:
        app.main.get_by_role("button", name="CSV").locator("visible=true").nth(1).click()
    table = pd.read_csv(started.value.path())
    np.testing.assert_allclose(table["Test faces"], test["y"])
    expect(app.main.get_by_text(f"error {table['This face'][30]:,.0f}").first).to_be_visible()

    app.go("Experiment").click("Pin to compare").choose("Preset", "Nearest subspace")
    subspaces = run(Experiment().using(PRESETS["subspaces"]))
    expect(app.metric("Accuracy")).to_have_text(percent(subspaces.accuracy))
    app.click("Pin to compare").go("Compare").run_if_asked()
    compared = app.download("CSV").decode()
    assert "Eigenfaces" in compared and "Nearest subspace" in compared

    app.go("Experiment").choose("Preset", "Random-subspace LDA").choose("Split", "N at random")
    together, alone = (app.metric(n) for n in ("Committee's error", "Members' mean error"))
    assert float(together.inner_text().strip("%")) < float(alone.inner_text().strip("%"))
    committee, members = app.click("Sweep the members").run_if_asked().traces()
    assert committee["x"][0] == 1 and committee["y"][0] == pytest.approx(members["y"][0])
    assert committee["y"][-1] < min(committee["y"][0], members["y"][-1])


def test_a_picture_is_measured_from_face_space_for_its_owner_alone(app, orl):
    def distances(app):
        (bars,) = app.traces(3)
        return dict(zip(bars["x"], bars["y"]))

    further = "/inside?inside.further=open"
    found = distances(app.open(further).upload("Try a picture", picture("a.png", orl.images[5])))
    assert found["Your picture"] == pytest.approx(found["This face"], rel=1e-4)
    assert "Your picture" not in distances(app.open(further))  # a new session
    stripes = np.tile(np.repeat(np.uint8([0, 255]), 20), (300, 10))
    found = distances(app.upload("Try a picture", picture("stripes.png", stripes)))
    assert found["Your picture"] > found["Farthest test"] and "The face in it" not in found

    app.upload("Try a picture", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"words"})
    expect(app.main.get_by_text("This is not a JPEG")).to_be_visible()
    assert "Your picture" not in distances(app.click("Remove my picture"))


def test_a_heading_in_the_preset_list_opens_its_first_preset(app):
    app.open().choose("Preset", "— THE FIVE PAPERS —")
    expect(app.widget("stSelectbox", "Preset").locator("input")).to_have_value("PCA + k-NN")
