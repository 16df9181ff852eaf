"""Face sets, image decoding, file layouts and the face detector."""

from facecore.data.faceset import FaceSet, Skipped
from facecore.data.read.images import read_image
from facecore.data.read.loading import load_faces
from facecore.detection import Face, crop_face, find_faces

__all__ = ["Face", "FaceSet", "Skipped", "crop_face", "find_faces", "load_faces", "read_image"]
