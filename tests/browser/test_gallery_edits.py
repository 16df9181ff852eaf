"""Enrolling, deleting and restoring, done clumsily."""

import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

from facecore import Gallery
from facecore.identification.gallery_file import Photo
from tests.browser.driver import QUIET, App
from tests.browser.test_own_faces import enrol, photo


def gallery_file(orl, **people):
    photos = [Photo(name, orl.images[index]) for name, own in people.items() for index in own]
    saved = Gallery(photos).to_bytes()
    return {"name": "gallery.zip", "mimeType": "application/zip", "buffer": saved}


def restore(app, orl, **people):
    return app.upload("Restore a gallery", gallery_file(orl, **people))


def expect_enrolled(app, *captions):
    expect(app.main.locator("figcaption").filter(has_text="photo")).to_have_text(list(captions))


def expect_toast(app, text):
    expect(app.page.get_by_test_id("stToast").filter(has_text=text).first).to_be_in_viewport()


def reply(app, text):
    app.page.get_by_role("dialog").get_by_text(text).click()
    return app.settle().click("Continue")


def test_a_double_click_deletes_one_photo_and_deleting_can_be_undone(app, orl):
    restore(app.open("/identify?identify.task=Gallery"), orl, Ada=range(370, 374))
    box = app.button("Delete").bounding_box()
    for _ in range(2):  # the second click comes after the page has changed
        app.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        app.settle()
    expect_enrolled(app, "Ada\n3 photos")
    expect_enrolled(app.click("Undo"), "Ada\n4 photos")
    expect_enrolled(app.click("Delete person"))
    expect_enrolled(app.click("Bring back Ada"), "Ada\n4 photos")


def test_names_that_may_be_one_person_are_asked_about(app, orl):
    restore(app.open("/identify?identify.task=Gallery"), orl, Ada=[370, 371])
    expect_toast(restore(app, orl, Ada=[370, 371]), "Nothing was added")
    reply(restore(app, orl, Ada=[380]), "Someone else")
    expect_enrolled(app, "Ada\n2 photos", "Ada (2)\n1 photo")

    expect_toast(app.type("New name", " ").click("Rename"), "Give the person a name")
    app.type("New name", "Ann").click("Rename")
    reply(restore(app, orl, Ada=[370, 372]), "The same person as Ann")
    reply(enrol(app, "ann", orl.images[373:375]), "The same person as Ann")
    expect_enrolled(app.tab("Gallery"), "Ann\n5 photos", "Ada (2)\n1 photo")


def test_photos_wait_until_they_are_in_the_gallery(app, orl):
    restore(app.open("/identify?identify.task=Gallery"), orl, Ada=[370])
    enrol(app, "ada", orl.images[373:375]).click("Add no one")
    reply(app.click("Enrol 2 photos"), "The same person as Ada")
    expect(app.main.get_by_role("button", name="Remove")).to_have_count(0)
    expect(app.widget("stTextInput", "Name").locator("input")).to_have_value("")
    expect_enrolled(app.tab("Gallery"), "Ada\n3 photos")


def test_an_upload_survives_other_controls_and_can_be_stopped(app, orl):
    def start(images):
        files = [photo(image.repeat(6, 0).repeat(6, 1)) for image in images]  # of one name
        app.widget("stFileUploader", "Upload photos").locator("input").set_input_files(files)
        app.main.get_by_text("Looking for faces").wait_for()

    app.open("/identify?identify.task=Enrol")
    start(orl.images[0:10])
    slider = app.page.get_by_test_id("stSidebar").get_by_role("slider").first
    for key in ("ArrowRight", "ArrowLeft", "ArrowRight"):
        slider.press(key)
        app.page.wait_for_timeout(250)
    expect(app.settle().button("Enrol 10 photos")).to_be_visible()

    start(orl.images[10:70])
    app.click("Stop")
    assert 10 <= app.main.get_by_role("button", name="Remove").count() < 60
    expect(app.main.get_by_text("Looking for faces")).to_have_count(0)


@pytest.fixture
def camera_showing_a_face(chromium, chromium_path, orl, tmp_path):
    frame = ImageOps.pad(Image.fromarray(orl.images[370]), (640, 480), color=60).convert("RGB")
    frame.save(video := tmp_path / "camera.mjpeg", "JPEG", quality=95)
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    arguments = [*QUIET, *fake, f"--use-file-for-fake-video-capture={video}"]
    with chromium.browser_type.launch(executable_path=chromium_path, args=arguments) as browser:
        yield browser


def test_a_face_is_enrolled_from_the_camera_and_then_identified(camera_showing_a_face, hosted):
    def snap():
        app.toggle("Use the camera")
        app.page.wait_for_function("document.querySelector('video')?.currentTime > 0")
        return app.click("Take Photo")

    app = App(camera_showing_a_face, hosted.url).open("/identify?identify.task=Enrol")
    snap().button("Enrol 1 photo").wait_for()
    app.type("Name", "Ada").click("Enrol 1 photo").tab("Identify")
    expect(snap().main.locator("h3").first).to_contain_text("Ada")
