"""Typical university assignments, done in the browser alone."""

import io
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import det_curve

from facecore import Experiment, run


def test_components_eigenfaces_reconstruction_and_strangers(app):
    app.open().slide("Training images per person", 1)
    app.unfold("People and strangers").slide("People", -8).go("Sweep")
    app.choose("Curves", "Projection: Top components dropped").type("Values of the curves", "0, 3")
    app.type("Values across", "1-170").run_if_asked()
    kept, dropped = app.traces()
    assert kept["x"] == dropped["x"] == list(range(1, 171))
    people = {"people.count": 32, "split.train": 6}
    same = people | {"projection.keep": "count", "projection.drop": 3}
    assert dropped["y"][49] == 100 * run(Experiment().changed(same)).accuracy
    expect(app.main.get_by_text("so it is optimistic")).to_be_visible()

    app.go("Inside").unfold("Ranks")
    expect(app.main.locator(".fl-row").nth(1).locator("img")).to_have_count(25)
    expect(app.main.locator(".fl-row").nth(4).get_by_text(re.compile(r"From \d+"))).to_have_count(9)

    app.go("Experiment").unfold("People and strangers").slide("Strangers", 8)
    app.tab("Rejection").toggle("Reject unsure faces").slide("False-accept rate", 3)
    counts = run(Experiment().changed(people | {"people.strangers": 8})).counts(0.05)
    expect(app.metric("Falsely accepted")).to_have_text(str(counts.falsely_accepted))
    assert sum(int(app.metric(name).inner_text()) for name in ("Right", "Wrong", "Rejected")) == 128


def test_cmc_curves_with_mahalanobis_distance_at_two_resolutions(app):
    app.open().unfold("Projection").toggle("Whiten (Mahalanobis distance)")
    for half in (False, True):
        if half:
            app.go("Experiment").unfold("Preprocessing").choose("Image size", "A share of it")
        for tab in ("Close calls", "Mistakes"):
            expect(app.tab(tab).main.locator(".fl-card").nth(2).locator("img")).to_have_count(3)
        app.go("Sweep").choose("Ready-made sweep", "Energy").type("Values across (%)", "80, 90, 95")
        drawn = app.click("Compare these").run_if_asked().tab("Rank (CMC)").traces()
        curves = [curve for curve in drawn if "Mahalanobis" in curve["name"]]
        assert len(curves) == (6 if half else 3)
        assert all(curve["y"][-1] == 100 for curve in curves)
    assert sum("resolution 50%" in curve["name"] for curve in curves) == 3


def test_cross_validation_significance_and_latex(app):
    app.open("/sweep").choose("Split", "Stratified k-fold").choose("Across (x axis)", "Projection")
    for name in ("Regularised LDA", "Kernel PCA", "Kernel LDA"):
        app.click(f"Remove {name}")
    app.choose("Curves", "Classifier: Neighbours (k)").type("Values of the curves", "1, 3, 5, 7")
    app.run_if_asked().click("Compare these")
    app.go("Sweep").unfold("Classifier").choose("Classifier", "Support vector machine")
    app.run_if_asked().click("Compare these").run_if_asked()
    assert app.download("LaTeX").decode().count(r"\tabularnewline") >= 1 + 15
    app.tab("Is it real?")
    expect(app.main.get_by_text("unlikely to be chance").first).to_be_visible()
    expect(app.main.get_by_text("could be chance (").first).to_be_visible()


def test_equal_error_rates_det_curves_and_scores(app):
    app.open().tab("Verification")
    expect(app.metric("Equal error rate")).to_have_text("6.4%")
    before = app.metric("Precision").inner_text()
    expect(app.slide("Threshold", 10).metric("Precision")).not_to_have_text(before)

    app.go("Compare").run_if_asked()
    for name in ("Wavelet + KNN+SVM", "DCT + SVM", "Gabor + LDA"):
        app.click(f"Remove {name}")
    curves = app.tab("Verification").traces()
    assert {curve["name"] for curve in curves} == {"Eigenfaces", "Fisherfaces", "LBP histograms"}
    assert b"False non-match rate" in app.download("SVG")
    reported = pd.read_csv(io.BytesIO(app.download("CSV")), index_col="Method")
    scores = pd.read_csv(io.BytesIO(app.download("Download scores")))
    assert len(scores) == 3 * 200 * 40
    for method, pairs in scores.groupby("Method"):
        fmr, fnmr, _ = det_curve(pairs["Genuine"], pairs["Likeness"])
        rate = 100 * np.interp(0, fnmr - fmr, fnmr)
        assert abs(reported["Equal error rate (%)"][method] - rate) < 1e-6
