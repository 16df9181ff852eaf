"""Matching faces against a visitor's gallery, within the server's limits."""

from functools import partial

from dashboard.runtime import compute
from dashboard.runtime.visitor import visitor
from facecore import Gallery, Recipe
from facecore.data import Face
from facecore.evaluation.cache import Cache
from facecore.identification.gallery import Match
from facecore.identification.matcher import needs


def _matchers(gallery: Gallery) -> Cache:
    return visitor().work if gallery.photos else compute.WORK


def matcher_needs(gallery: Gallery, method: Recipe) -> float:
    """The seconds until a gallery can answer. Raises `InputError` if that is too much to ask."""
    photos = gallery.everyone
    if not photos or (gallery.digest, method) in _matchers(gallery):
        return 0
    cost = needs(method, len(photos), len({photo.name for photo in photos}))
    compute.check_affordable(cost)
    return cost.seconds


def match(gallery: Gallery, faces: list[Face], method: Recipe, rate: float) -> list[Match]:
    if not gallery.everyone:
        return gallery.match(faces, None, rate)
    cache = _matchers(gallery)

    def work() -> list[Match]:
        matcher = cache.get(
            (gallery.digest, method), partial(gallery.fit, method, cache, compute.WORK)
        )
        return gallery.match(faces, matcher, rate)

    return compute.queued(work, compute.queue_for(matcher_needs(gallery, method)))
