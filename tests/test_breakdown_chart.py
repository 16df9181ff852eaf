"""The chart of accuracy by attribute stays readable with many methods and values."""

import pandas as pd

from dashboard.charts.breakdown import accuracy_by_value


def traces(methods, values):
    table = pd.DataFrame({"Value": range(values), "Tested": 4, "Right": 3, "Accuracy (%)": 75.0})
    return accuracy_by_value({str(i): table for i in range(methods)}, "light").to_dict()["data"]


def test_bars_give_way_to_lines_only_when_several_methods_crowd_them():
    assert {trace["type"] for trace in traces(6, 27)} == {"scatter"}
    assert {trace["type"] for trace in traces(6, 4) + traces(1, 50)} == {"bar"}


def test_eight_methods_have_eight_patterns():
    assert len({trace["marker"]["pattern"]["shape"] for trace in traces(8, 4)}) == 8
