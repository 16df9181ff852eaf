from functools import partial

import streamlit as st

from dashboard.views.published.paper import panel
from dashboard.widgets.tabs import tabs
from facecore.published import PAPERS

st.title("Published results", anchor=False)
st.markdown(
    "Five papers' figures and claims, beside what the same method gives on this machine. A "
    "figure is **reproduced** if it lies within the range of our splits or seeds, and a claim if "
    "it holds by more than their noise. A figure below that range is **exceeded**, and a gap "
    "within the noise is **too close to call**. These verdicts are about the paper's own set; "
    "Compare asks the harder question of whether a lead would hold on other faces."
)
papers = {f"{n}. {paper.short_title}": partial(panel, paper) for n, paper in enumerate(PAPERS, 1)}
tabs(papers, "paper")
