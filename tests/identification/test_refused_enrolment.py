from types import SimpleNamespace

import streamlit as st

from dashboard.views.identify import gallery_store
from facecore import InputError
from facecore.identification.store import Store
from tests.identification.test_merging import photo


def test_photos_keep_waiting_when_there_is_no_room_for_them(monkeypatch):
    def check_room(size):
        raise InputError("No room.")

    store, waiting, state = Store(), [photo("ada", 2).crop], SimpleNamespace()
    store.edit(lambda gallery: gallery.add([photo("Ada", 1)]))
    monkeypatch.setattr(st, "session_state", state)
    monkeypatch.setattr(gallery_store, "store", lambda: store)
    monkeypatch.setattr(gallery_store, "visitor", lambda: SimpleNamespace(check_room=check_room))
    gallery_store.enrol("ada", waiting, waiting.clear)
    gallery_store._merge(state.newcomers._replace(answers={"ada": "Ada"}))
    assert state.gallery_news == ("No room.", "error") and waiting
