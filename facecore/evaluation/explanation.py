"""One face's way through a fitted method, as exhibits for each stage."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from facecore.evaluation.result import Result
from facecore.evaluation.runner import Runner
from facecore.exhibits import Case, Exhibit
from facecore.experiment import STAGES
from facecore.recogniser import Faces, chain, run_stage
from facecore.stage import Stage


def entering(stages: Sequence[Stage], faces: Faces) -> list[Faces]:
    """Run the chain, and keep the faces as each stage got them."""
    kept = []

    def run(stage: Stage, faces: Faces) -> Faces:
        kept.append(faces)
        return run_stage(stage, faces)

    chain(stages, faces, run)
    return kept


class Explanations:
    """The exhibits of one of a result's splits. The runner's cache keeps them, and the fit."""

    def __init__(self, runner: Runner, result: Result, split: int) -> None:
        self.cache, self.result, self.split = runner.work, result, split
        self.fold = runner.folds(result.experiment)[split]
        self.experiment = result.experiment_in(split)
        self.key = "explained", runner.fitting(self.experiment).key(self.fold)

    @property
    def seconds(self) -> float:
        """Until there are pictures. The runner keeps no fitted stages, so they are fitted again."""
        timings = self.result.trials[self.split].timings
        return 0 if self.key in self.cache else sum(timings)

    def of(self, section: str, face: int, further: bool = False) -> list[Exhibit]:
        """What one of `STAGES` shows for a face of the set: at first, or when asked for more."""
        key = self.key, section, face, further, self.experiment.classifier
        return self.cache.get(key, lambda: self._exhibits(section, face, further))

    def _exhibits(self, section: str, face: int, further: bool) -> list[Exhibit]:
        place, (stages, trained) = STAGES.index(section), self.cache.get(self.key, self._fit)
        stage = copy(stages[place])  # The fit is shared, and the thresholds are this experiment's.
        stage.set_params(**getattr(self.experiment, section).build().values)
        image, earlier = self.result.faces.images[[face]], stages[:place]
        if face in self.fold.test:
            image = self.result.as_tested(np.array([face]))

        def prepare(images: np.ndarray) -> Any:
            return chain(earlier, Faces(test=images))

        def remember(name: Hashable, work: Callable[[], Any]) -> Any:
            return self.cache.get((self.key, section, name), work)

        def test() -> np.ndarray:
            held_out = np.setdiff1d(self.fold.test, self.fold.train)
            return prepare(self.result.as_tested(held_out)) if len(held_out) else np.empty(0)

        case = Case(
            face=prepare(image)[0],
            train=trained[place].train,
            image=stages[0].apply(image)[0],
            images=trained[1].train,
            names=trained[1].labels,
            test=partial(remember, "test", test),
            prepare=prepare,
            remember=remember,
        )
        with stage.working():
            return list(stage.explain_further(case) if further else stage.explain(case))

    def _fit(self) -> tuple[Sequence[Stage], list[Faces]]:
        stages, faces, train = (
            self.experiment.build().stages,
            self.result.faces,
            self.fold.train,
        )
        return stages, entering(stages, Faces(faces.images[train], faces.labels[train]))
