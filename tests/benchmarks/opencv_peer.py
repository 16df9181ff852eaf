"""OpenCV's recognisers, run in their own environment: `python opencv_peer.py FILE.npz NAME`.

Prints the seconds that training and predicting took, and the accuracy.
"""

import sys
import time

import cv2
import numpy as np

cv2.setNumThreads(1)
data, name = dict(np.load(sys.argv[1])), sys.argv[2]
start = time.perf_counter()
components = [71] if name == "Eigen" else []  # as many as ours keeps, or it does more work
model = getattr(cv2.face, f"{name}FaceRecognizer_create")(*components)
model.train(list(data["train"]), data["labels"].astype(np.int32))
predicted = [model.predict(image)[0] for image in data["test"]]
print(time.perf_counter() - start, np.mean(predicted == data["truth"]))
