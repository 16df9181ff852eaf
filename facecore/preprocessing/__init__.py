"""Image steps for every face, and corruptions for test faces."""

from facecore.preprocessing.corruptions import Corruption
from facecore.preprocessing.steps import Preprocessing

__all__ = ["Corruption", "Preprocessing"]
