from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore import PRESETS, Gallery, InputError, Verifier, load_plugin, read_image
from facecore.classifiers.elastic import Lattice, Whitening
from facecore.data import Face, find_faces
from facecore.extractors.jets import fine_detail
from facecore.identification import advice, elastic, ranking
from facecore.identification.background import orl_crops
from facecore.identification.gallery_file import Photo
from facecore.recogniser import Recogniser
from tests.benchmarks import identify as benchmark


def faces_of(crops, width=96):
    return [Face((0, 0, width, width), 0, crop) for crop in crops]


def gallery_of(crops, names, **options):
    return Gallery(map(Photo, map(str, names), crops), **options)


def names(gallery, crops, *options):
    return [match.name for match in gallery.match(faces_of(crops), *options)]


@pytest.fixture(scope="module")
def yale(data):
    """Five people, of whom subject02 and subject05 once let strangers in together."""
    files = sorted(data.glob("yale/subject0[2-6]*"))
    crops = np.stack([find_faces(read_image(file))[0].crop for file in files])
    return crops, np.array([int(file.name[7:9]) for file in files]), files


@pytest.fixture(scope="module")
def pair(yale):
    """Those two, from their normal, happy and sad photos; and the other photos, with who is who."""
    crops, person, files = yale
    plain = [file.name.endswith(("normal", "happy", "sad")) for file in files]
    own = np.isin(person, (2, 5)) & plain
    return gallery_of(crops[own], person[own]), crops[~own], person[~own]


def test_a_pair_from_another_camera_is_named_and_no_stranger_is(pair):
    gallery, crops, person = pair
    given_names, known = np.array(names(gallery, crops)), np.isin(person, (2, 5))
    assert np.mean(given_names[known] == person[known].astype(str)) >= 0.5
    assert not any(given_names[~known])


@pytest.mark.parametrize("method", [None, PRESETS["fisherfaces"]])
def test_the_sample_people_take_nothing_from_the_enrolled(pair, method):
    gallery, crops, person = pair
    beside = Gallery(gallery.photos.values(), with_orl=True)
    probes = faces_of(crops[np.isin(person, (2, 5))])
    alone, together = (each.match(probes, method) for each in (gallery, beside))
    assert [match.name for match in alone] == [match.name for match in together]
    assert any(match.name for match in alone)


def test_a_method_ranks_but_cannot_name_whom_the_verifier_refuses(pair):
    gallery, crops, _ = pair
    probes = faces_of(crops[::2])
    ours, theirs = (gallery.match(probes, method) for method in (None, PRESETS["eigenfaces"]))
    assert any(a.candidates[0].name != b.candidates[0].name for a, b in zip(ours, theirs))
    assert all(b.name in (a.name, None) for a, b in zip(ours, theirs))


def test_the_benchmark_reads_the_same_likenesses(yale):
    crops = yale[0][[0, 1, 2, 4, 9, 7, 11, 12, 23, 8, 15, 26, 40]]
    enrolled = np.split(np.arange(9), [6, 8])
    theirs = benchmark.ours(benchmark.similarities(crops), enrolled, [9, 10, 11, 12]).max(axis=1)
    matches = gallery_of(crops[:9], "aaaaaabbc", with_orl=True).match(faces_of(crops[9:]))
    assert [match.candidates[0].likeness for match in matches] == pytest.approx(theirs, abs=1e-5)


def test_a_sample_person_enrolled_anew_is_not_their_own_rival():
    gallery = gallery_of(orl_crops()[50:53], ["Ada"] * 3)
    assert names(gallery, orl_crops()[[54, 56, 120, 377]]) == ["Ada", "Ada", None, None]


def test_streaks_of_padding_match_nothing():
    tight = [np.pad(crop[40:], ((40, 0), (0, 0)), mode="edge") for crop in orl_crops()[[0, 370]]]
    assert elastic.padding(tight[0])[:40].all() and elastic.padding(tight[0])[42:].mean() < 0.1
    graph = Gallery().verifier.template(tight[1]).graph
    top_row = list(elastic.LATTICE.matches(elastic.probe(tight[0])[None], graph[None]))[:5]
    assert np.max(top_row) == 0
    assert elastic.tightness(tight[0]) > 0 == elastic.tightness(orl_crops()[0])


def test_enrolling_and_renaming_fit_nothing_and_read_each_photo_once(monkeypatch):
    gallery, probe = gallery_of(orl_crops()[370:373], "aaa"), faces_of(orl_crops()[[375]])
    gallery.match(probe)
    read, template = [], elastic.ElasticVerifier.template
    monkeypatch.setattr(Recogniser, "fit", None)
    monkeypatch.setattr(
        elastic.ElasticVerifier, "template", lambda *given: read.append(1) or template(*given)
    )
    gallery.add([Photo("b", orl_crops()[380])])
    gallery.rename("a", "c")
    assert Gallery(gallery.photos.values()).match(probe, PRESETS["elastic"])[0].name == "c"
    assert len(read) == 1


def test_a_method_learns_only_the_likeliest_people_of_a_large_gallery(monkeypatch):
    monkeypatch.setattr(ranking, "MOST_PEOPLE", 2)
    own = [360, 361, 370, 371, 380, 381, 390, 391]
    gallery, sizes, fit = gallery_of(orl_crops()[own], "aabbccdd"), [], Recogniser.fit
    monkeypatch.setattr(
        Recogniser, "fit", lambda self, X, y: sizes.append(len(set(y))) or fit(self, X, y)
    )
    assert names(gallery, orl_crops()[[390]], PRESETS["eigenfaces"]) == ["d"]
    assert sizes == [2 + 36]


@pytest.mark.parametrize("preset", ["fisherfaces", "gabor-lda", "wavelet-knn-svm"])
def test_a_method_works_from_one_photo(preset):
    gallery = gallery_of(orl_crops()[[370]], "a")
    assert names(gallery, orl_crops()[[370, 55]], PRESETS[preset]) == ["a", None]


def test_a_rate_of_zero_names_no_one():
    assert names(gallery_of(orl_crops()[[370]], "a"), orl_crops()[[370]], None, 0) == [None]


@given(st.floats(1e-9, 0.5), st.floats(1e-9, 0.5))
def test_a_lower_rate_is_never_more_lenient(one, other):
    low, high = map(Gallery().verifier.threshold, sorted([one, other]))
    assert np.inf > low >= high


@pytest.mark.parametrize("rate", [-0.1, 0.6, np.nan])
def test_other_rates_are_refused(rate):
    with pytest.raises(InputError, match="false-accept rate"):
        Gallery().match([], None, rate)


def test_fine_detail_ignores_a_side_light():
    face, other = orl_crops()[[0, 10]]
    lit = (face * np.linspace(0.3, 1, 92)).astype(np.uint8)
    alike = np.corrcoef([fine_detail(crop).ravel() for crop in (face, lit, other)])[0]
    assert alike[1] > 0.95 and alike[2] < 0.4


@given(st.integers(-2, 2), st.integers(-3, 3))
def test_nodes_follow_a_shifted_face(down, right):
    cells, lattice = np.random.default_rng(0).normal(size=(38, 32, 4)), Lattice((38, 32))
    whiten = Whitening(np.zeros(64), np.eye(64))
    graph = whiten(lattice.patches(cells, lattice.nodes))
    probe = whiten(lattice.patches(np.roll(cells, (down, right), (0, 1)), lattice.places))
    found = lattice.similarity(probe[None, None], graph[None])
    assert found == pytest.approx(1 - 0.003 * (down**2 + right**2))


def test_whitening_shrinks_what_varies_within_a_person():
    rng = np.random.default_rng(0)
    people = [rng.normal(size=2) + rng.normal(size=(50, 3, 2)) * (3, 1) for _ in range(20)]
    gains = np.linalg.norm(Whitening.learn(people).axes, axis=1)
    assert gains == pytest.approx(1 / np.sqrt([9.5, 1.5]), rel=0.05)


PLUGIN = """
import facecore

class Pixels(facecore.Verifier):
    label = "Pixels"

    def template(self, crop):
        return crop.ravel() - crop.mean()

    def threshold(self, rate):
        return 0.99

facecore.use_verifier(Pixels())
"""


def test_a_plugin_stands_in_as_the_verifier(tmp_path, monkeypatch):
    monkeypatch.setattr(Gallery, "verifier", Gallery.verifier)  # so that it is put back
    (tmp_path / "pixels.py").write_text(PLUGIN)
    load_plugin(tmp_path / "pixels.py")
    gallery = gallery_of(orl_crops()[[370]], "a")
    same, other = gallery.match(faces_of(orl_crops()[[370, 371]]))
    assert (same.name, other.name, same.threshold) == ("a", None, 0.99)


@pytest.mark.parametrize("template", [lambda crop: 1 / 0, lambda crop: np.full(3, np.nan)])
def test_a_verifiers_fault_names_its_file(template):
    class Broken(Verifier):
        def template(self, crop):
            return template(crop)

        def threshold(self, rate):
            return 0

    with pytest.raises(InputError, match="in test_verifier"):
        names(gallery_of(orl_crops()[:1], "a", verifier=Broken()), orl_crops()[:1])


def test_advice_names_each_photo_and_its_flaw():
    faces = faces_of(orl_crops()[[390, 391, 393, 396, 390]])
    assert advice.for_enrolment(Gallery(), faces[:4]) == []
    faces[1] = replace(faces[1], crop=faces[1].crop // 5)
    faces[2] = replace(faces[2], crop=cv2.GaussianBlur(faces[2].crop, (0, 0), 2.5))
    faces[3] = replace(faces[3], box=(0, 0, 40, 40))
    tips = advice.for_enrolment(gallery_of(orl_crops()[[390]], ["Ada"]), faces)
    wanted = ["like Ada", "2: The photo is dark", "3: The face is blurred", "4: The face is small"]
    assert len(tips) == 5 and all(map(str.__contains__, tips, [*wanted, "5: Nearly identical"]))


def test_photos_of_several_people_under_one_name_let_no_more_strangers_in():
    def found(own):
        return elastic.likeness([np.full((1, 3), 0.5)], [np.full((1, 5), 0.4)] * 36, lambda _: own)

    assert found(0.2)[0, 0] == found(0.4)[0, 0] > found(0.7)[0, 0]


@pytest.mark.parametrize("photos", [4, 10, 50])
def test_more_photos_of_a_person_let_no_more_strangers_in(photos):
    def high_likeness(photos):
        alike = np.random.default_rng(0).normal(0.4, 0.04, (5000, photos))
        found = elastic.likeness([alike], [np.full((5000, 1), 0.4)] * 36, lambda _: 0.6)
        return np.quantile(found[:, 0], 0.99)

    assert high_likeness(photos) <= high_likeness(3)


def test_one_pair_of_photos_is_trusted_less_than_three_pairs():
    one, two, three = (elastic.mean_of_pairs(np.full((n, n), 0.5)) for n in (1, 2, 3))
    assert one > two > three == 0.5


def test_a_crop_that_is_a_fifth_padding_counts_as_tight():
    assert elastic.tightness(np.pad(orl_crops()[0, 22:], ((22, 0), (0, 0)), mode="edge")) > 0.015
