"""What every method promises, as checks that a plugin's author can run in one call."""

from copy import deepcopy

import numpy as np
from sklearn.base import clone

from facecore.classifiers.base import Outputs
from facecore.data.faceset import FaceSet
from facecore.data.orl import load_orl
from facecore.errors import InputError
from facecore.evaluation.explanation import Explanations
from facecore.evaluation.runner import Runner
from facecore.experiment import Experiment, Recipe
from facecore.stage import Stage


def check_method(method: type[Stage], recipe: Recipe | None = None) -> None:
    """Try a method on six people of ORL, and raise `InputError` for the first promise it breaks.

    It stands in eigenfaces, at its default settings, unless a `recipe` that holds it is given.
    """
    if not (isinstance(method, type) and issubclass(method, Stage) and method.kind):
        raise InputError("Pass a subclass of Extractor, Projection or Classifier that has a kind.")
    experiment = Experiment().using(recipe or Recipe().changed({method.section: method.kind}))
    if not method.summary():
        raise method().fault("needs a docstring, which tells its users what it does")
    if cause := _broken_promise(experiment, method.section):
        raise method().fault(cause)


def _broken_promise(experiment: Experiment, section: str) -> str:
    orl = load_orl()
    faces = FaceSet("ORL", orl.images[:60], orl.labels[:60], orl.files[:60])
    train, model = faces.number <= 5, experiment.build()
    images, labels, probes = faces.images[train], faces.labels[train], faces.images[~train]
    settings = deepcopy(getattr(model, section).get_params())
    outputs = model.fit(images, labels).outputs(probes)
    if getattr(model, f"{section}_").get_params() != settings:
        return "changes its own parameters. Keep what it learns in attributes that end in `_`"
    if not _alike(clone(model).fit(images, labels).outputs(probes), outputs):
        return "gives other numbers each time. Seed it from a field `random_state: int = 0`"
    if not _alike(Outputs.join([model.outputs(probes[:1]), model.outputs(probes[1:])]), outputs):
        return "treats a face differently in other company. Learn from the training faces alone"

    runner = Runner(faces)
    result = runner.run(experiment)
    if not np.array_equal(faces.people[result.records["predicted"]], model.predict(probes)):
        return "gives other names in an experiment than as an estimator"
    for further in (False, True):
        Explanations(runner, result, 0).of(section, 7, further)

    # Flat and identical images are where a division by zero hides. Any NaN raises.
    for odd in (
        np.zeros_like(images[:9]),
        np.full_like(images[:9], 77),
        images[[0, 5, 0]].repeat(3, 0),
    ):
        clone(model).fit(odd, list("aaabbbccc")).outputs(np.concatenate([odd[:1], probes[:2]]))
    return ""


def _alike(first: Outputs, second: Outputs) -> bool:
    same_names = np.array_equal(first.scores.argmax(axis=1), second.scores.argmax(axis=1))
    return same_names and np.allclose(first.likeness, second.likeness, rtol=2e-3, atol=1e-3)
