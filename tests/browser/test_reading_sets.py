"""Questions about a set, correcting its reading, and its attributes."""

from playwright.sync_api import expect

from tests.data.helpers import encoded, zipped

FILES = "A zip, a matrix or files"


def archive(files):
    return {"name": "set.zip", "mimeType": "application/zip", "buffer": zipped(files)}


def by_day(orl, each):
    rows = [(p, n) for p in range(4) for n in range(each)]
    return archive({f"s{p}/day{n % 2}_{n}.png": encoded(orl.images[10 * p + n]) for p, n in rows})


def test_a_question_shows_faces_and_its_answer_can_be_corrected(app, data):
    app.open("/data").upload(FILES, data / "awkward" / "stack_last.mat")
    expect(app.main.locator(".fl-card img").first).to_be_visible()
    expect(app.click("Load").metric("People")).to_have_text("20")
    expect(app.choose("Images per person", "6 each").metric("People")).to_have_text("10")

    app.upload(FILES, data / "awkward" / "names_gbk.zip")
    expect(app.main.locator(".fl-card").first).to_contain_text("甲一")
    expect(app.click("Load").main).to_contain_text("丁四, image 1")
    expect(app.choose("Data set", "stack_last.mat").main).to_contain_text("upload it again")


def test_a_small_set_lowers_the_training_count_only_for_itself(app, orl):
    app.open("/data").upload(FILES, by_day(orl, 4)).go("Experiment")
    expect(app.main).to_contain_text("First 2 of each person")
    app.go("Data").upload(FILES, by_day(orl, 8)).go("Experiment")
    expect(app.main).to_contain_text("First 5 of each person")

    app.choose("Split", "By an attribute").choose("Train on", "day1", "stMultiSelect")
    expect(app.main).to_contain_text("day1, tested on the rest: 16 train, 16 test")
    assert app.tab("By attribute").traces()[0]["x"] == ["day0"]
    compared = app.go("Compare").run_if_asked().tab("By attribute").traces()
    assert len(compared) > 1 and all(trace["x"] == ["day0"] for trace in compared)
    expect(app.go("Experiment").choose("Data set", "ORL").main).to_contain_text(
        "First 5 of each person"
    )


def test_refused_files_give_their_room_back(app):
    room = app.open("/data").main.get_by_text("There is room for")
    before = room.inner_text()
    app.upload(FILES, {"name": "a.mat", "mimeType": "text/plain", "buffer": bytes(5_000_000)})
    expect(app.main.get_by_text("is not a MATLAB file")).to_be_visible()
    expect(room).to_have_text(before)
