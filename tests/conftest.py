import os
from pathlib import Path

import cv2
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from facecore import PRESETS
from facecore.data.orl import load_orl
from facecore.parts import SECTIONS
from facecore.plugins import LOADED

ROOT = Path(__file__).parent.parent

threadpool_limits(1)  # the tests run side by side
cv2.setNumThreads(1)
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def missing(reason):
    """Skip a test that lacks something; in CI, where nothing may be lacking, fail it."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public test data."""
    path = Path(os.environ.get("FACELAB_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not path.is_dir():
        missing("no public test data: set FACELAB_TEST_DATA to its folder")
    return path


@pytest.fixture(scope="session")
def orl():
    return load_orl()


@pytest.fixture
def registry():
    """Whatever a test registers is gone after it."""
    parts, presets = {name: list(some) for name, some in SECTIONS.items()}, dict(PRESETS)
    yield
    SECTIONS.update(parts)
    PRESETS.clear()
    PRESETS.update(presets)
    LOADED.clear()
