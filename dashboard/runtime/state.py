"""What one browser tab is looking at. The address bar always mirrors it.

The experiment is shared by all pages. A page's own choices are lists of text under keys such as
"sweep.x", and stand in the address only on that page.
"""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from dashboard.runtime import links
from dashboard.text import plain
from facecore import Experiment, InputError

PAGES = {"compare", "sweep", "inside", "identify"}
KEYS = {"v", "preset", *Experiment.model_fields, *PAGES}

Address = dict[str, list[str]]


def experiment() -> Experiment:
    return st.session_state.experiment


def set_experiment(new: Experiment) -> None:
    st.session_state.experiment, st.session_state.edited = new, True


def change(path: str, value: Any) -> None:
    set_experiment(experiment().changed({path: value}))


def open_experiment(new: Experiment, page: str = "experiment") -> None:
    set_experiment(new)
    st.switch_page(f"app_pages/{page}.py")


def choices(key: str, default: Iterable[str] = ()) -> list[str]:
    return [text for text in st.session_state.views.get(key, default) if text]


def choice(key: str, default: str = "") -> str:
    return next(iter(choices(key)), default)


def choose(key: str, value: Any) -> None:
    """Set one of a page's own choices to a value or a list. None restores its default."""
    st.session_state.edited = True
    if value is None:
        st.session_state.views.pop(key, None)
    else:
        values = value if isinstance(value, list) else [value]
        st.session_state.views[key] = [str(item) for item in values] or [""]


def follow_address(page: str) -> None:
    """Take a new address as the truth; otherwise write the truth to the address."""
    st.session_state.setdefault("experiment", Experiment())
    st.session_state.setdefault("views", {})
    notice = st.container()
    # Other keys are left alone: mail and chat programs add their own to links.
    address = {k: st.query_params.get_all(k) for k in st.query_params if k.split(".")[0] in KEYS}
    # The address that comes with an edit is stale, whatever it says.
    edited = st.session_state.pop("edited", False)
    if edited or not address:
        address = _write(page)
    elif address != st.session_state.get("address"):
        try:
            _read(address, page)  # and it stays as it is: rewriting it would trap the Back button
        except InputError as error:
            st.session_state.experiment = Experiment()
            address = _write(page)
            message = f"This link is damaged, so the default experiment is shown. {plain(error)}"
            notice.warning(message, icon=":material/link_off:")
    st.session_state.address = address


def _read(address: Address, page: str) -> None:
    own = {key: values[:100] for key, values in address.items() if key.split(".")[0] in PAGES}
    others = {k: v for k, v in st.session_state.views.items() if k.split(".")[0] != page}
    st.session_state.views = others | own
    query = {key: values[-1] for key, values in address.items() if key not in own}
    st.session_state.experiment = links.from_query(query)


def _write(page: str) -> Address:
    address = {key: [value] for key, value in links.to_query(experiment()).items()}
    address |= {k: v for k, v in st.session_state.views.items() if k.split(".")[0] == page}
    st.query_params.from_dict(address)
    return address
