"""An experiment's finished splits, and every figure that follows from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from facecore.data.faceset import FaceSet
from facecore.evaluation import metrics
from facecore.evaluation.fitting import Timings
from facecore.evaluation.statistics import corrected_interval, wilson
from facecore.evaluation.trial import Trial
from facecore.experiment import Experiment


@dataclass(frozen=True, eq=False)
class Result:
    """Accuracy is rank 1 without rejection, from 0 to 1, and a mean over splits."""

    experiment: Experiment
    faces: FaceSet
    trials: tuple[Trial, ...]

    @property
    def records(self) -> np.ndarray:
        """Every test face of every split, as `trial.RECORD`."""
        return np.concatenate([trial.records for trial in self.trials])

    @property
    def split_of(self) -> np.ndarray:
        """For each record, its split, from 0."""
        return np.repeat(np.arange(len(self.trials)), [len(t.records) for t in self.trials])

    @cached_property
    def rounds(self) -> list[np.ndarray]:
        """The records that are scored together: a split's, or all of leave-one-out's."""
        pooled = self.experiment.split.build().pooled
        return [self.records] if pooled else [trial.records for trial in self.trials]

    @cached_property
    def accuracies(self) -> np.ndarray:
        return np.array([metrics.accuracy(records) for records in self.rounds])

    @property
    def accuracy(self) -> float:
        return float(self.accuracies.mean())

    @property
    def tested(self) -> int:
        return int((~self.records["stranger"]).sum())

    @property
    def errors(self) -> int:
        return self.tested - int(self.records["correct"].sum())

    @property
    def test_share(self) -> float:
        return self.tested / sum(trial.train for trial in self.trials)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """A 95% interval. Repeats reuse faces, so it is never narrower than their number allows."""
        records = self.records
        low, high = wilson(self.accuracy, len(np.unique(records["face"][~records["stranger"]])))
        if len(self.rounds) < 2:
            return low, high
        lower, higher = corrected_interval(self.accuracies, self.test_share)
        return min(low, lower), max(high, higher)

    @property
    def features(self) -> int:
        """How many numbers describe a face to the classifier."""
        return round(np.mean([trial.features for trial in self.trials]))

    @property
    def timings(self) -> Timings:
        """A split's mean seconds."""
        return Timings(*np.mean([trial.timings for trial in self.trials], axis=0).tolist())

    @property
    def seconds_per_face(self) -> float:
        return self.timings.identify / np.mean([len(t.records) for t in self.trials]).item()

    @property
    def cmc(self) -> np.ndarray:
        people = max(trial.people for trial in self.trials)
        return np.mean([metrics.cmc(records, people) for records in self.rounds], axis=0)

    @property
    def roc(self) -> np.ndarray:
        return np.mean([metrics.roc(records) for records in self.rounds], axis=0)

    @property
    def equal_error_rate(self) -> float:
        return float(np.mean([metrics.equal_error_rate(records) for records in self.rounds]))

    def accepted(self, rate: float) -> np.ndarray:
        """For each record, whether it passes its split's threshold for a false-accept rate."""
        return np.concatenate([metrics.accepted(records, rate) for records in self.rounds])

    def counts(self, rate: float) -> metrics.Counts:
        return metrics.count(self.records, self.accepted(rate))

    @property
    def notes(self) -> list[str]:
        """What a reader should know: settings that gave way, and faces or people left untested."""
        faces, records = self.faces, self.records
        notes = list(dict.fromkeys(note for trial in self.trials for note in trial.notes))[:4]
        people = self.experiment.people.build()
        in_use = faces.person < (people.count or len(faces.people)) + people.strangers
        untested = faces.people[np.setdiff1d(faces.person[in_use], records["person"])]
        if len(untested):
            names = ", ".join(untested)
            notes.append(f"Too few images for this split, so never tested: {names}.")
        if copies := np.count_nonzero(in_use & ~faces.distinct):
            notes.append(
                f"Copies of another image are left out ({copies} here), so that no picture is both "
                "trained and tested on."
            )
        return notes

    def predictions(self) -> pd.DataFrame:
        """The long table: a row for each test face of each split."""
        records, faces = self.records, self.faces
        table = pd.DataFrame(
            {
                "Split": self.split_of + 1,
                "File": faces.files[records["face"]],
                "Person": faces.people[records["person"]],
                "Stranger": records["stranger"],
                "Predicted": faces.people[records["predicted"]],
                "Correct": records["correct"],
                "Rank of the right person": records["rank"],
                "Likeness": records["likeness"],
                "Matched file": faces.files[records["match"]],
            }
        )
        rejection = self.experiment.rejection.build()
        return table.assign(Accepted=self.accepted(rejection.rate)) if rejection.enabled else table
