"""Classifiers: features to scores for every person."""

# ruff: noqa: F401, I001 (importing a method registers it, and users are offered them in this order)
from facecore.classifiers.base import Classifier
from facecore.classifiers.knn import KNN
from facecore.classifiers.svm import SVM
from facecore.classifiers.knn_svm import KNNSVM
from facecore.classifiers.network import Network
from facecore.classifiers.network_knn import NetworkKNN
from facecore.classifiers.patch_vote import PatchVote
from facecore.classifiers.elastic import Elastic
from facecore.classifiers.nearest_mean import NearestMean
from facecore.classifiers.subspaces import Subspaces
from facecore.classifiers.ensemble import Ensemble
