"""How far a committee's members agree."""

import numpy as np
import plotly.graph_objects as go

from dashboard.charts.base import BLUE, ORANGE, axis, figure


def agreement(records: np.ndarray) -> go.Figure:
    """Test faces by the share of members that were right, and by the committee's verdict."""
    traces = []
    for name, correct, marker in (
        ("The committee is right", True, {"color": BLUE}),
        ("The committee is wrong", False, {"color": ORANGE, "pattern": {"shape": "/"}}),
    ):
        shares = records["members_correct"][records["correct"] == correct].astype(float)
        x, y = np.unique(np.round(100 * shares, 1), return_counts=True)
        traces.append({"type": "bar", "x": x, "y": y, "name": name, "marker": marker})
    x_axis = axis("Members that were right (%)", range=[-5, 105])
    return figure(traces, x_axis, axis("Test faces"), barmode="stack", height=320)
