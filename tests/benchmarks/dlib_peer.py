"""`face_recognition`'s default pipeline, for the Python that `FACELAB_DLIB_PYTHON` names.

Usage: dlib_peer.py encode|time IN.npy OUT.npy
"""

import sys
import time

import dlib
import face_recognition_models as models
import numpy as np

detector = dlib.get_frontal_face_detector()
landmarks = dlib.shape_predictor(models.pose_predictor_five_point_model_location())
network = dlib.face_recognition_model_v1(models.face_recognition_model_location())


def encode(crop):
    """128 numbers for one of our grey crops."""
    image = np.dstack([np.pad(crop, 30, mode="edge")] * 3)
    return network.compute_face_descriptor(
        image, landmarks(image, dlib.rectangle(34, 52, 118, 136))
    )


def seconds(photo):
    start = time.process_time()
    for box in detector(photo, 1):
        network.compute_face_descriptor(photo, landmarks(photo, box), 1)
    return time.process_time() - start


task, source, target = sys.argv[1:]
np.save(target, [{"encode": encode, "time": seconds}[task](image) for image in np.load(source)])
