"""Face sets, image decoding, file layouts and the face detector."""

from facecore.data.detection import Face, crop_face, find_faces
from facecore.data.faceset import FaceSet, Skipped
from facecore.data.images import read_image
from facecore.data.loading import load_faces

__all__ = ["Face", "FaceSet", "Skipped", "crop_face", "find_faces", "load_faces", "read_image"]
