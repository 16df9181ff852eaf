"""What an experiment is, and its main figures."""

import streamlit as st

from dashboard.charts import cards
from dashboard.charts.protocol import protocol as protocol_steps
from dashboard.text import counted, duration, plain
from dashboard.widgets import display
from dashboard.widgets.stages import stages
from facecore import PRESETS, Experiment, Result
from facecore.presets import describe, preset_of
from facecore.rounding import percent


def title(experiment: Experiment, lead: str = "") -> None:
    name = preset_of(experiment)
    st.title(lead + (PRESETS[name].label if name else "Your own mix"), anchor=False)
    st.markdown(PRESETS[name].about if name else plain(describe(experiment)))
    stages(experiment)


def protocol(*results: Result) -> None:
    """The data and the split, as a diagram."""
    st.html(cards.steps(protocol_steps(results)) + cards.PHONE_HINT)
    splits = [result.experiment.split.build() for result in results]
    if any(split.tests_training_images for split in splits):
        st.warning(
            "Optimistic: the training images are among those tested.", icon=":material/warning:"
        )
    elif any(split.keep_copies for split in splits):
        st.warning(
            "Optimistic: identical images may be both trained and tested on.",
            icon=":material/warning:",
        )


def headline(result: Result) -> None:
    (low, high), timings, values = result.interval, result.timings, result.accuracies
    spread = ""
    if len(values) > 1:
        spread = f"; splits from {percent(values.min())} to {percent(values.max())}"
    strangers = ""
    if count := int(result.records["stranger"].sum()):
        strangers = f" Besides these, {counted(count, 'face')} of strangers: see Rejection."
    with st.container(border=True):
        display.metrics(
            [
                (
                    "Accuracy",
                    percent(result.accuracy),
                    "The share of test faces given the right name, with no rejection.",
                ),
                (
                    "Errors",
                    f"{result.errors:,}",
                    f"Of {result.tested:,} test faces of enrolled people, over all splits.",
                ),
                (
                    "Features",
                    f"{result.features:,}",
                    "How many numbers describe a face to the classifier.",
                ),
                (
                    "To extract",
                    duration(timings.extract),
                    "To preprocess one split's training faces and take their features.",
                ),
                (
                    "To train",
                    duration(timings.train),
                    "To fit the projection and the classifier on one split.",
                ),
                (
                    "Per face",
                    duration(result.seconds_per_face),
                    "To identify a test face, from pixels to name.",
                ),
            ],
            width=95,
        )
        st.caption(
            f"95% confidence interval {percent(low)} to {percent(high)}{spread}. "
            f"{result.errors:,} of {counted(result.tested, 'test face')} wrong.{strangers}"
        )
    display.notes(result.notes)
