from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.runtime import links
from dashboard.views.sweep import sweeps
from facecore import PRESETS, Experiment, InputError
from facecore.evaluation.sweep import axes
from tests.test_runner import extreme_experiments

TEXT = st.one_of(
    st.text(max_size=8), st.sampled_from(["nan", "inf", "-1", "1e999", "9" * 5000, "3", "true"])
)
KEYS = st.one_of(
    st.text(max_size=8),
    st.sampled_from(
        [*Experiment().flat(), "preset", "v", "data", "seed.x", "version", "split.kind"]
    ),
)


@given(extreme_experiments())
def test_a_link_holds_the_whole_experiment(experiment):
    query = dict(parse_qsl(urlencode(links.to_query(experiment))))
    assert links.from_query(query).flat() == experiment.flat()
    assert links.unpack(links.pack(experiment)).flat() == experiment.recipe.flat()


def test_the_short_form():
    experiment = links.from_query({"preset": "fisherfaces", "seed": "7"})
    assert experiment.recipe == PRESETS["fisherfaces"].recipe and experiment.seed == 7
    assert (experiment.split.kind, experiment.split.train) == ("random", 5)


def test_a_link_that_was_cut_short_is_noticed():
    with pytest.raises(InputError, match="missing"):
        links.from_query(dict(list(links.to_query(Experiment()).items())[:9]))


@given(st.dictionaries(KEYS, TEXT, max_size=3))
def test_any_link_gives_an_experiment_or_a_message(query):
    try:
        assert isinstance(links.from_query(query), Experiment)
    except InputError as error:
        assert len(str(error)) < 300


@pytest.mark.parametrize(
    ("path", "text", "values"),
    [
        ("classifier.k", "1, 3;5 7", [1, 3, 5, 7]),
        ("projection.components", "1-170", list(range(1, 171))),
        ("projection.energy", "80%, 90 to 100 by 5", [0.8, 0.9, 0.95, 1.0]),
    ],
)
def test_sweep_values(path, text, values):
    assert sweeps.read_values(axes(Experiment())[path], text) == values


@given(
    st.text("0123456789-., eby%", max_size=14),
    st.sampled_from(["classifier.k", "projection.energy"]),
)
def test_any_sweep_values_are_in_range_or_refused(text, path):
    setting = axes(Experiment())[path]
    try:
        values = sweeps.read_values(setting, text)
    except InputError:
        return
    assert setting.param.low <= min(values) <= max(values) <= setting.param.high
