"""The pages, run without a browser."""

import json
import re
from urllib.parse import parse_qs

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from facecore import PRESETS, FaceSet
from facecore.experiment import SECTIONS
from tests.conftest import ROOT

CONTROLS = (
    "selectbox",
    "slider",
    "select_slider",
    "toggle",
    "number_input",
    "multiselect",
    "text_input",
    "button",
)


def visit(query="", page=None, **state):
    app = AppTest.from_file(str(ROOT / "dashboard" / "app.py"), default_timeout=120)
    app.query_params.update(parse_qs(query))
    for key, value in state.items():
        app.session_state[key] = value
    if page:
        app.switch_page(f"app_pages/{page}.py")
    assert not app.run().exception
    return app


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


def figures(app):
    return {metric.label: metric.value for metric in app.metric}


def test_it_opens_on_a_finished_result():
    shown = figures(visit())
    assert (shown["Accuracy"], shown["Errors"], shown["Features"]) == ("88.5%", "23", "71")


@pytest.mark.parametrize(
    "page", ["experiment", "compare", "sweep", "inside", "identify", "data", "published"]
)
def test_every_control_has_help(page):
    app = visit(page=page)
    controls = [control for kind in CONTROLS for control in app.get(kind)]
    assert controls and not app.error and [c.label for c in controls if not c.help] == []


def test_a_method_keeps_its_colour_when_its_rank_changes():
    def colours(more):
        methods = "compare.methods=eigenfaces&compare.methods=lbph"
        app = visit(f"preset=eigenfaces&{methods}&compare.comparison=Speed&{more}", "compare")
        traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
        return [(t["name"], t["marker"]["color"]) for t in sorted(traces, key=lambda t: t["y"])]

    assert colours("") == colours("corruption=noise&corruption.strength=60")[::-1]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_stage_of_every_preset_is_drawn(preset):
    for stage in ("1. Preprocessing", "2. Extractor", "3. Projection", "4. Classifier"):
        app = visit(f"preset={preset}&people.count=8", "inside", stage=stage)
        assert app.subheader or (stage[0], PRESETS[preset].projection.kind) == ("3", "none")


@pytest.mark.parametrize("section", [name for name in SECTIONS if name != "rejection"])
def test_every_slider_at_both_ends_gives_a_result_or_a_message(section):
    small = "people.count=4&preprocessing.size=fixed&preprocessing.width=16&preprocessing.height=16"
    seen = set()
    for part in SECTIONS[section]:
        app = visit(f"{small}&{section}={part.kind}")
        for key in [
            s.key for s in app.slider if s.key.startswith(f"{section}.") and s.key not in seen
        ]:
            seen.add(key)
            start = app.slider(key).value
            for value in (app.slider(key).min, app.slider(key).max, start):
                app.slider(key).set_value(type(start)(value)).run()
                assert not app.exception and app.slider(key).value == value
                assert app.metric or app.error or app.button("run:experiment")
                assert not [error for error in app.error if "broke down" in error.value]
    assert seen


@pytest.mark.parametrize("query", ["preset=nope", "classifier.k=0", "seed=x", "v=2&seed=1"])
def test_a_damaged_link_gives_a_message_and_the_default(query):
    app = visit(query)
    assert "damaged" in app.warning[0].value and figures(app)["Accuracy"] == "88.5%"


def test_slow_work_asks_and_excessive_work_is_refused():
    app = visit("split=leave-one-out")
    assert app.button("run:experiment") and not app.metric
    app = visit("preset=gabor-nmf-svm&split=leave-one-out&extractor.iterations=500")
    assert "limit here" in app.error[0].value and not app.metric
    app = visit("sweep.x=projection.components&sweep.x.values=1-2000", "sweep")
    assert "more than 400 values" in app.error[0].value


def test_a_link_to_an_upload_names_the_set():
    app = visit("data.id=0123&data.name=Class 4b")
    assert "Class 4b" in app.warning[0].value and not app.metric


def test_a_sweep_leaves_out_cells_whose_label_would_be_wrong():
    query = (
        "classifier=svm&sweep.x=classifier.gamma&sweep.x.values=0.1,1&sweep.by=classifier.kernel"
    )
    app = visit(query, "sweep", numbers=True)
    assert "Linear" in app.warning[0].value
    assert set(app.dataframe[0].value["Curve"]) == {"Polynomial", "RBF", "Sigmoid"}


def test_one_failing_cell_does_not_sink_a_comparison():
    app = visit("split.train=1&compare.methods=eigenfaces&compare.methods=fisherfaces", "compare")
    assert "Fisherfaces" in app.warning[0].value
    assert re.findall("<tr><td>(.*?)</td>", html(app)) == ["Eigenfaces"]


def test_under_several_methods_a_sweep_offers_their_parameters_and_no_method_of_its_own():
    query = "people.count=4&sweep.by=methods&sweep.by.values=dct-nn&sweep.x=extractor.coefficients"
    app = visit(query, "sweep")
    assert not {"Preset", "Classifier"} & {box.label for box in app.sidebar.selectbox}
    assert [box.value for box in app.selectbox if "Across" in box.label] == [
        "extractor.coefficients"
    ]


def test_a_set_of_yales_size_is_yale_only_when_the_user_says_so(orl):
    faces = FaceSet.from_arrays(orl.images[:165, ::4, ::4], np.repeat(range(15), 11))
    app = visit("published.paper=4. DCT", "published")
    app.session_state.visitor.sets[faces.digest] = faces

    def waiting():
        return sum("Needs the Yale data]" in text.value for text in app.markdown)

    (box,) = app.run().selectbox
    assert waiting() == 6
    assert not box.select(faces.digest).run().exception and waiting() == 0


VIEWS = {
    "Mistakes": ([], "taken for"),
    "Close calls": ([], "Runner-up"),
    "Confusion": (["Confusion matrix"], "taken for"),
    "Per person": (["Accuracy per person"], ""),
    "Rank (CMC)": (["Cumulative match curve"], ""),
    "Verification": (
        ["DET curve", "Genuine and impostor scores", "Error rates against the threshold"],
        "Other person",
    ),
    "Rejection": (["Likeness to the first choice", "Open-set identification"], "given no name"),
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "query",
    ["people.count=3&split=leave-one-out", "preset=eigenfaces&split.repeats=2&people.strangers=3"],
)
def test_every_view_is_drawn(view, query):
    app = visit(f"{query}&projection.components=1&rejection.enabled=true&experiment.view={view}")
    assert [tab.label for tab in app.tabs] == list(VIEWS)
    charts, words = VIEWS[view]
    assert [chart.proto.alt for chart in app.get("plotly_chart")] == charts
    assert words in html(app) and ('class="fl-card"' in html(app)) == bool(words)
