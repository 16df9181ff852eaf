"""Image steps for every face, and corruptions for test faces."""

from facecore.preprocessing.corruptions import CORRUPTIONS
from facecore.preprocessing.steps import Preprocessing

__all__ = ["CORRUPTIONS", "Preprocessing"]
