"""Advice at enrolment, and the parts that matched."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.test_own_faces import answer, photo


def test_advice_then_a_photo_on_its_side_and_its_matched_parts(app, orl):
    shots = [orl.images[370], orl.images[370] + 1, orl.images[372] // 5]
    app.open("/identify").tab("Enrol")
    app.upload("Upload photos", [photo(shot, f"{i}.png") for i, shot in enumerate(shots)])
    expect(app.main).to_contain_text("Photo 2: Nearly identical")
    expect(app.main).to_contain_text("Photo 3: The photo is dark")
    app.type("Name", "Ada").click("Enrol 3 photos").upload("Upload photos", photo(orl.images[371]))
    expect(app.main).to_contain_text("This looks like Ada")

    assert answer(app, np.rot90(orl.images[372])).endswith("Ada")
    expect(app.main.get_by_alt_text("Enrolled photo")).to_be_visible()


def test_a_second_name_above_the_threshold_is_pointed_out(app, orl):
    app.open("/identify").tab("Enrol")
    for name, shots in {"Ada": [370, 371, 372], "Augusta": [373, 374, 375]}.items():
        app.upload("Upload photos", [photo(orl.images[i], f"{i}.png") for i in shots])
        app.type("Name", name).click("Enrol 3 photos")
    answer(app, orl.images[376])
    expect(app.main).to_contain_text("is above the threshold too")
    expect(app.main.get_by_text("Also alike")).to_have_count(1)
