"""What one browser tab is looking at. The address bar always mirrors it.

The experiment and the pins are shared by all pages. A page's own choices are lists of text under
keys such as "sweep.x", and stand in the address only on that page.
"""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.runtime import links
from dashboard.text import plain
from facecore import Experiment, InputError

PAGES = {"experiment", "compare", "sweep", "inside", "identify", "sets", "published"}
PINS = "pins"
KEYS = {"v", "preset", *Experiment.model_fields, *PAGES, PINS}

Address = dict[str, list[str]]


def experiment() -> Experiment:
    return st.session_state.experiment


def set_experiment(new: Experiment) -> None:
    st.session_state.experiment = new


def change(path: str, value: Any) -> None:
    set_experiment(experiment().changed({path: value}))


def open_experiment(new: Experiment, page: str = "experiment") -> None:
    set_experiment(new)
    st.switch_page(f"app_pages/{page}.py")


def page() -> str:
    """What the keys of the open page's choices begin with: one of `PAGES`."""
    return st.session_state.page


def choices(key: str, default: Iterable[str] = ()) -> list[str]:
    return [text for text in st.session_state.views.get(key, default) if text]


def choice(key: str, default: str = "") -> str:
    return next(iter(choices(key)), default)


def choose(key: str, value: Any) -> None:
    """Set one of a page's own choices to a value or a list. None restores its default."""
    if value is None:
        st.session_state.views.pop(key, None)
    else:
        values = value if isinstance(value, list) else [value]
        st.session_state.views[key] = [str(item) for item in values] or [""]


def follow_address(path: str, opening: Callable[[], None]) -> None:
    """Take a new address as the truth; otherwise write the truth to the address.

    `opening` sets the experiment for a tab whose address names none.
    """
    st.session_state.setdefault("views", {})
    # "data" is taken: it names the experiment's set.
    st.session_state.page = {"": "experiment", "data": "sets"}.get(path, path)
    notice = st.container()
    # Other keys are left alone: mail and chat programs add their own to links.
    address = {k: st.query_params.get_all(k) for k in st.query_params if k.split(".")[0] in KEYS}
    if not _is_new(address):
        if "experiment" not in st.session_state:
            opening()
        if st.session_state.get("mirrored") != (address, _truth()):
            _write()
        st.session_state["last page"] = page()
        return
    try:
        _read(address)
        _remember(address)  # and it stays as it is: rewriting it would trap the Back button
    except InputError as error:
        opening()
        _write()
        message = f"This link is damaged, so the default experiment is shown. {plain(error)}"
        notice.warning(message, icon=":material/link_off:")


def _is_new(address: Address) -> bool:
    """Over a slow connection, a request can bring an address that has since been replaced."""
    context, earlier = get_script_run_ctx(), list(st.session_state.get("addresses", ()))
    if context and context.is_history_navigation:
        earlier = []
    elif st.session_state.get("last page") != page():
        earlier = earlier[-1:]  # a link to another page may well repeat an old address
    return bool(address) and address not in earlier


def _remember(address: Address) -> None:
    st.session_state.setdefault("addresses", deque(maxlen=50)).append(address)
    st.session_state.update({"mirrored": (address, _truth()), "last page": page()})


def _read(address: Address) -> None:
    own = {key: values[:100] for key, values in address.items() if key.split(".")[0] in PAGES}
    others = {k: v for k, v in st.session_state.views.items() if k.split(".")[0] != page()}
    pins = dict.fromkeys([*choices(PINS), *address.get(PINS, [])[:100]])  # Back unpins nothing
    st.session_state.views = others | own | {PINS: list(pins)}
    query = {key: values[-1] for key, values in address.items() if key not in (*own, PINS)}
    set_experiment(links.from_query(query))


def _truth() -> Address:
    """The address of what the tab shows. A pin that the page's choices name is not repeated."""
    address = {key: [value] for key, value in links.to_query(experiment()).items()}
    own = {k: v for k, v in st.session_state.views.items() if k.split(".")[0] == page()}
    pins = [pin for pin in choices(PINS) if not any(pin in values for values in own.values())]
    return address | own | ({PINS: pins} if pins else {})


def _write() -> None:
    address = _truth()
    _remember(address)
    st.query_params.from_dict(address)
