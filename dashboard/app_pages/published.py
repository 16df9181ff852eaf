from functools import partial

import streamlit as st

from dashboard.views.published.paper import panel
from dashboard.widgets.tabs import tabs
from facecore.published import PAPERS

st.title("Published results", anchor=False)
st.markdown("Five papers' figures and claims, beside what the same method gives on this machine.")
papers = {f"{n}. {paper.short_title}": partial(panel, paper) for n, paper in enumerate(PAPERS, 1)}
tabs(papers, "paper")
