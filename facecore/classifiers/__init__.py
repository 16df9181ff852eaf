"""Classifiers: features to scores for every person."""

from facecore.classifiers.base import Classifier
from facecore.classifiers.knn import KNN
from facecore.classifiers.knn_svm import KNNSVM
from facecore.classifiers.nearest_mean import NearestMean
from facecore.classifiers.network import Network
from facecore.classifiers.network_knn import NetworkKNN
from facecore.classifiers.patch_vote import PatchVote
from facecore.classifiers.svm import SVM

CLASSIFIERS: tuple[type[Classifier], ...] = (
    KNN,
    SVM,
    KNNSVM,
    Network,
    NetworkKNN,
    PatchVote,
    NearestMean,
)
