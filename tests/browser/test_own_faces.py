"""Uploaded sets, and the gallery."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import App, serving

NAME = "*s38* <b>$x$</b> :smile:"
FILES = "A zip, a matrix or files"


def photo(image, name="photo.png"):
    Image.fromarray(image).save(buffer := io.BytesIO(), "PNG")
    return {"name": name, "mimeType": "image/png", "buffer": buffer.getvalue()}


def enrol(app, name, images):
    app.tab("Enrol").upload(
        "Upload photos", [photo(image, f"{i}.png") for i, image in enumerate(images)]
    )
    return app.type("Name", name).click(f"Enrol {len(images)} photos")


def answer(app, image):
    heading = app.tab("Identify").upload("Upload a photo", photo(image)).main.locator("h3").first
    return heading.inner_text().replace("\u2060", "").strip()


def test_enrol_identify_download_restore_and_a_second_visitor(app, browser, orl):
    app.open("/identify")
    expect(app.main.get_by_text("not stored")).to_be_visible()
    expect(app.main.locator("h3")).to_contain_text("ORL s6")
    assert answer(app, orl.images[376]).endswith("Not enrolled")
    enrol(app, NAME, orl.images[370:374])
    assert answer(app, orl.images[376]).endswith(NAME)
    saved = app.download("Download it now")
    expect(app.main.get_by_text("not saved")).to_have_count(0)

    other = App(browser, app.url).open("/identify")
    assert answer(other, orl.images[376]).endswith("Not enrolled")
    expect(other.tab("Gallery").main).not_to_contain_text("s38")
    other.upload(
        "Restore a gallery", {"name": "g.zip", "mimeType": "application/zip", "buffer": saved}
    )
    assert answer(other, orl.images[376]).endswith(NAME)


def test_a_stranger_is_offered_enrolment_and_a_snapshot_without_a_face_gets_no_name(app):
    app.open("/identify").click("Stranger").type("Who is this?", "s38").click("Stranger")
    expect(app.main.locator("h3")).to_contain_text("s38")
    app.toggle("Use the camera").click("Take Photo")
    expect(app.main.get_by_text("No face was found")).to_be_visible()


def test_enrolment_asks_which_face_is_meant(app, orl):
    pair = np.pad(np.hstack([orl.images[370], np.zeros((112, 60), "u1"), orl.images[390]]), 40)
    app.open("/identify").tab("Enrol").upload("Upload photos", photo(pair)).type("Name", "s38")
    expect(app.button("Enrol 1 photo")).to_be_disabled()
    app.main.get_by_role("radio", name="Face 2").click()
    app.settle().click("Enrol 1 photo").tab("Gallery").type("New name", "s40").click("Rename")
    caption = app.main.locator("figcaption").filter(has_text="s40")
    expect(caption).to_have_text("s40\n1 photo")
    app.click("Delete")
    expect(caption).to_have_count(0)


def test_the_saved_gallery_survives_a_kill_and_stays_with_its_owner(browser, orl, tmp_path):
    with serving("--gallery", tmp_path) as server:
        first, second = (
            App(browser, server.url).sign_in(server).open("/identify") for _ in range(2)
        )
        enrol(first, "s38", orl.images[370:373])
        enrol(second, "s39", orl.images[380:383])
    with serving("--gallery", tmp_path) as server:
        owner = App(browser, server.url).sign_in(server).open("/identify").tab("Gallery")
        expect(owner.main.locator("figcaption")).to_contain_text(["s38", "s39"])

        # Browsers keep every *.localhost name on loopback; to the server it is a foreign Host.
        guest = App(browser, server.url.replace("127.0.0.1", "tunnel.localhost"))
        expect(guest.open("/identify").tab("Gallery").main).to_contain_text("not stored")
        expect(guest.main).not_to_contain_text("s38")

        owner.click("Erase gallery")
        assert (tmp_path / "gallery.zip").exists()
        owner.click("Erase for good")
        assert not (tmp_path / "gallery.zip").exists()


def test_an_uploaded_set_is_asked_about_used_and_private(app, browser, data):
    files = sorted((data / "yale_cropped").glob("*.bmp"))
    app.open("/data").upload(FILES, files)
    app.choose("Images per person", "11 each")
    app.click("Load")
    expect(app.metric("People")).to_have_text("15")
    expect(app.main.get_by_text("3 images are copies")).to_be_visible()
    accuracy = app.click("Run an experiment on it").metric("Accuracy").inner_text()
    link = app.page.url
    app.go("Published results").tab("4. DCT").choose("Which set is Yale A?", "Uploaded files")
    app.run_if_asked()
    expect(app.main.get_by_text("Needs the Yale data")).to_have_count(0)

    other = App(browser, link).open("")
    expect(other.main.get_by_text("needs the face set")).to_be_visible()
    other.go("Data").upload(FILES, files).choose("Images per person", "11 each")
    expect(other.click("Load").go("Experiment").metric("Accuracy")).to_have_text(accuracy)


def test_the_same_faces_under_another_file_name(app, data):
    app.open("/data").upload(FILES, data / "mat" / "ORL_32x32.mat").upload(
        FILES, data / "mat" / "ORL_skfeature.mat"
    )
    expect(app.click("Run an experiment on it").main).to_contain_text(
        "ORL_skfeature.mat, 40 people"
    )


def test_an_uploaded_folder_keeps_its_people(app, orl, tmp_path):
    for index in range(30):
        (folder := tmp_path / "class" / orl.labels[index]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(orl.images[index]).save(folder / f"{orl.number[index]}.png")
    (folder / "11.png").write_bytes(b"broken")
    app.open("/data").upload("A folder", tmp_path / "class")
    for label, value in (("People", "3"), ("Images", "30"), ("Left out", "1")):
        expect(app.metric(label)).to_have_text(value)
