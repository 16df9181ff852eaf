"""An installed wheel, outside the checkout, with the plugin that the manual shows."""

import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.driver import App, serving
from tests.conftest import ROOT
from tests.test_docs import TEXTS
from tests.test_exports import reproduce

SCRIPT = """
import facecore, profiles
experiment = facecore.Experiment().changed({"extractor": "profiles"})
open("saved.json", "w").write(experiment.model_dump_json())
print(facecore.__file__, facecore.run(experiment), sep="\\n")
"""


def test_a_plugin_gives_one_accuracy_in_a_script_the_command_and_the_page(
    browser, tmp_path, monkeypatch
):
    site, plugin = tmp_path / "site", tmp_path / "profiles.py"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, ROOT], check=True)
    monkeypatch.setenv("PYTHONPATH", os.fspath(site))
    monkeypatch.chdir(tmp_path)
    plugin.write_text(re.search(r"```python\n(.*?)```", TEXTS["adding-a-method.md"], re.S)[1])

    where, line = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).splitlines()
    accuracy = re.search(r"accuracy (\S+)", line)[1]
    assert where.startswith(str(site))
    command = [sys.executable, site / "bin" / "facelab", "run", "saved.json", "--out", "out"]
    assert line in subprocess.check_output([*command, "--plugin", plugin], text=True)

    with serving("--gallery", tmp_path, "--plugin", plugin, cwd=tmp_path) as server:
        app = App(browser, server.url, color_scheme="dark").sign_in(server).open()
        expect(app.page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(17, 22, 28)")
        app.unfold("Extractor").choose("Extractor", "Row and column profiles")
        expect(app.metric("Accuracy")).to_have_text(accuracy)
        expect(app.widget("stSlider", "Power")).to_be_visible()
        printed = reproduce(app.download("Download report"), tmp_path / "report").stdout
        assert f"accuracy {float(accuracy[:-1]):.2f}%" in printed
        expect(app.go("Inside").tab("Extractor").main).to_contain_text("The features")
        expect(app.go("Compare").main).to_contain_text("Row and column profiles")
