import streamlit as st

from dashboard.runtime import compute, state
from dashboard.runtime.server import MB
from dashboard.runtime.visitor import visitor
from dashboard.text import plain
from dashboard.views.data import loading
from dashboard.views.data.summary import summary
from dashboard.widgets.controls import select
from dashboard.widgets.sidebar import use_set

st.title("Face sets", anchor=False)
st.markdown(
    "Load your own faces as you keep them, and use them on every page. Only you see them: they "
    "stay in memory, and go when you reload or close this tab."
)
wanted = state.experiment().data
notice = st.container()
loading.loader()
st.caption(f"There is room for {visitor().room() / MB:,.0f} MB more.")

with st.expander("What can be loaded, and where to get Yale A and B"):
    st.markdown(
        """
- **A folder for each person**, at any depth, or **the person in each file's name**
  (`subject01.happy`, `s3_7.bmp`, `ada (2).JPG`). For files that are only numbered, you are asked
  how many show each person.
- **`train` and `test` folders**, or `gallery` and `probe`, become a ready-made split.
- **A list** of path and label (CSV, or OpenCV's `path;label`), together with its images.
- **Matrices**: `.mat` from MATLAB or Octave, `.npz`, a pair of `.npy` files, or a CSV with a row of
  pixels for each face.
- **Attributes**: whatever else the folders, names or list say, such as the day or the light, is
  kept. You can split by it, and see the accuracy under each value.
- JPEG, PNG, PGM, BMP, GIF, TIFF, WebP, AVIF and HEIC. Faces in larger photos are found and cut out.

Yale's terms do not let us ship its faces. For research and teaching, get one of these, and load
the zip as it is:
- [Yale A](http://cvc.cs.yale.edu/cvc/projects/yalefaces/yalefaces.html): 15 people. Belhumeur,
  Hespanha and Kriegman, 1997.
- [Extended Yale B](http://vision.ucsd.edu/~leekc/ExtYaleDatabase/ExtYaleB.html), cropped: 38
  people. Georghiades, Belhumeur and Kriegman, 2001; Lee, Ho and Kriegman, 2005.
"""
    )

sets = compute.sets()
if wanted.id not in sets:
    notice.info(
        f"Your link needs the set “{plain(wanted.name)}”. Load it here.", icon=":material/link:"
    )
key = wanted.id if wanted.id in sets else "orl"

st.header("The set in use", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    names = compute.set_names()
    select("Data set", names, key, use_set, "data", "The set that the other pages use.", width=320)
    if st.button(
        "Run an experiment on it",
        type="primary",
        icon=":material/science:",
        help="Opens the first page.",
    ):
        state.open_experiment(compute.on_set(state.experiment(), key))
    if key in visitor().sets:
        st.button(
            "Remove",
            on_click=loading.remove,
            args=[key],
            icon=":material/delete:",
            help="Frees its memory.",
        )
loading.corrections(sets[key])
if key == "orl":
    st.caption(
        "The ORL Database of Faces: Olivetti Research Laboratory, Cambridge; Samaria and Harter, "
        "1994."
    )
summary(sets[key])
