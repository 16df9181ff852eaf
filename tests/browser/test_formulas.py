"""Every formula that Inside can show, typeset by Streamlit's own KaTeX on one page."""

import subprocess
import sys
from itertools import product

from playwright.sync_api import expect

from facecore import PRESETS, Experiment, Runner
from facecore.evaluation.explanation import Explanations
from facecore.experiment import STAGES
from tests.browser.driver import App, free_port, running

BROKEN = r"\frac{1}{"
FAULTS = '.katex-error, .katex [style*="cc0000"], .katex [style*="204, 0, 0"]'


def test_every_formula_is_typeset(browser, orl, tmp_path):
    runner, formulas = Runner(orl), set()
    for preset in PRESETS.values():
        result = runner.run(Experiment().using(preset).changed({"people.count": 4}))
        explanations = Explanations(runner, result, 0)
        for stage, further in product(STAGES, (False, True)):
            formulas |= {shown.formula for shown in explanations.of(stage, 7, further)}
    formulas = [*sorted(formulas - {""}), BROKEN]
    script, port = tmp_path / "formulas.py", free_port()
    script.write_text(
        f"import streamlit as st\nst.title('All')\nfor f in {formulas!a}: st.latex(f)"
    )
    options = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", script, "--browser.gatherUsageStats=false"]
    with running([*command, *options], port, stdout=subprocess.DEVNULL):
        app = App(browser, f"http://127.0.0.1:{port}").open()
        expect(app.main.locator(".katex")).to_have_count(len(formulas) - 1)
        expect(app.main.locator(FAULTS)).to_have_text([BROKEN])
