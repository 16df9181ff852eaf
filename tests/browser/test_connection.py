"""Slow connections, held keys and reloads."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.driver import App


@contextmanager
def delayed(url, seconds):
    """The address of a relay that holds everything back, in each direction."""

    async def forward(source, target):
        with suppress(ConnectionError):
            while data := await source.read(2**20):
                loop.call_later(seconds, target.write, data)
        loop.call_later(seconds, target.close)

    async def relay(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        await asyncio.gather(forward(reader, requests), forward(answers, writer))

    async def serve():
        async with await asyncio.start_server(relay, "127.0.0.1", 0) as listener:
            ports.append(listener.sockets[0].getsockname()[1])
            listening.set()
            await finished.wait()

    ports, listening, finished = [], threading.Event(), asyncio.Event()
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop = runner.get_loop()

    def work():
        with runner:
            runner.run(serve())

    threading.Thread(target=work, daemon=True).start()
    listening.wait()
    try:
        yield f"http://127.0.0.1:{ports[0]}"
    finally:
        loop.call_soon_threadsafe(finished.set)


def query(app):
    return {key: values[-1] for key, values in parse_qs(urlsplit(app.page.url).query).items()}


def test_quick_changes_over_a_slow_connection_all_hold(browser, hosted):
    with delayed(hosted.url, 0.15) as url:
        app = App(browser, url).open("/?preset=eigenfaces")
        repeats = app.widget("stSlider", "Repeats").get_by_role("slider")
        preset = app.widget("stSelectbox", "Preset").locator("input")
        preset.click()
        preset.fill("Fisherfaces")
        app.page.get_by_role("option", name="Fisherfaces", exact=True).click()
        repeats.press("ArrowRight")
        app.page.wait_for_timeout(250)
        app.page.get_by_role("tab", name="Per person").click()
        app.page.wait_for_timeout(600)
        expect(app.settle().main.locator("h1")).to_have_text("Fisherfaces")
        expect(repeats).to_have_value("2")
        assert query(app)["split.repeats"] == "2"
        expect(app.page.get_by_role("tab", selected=True)).to_have_text("Per person")


def test_a_held_key_ends_where_it_is_let_go(browser, hosted):
    with delayed(hosted.url, 0.05) as url:
        app = App(browser, url).open("/?preset=eigenfaces&people.strangers=2")
        slider = (
            app.unfold("People and strangers").widget("stSlider", "People").get_by_role("slider")
        )
        slider.focus()
        for step in range(24):
            app.page.keyboard.down("ArrowLeft")
            app.page.wait_for_timeout(220 if step % 2 else 30)  # long enough to be sent
        app.page.keyboard.up("ArrowLeft")
        app.page.wait_for_timeout(500)
        expect(app.settle().page.get_by_role("dialog")).to_have_count(0)
        expect(slider).to_be_focused()
        assert (slider.input_value(), query(app)["people.count"]) == ("16", "16")


def test_a_reload_keeps_the_tab_and_the_pins_and_a_pin_joins_the_comparison(app):
    app.open("/?preset=lbph&preprocessing.gamma=0.5&people.count=4").click("Pin to compare")
    app.tab("Per person").page.reload()
    expect(app.page.get_by_role("tab", selected=True)).to_have_text("Per person")
    methods = app.settle().go("Compare").widget("stMultiSelect", "Methods")
    expect(methods).to_contain_text("Fisherfaces")
    expect(methods).to_contain_text("LBP histograms, ")

    methods.locator("input").press("Backspace")
    expect(methods).not_to_contain_text("LBP histograms, ")
    app.settle().page.reload()
    methods.locator("input").fill("LBP histograms, ")
    expect(app.page.get_by_role("option").filter(has_text="LBP histograms, ")).to_be_visible()


def test_each_stage_s_choice_is_in_sight_and_its_fold_stays_open(app):
    app.open("/?people.count=4").unfold("Extractor: Raw pixels").choose("Extractor", "Block DCT")
    expect(app.widget("stSelectbox", "Extractor")).to_be_visible()
    expect(app.page.locator("summary").filter(has_text="Extractor: Block DCT")).to_be_visible()
    app.page.set_viewport_size({"width": 390, "height": 700})
    for choice in ("Block DCT", "PCA", "k nearest neighbours"):
        expect(app.main.locator("dd").get_by_text(choice, exact=True)).to_be_in_viewport()
