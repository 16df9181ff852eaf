"""Matching faces against a visitor's gallery, within the server's limits."""

from functools import partial

import streamlit as st

from dashboard.runtime import compute, queues
from dashboard.runtime.visitor import visitor
from facecore import Gallery, Recipe
from facecore.data import Face
from facecore.evaluation.cache import Cache
from facecore.identification import ranking
from facecore.identification.background import sample_photos
from facecore.identification.gallery import Match, by_person
from facecore.identification.gallery_file import Photo

BATCH = 100


def _fits(gallery: Gallery) -> Cache:
    return visitor().work if gallery.photos else compute.WORK


def seconds(gallery: Gallery, method: Recipe | None) -> float:
    """How long the method takes to learn the gallery. Raises `InputError` if that is too much."""
    if not gallery.needs_fit(method) or not gallery.everyone:
        return 0
    people, samples = by_person(gallery.photos.values()), by_person(sample_photos())
    estimate = partial(ranking.estimate, method.recipe, people, samples)
    cost = _fits(gallery).get(("estimate", gallery.digest, method.recipe), estimate)
    compute.check_affordable(cost)
    return cost.seconds


def match(gallery: Gallery, faces: list[Face], method: Recipe | None, rate: float) -> list[Match]:
    prepare(gallery)
    work = partial(gallery.match, faces, method, rate, _fits(gallery))
    return compute.queued(work, queues.queue_for(seconds(gallery, method)))


def prepare(gallery: Gallery) -> None:
    """Make a large gallery's templates in batches, so that others get their turn in between."""

    def make(photos: list[Photo]) -> None:
        for photo in photos:
            photo.template(gallery.verifier)

    new = [photo for photo in gallery.photos.values() if gallery.verifier not in photo.templates]
    place = st.empty()
    for done in range(0, len(new) - BATCH, BATCH):  # The last batch is left to the match.
        place.progress(done / len(new), f"Reading the gallery… {done:,} of {len(new):,} photos")
        compute.queued(partial(make, new[done : done + BATCH]), "quick")
    place.empty()
