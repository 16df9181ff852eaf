"""An experiment's finished splits, and every figure that follows from them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from facecore.classifiers.base import Classifier
from facecore.data.faceset import FaceSet
from facecore.errors import InputError
from facecore.evaluation import metrics
from facecore.evaluation.fitting import Timings
from facecore.evaluation.statistics import FEWEST_SPLITS, clustered_interval, corrected_interval
from facecore.evaluation.trial import Trial
from facecore.experiment import Experiment
from facecore.presets import describe
from facecore.rounding import percent


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Accuracy is rank 1 without rejection, from 0 to 1, and a mean over splits."""

    experiment: Experiment
    faces: FaceSet
    trials: tuple[Trial, ...]

    def __repr__(self) -> str:
        return f"<Result: {self}>"

    def __str__(self) -> str:
        low, high = map(percent, self.interval)
        figure = "optimistic accuracy" if self.experiment.split.build().optimistic else "accuracy"
        return (
            f"{describe(self.experiment)} on {self.faces.name}: {figure} "
            f"{percent(self.accuracy)} (95% interval {low} to {high}), {self.errors:,} of "
            f"{self.tested:,} wrong"
        )

    @cached_property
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
    def member_accuracies(self) -> np.ndarray:
        """For each of `rounds`, the mean accuracy of a committee's members, each alone."""
        known = (records[~records["stranger"]] for records in self.rounds)
        return np.array([records["members_correct"].mean(dtype=float) for records in known])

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
        """A 95% interval, which allows for errors that cluster by person and for reused faces."""
        records = self.records[~self.records["stranger"]]
        _, first, face = np.unique(records["face"], return_index=True, return_inverse=True)
        right = np.bincount(face, records["correct"]) / np.bincount(face)
        low, high = clustered_interval(right, records["person"][first])
        low, high = min(low, self.accuracy), max(high, self.accuracy)
        if len(self.rounds) < FEWEST_SPLITS:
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
        people = max(len(trial.people) for trial in self.trials)
        return np.mean([metrics.cmc(records, people) for records in self.rounds], axis=0)

    @property
    def pairs(self) -> list[metrics.Pairs]:
        """For each of `rounds`, every test face against every enrolled person."""
        pairs = [trial.pairs for trial in self.trials]
        if len(self.rounds) < len(pairs):
            return [metrics.Pairs(*map(np.concatenate, zip(*pairs)))]
        return pairs

    @cached_property
    def roc(self) -> np.ndarray:
        """Verification: genuine pairs accepted, at each of `metrics.FALSE_ACCEPT_RATES`."""
        return np.mean([metrics.roc(pairs) for pairs in self.pairs], axis=0)

    @cached_property
    def equal_error_rate(self) -> float:
        return float(np.mean([metrics.equal_error_rate(pairs) for pairs in self.pairs]))

    @property
    def open_set_curve(self) -> np.ndarray:
        """Identification: faces named rightly, at each of `metrics.FALSE_ACCEPT_RATES`."""
        return np.mean([metrics.open_set_curve(records) for records in self.rounds], axis=0)

    def thresholds(self, rate: float) -> np.ndarray:
        """For each record, the threshold for a false-accept rate, set on other people's faces."""
        if not 0 <= rate < 1:
            raise InputError("A false-accept rate is a share below 1: for 5%, write 0.05.")
        return np.concatenate([metrics.thresholds(records, rate) for records in self.rounds])

    def accepted(self, rate: float) -> np.ndarray:
        return self.records["likeness"] > self.thresholds(rate)

    def counts(self, rate: float) -> metrics.Counts:
        return metrics.count(self.records, self.accepted(rate))

    @property
    def mistakes(self) -> np.ndarray:
        """Indices into the records, of enrolled people's faces that got another's name."""
        return np.flatnonzero(~self.records["correct"] & ~self.records["stranger"])

    @property
    def close_calls(self) -> np.ndarray:
        """Indices of the right answers, from the smallest lead in score and then in likeness."""
        records = self.records
        leads = [records[f"own_{by}"] - records[f"rival_{by}"] for by in ("likeness", "score")]
        order = np.lexsort(leads)
        return order[records["correct"][order]]

    def as_tested(self, faces: np.ndarray) -> np.ndarray:
        """These faces of the set, with the damage that they were tested under."""
        damage = self.experiment.corruption.build(self.experiment.seed)
        return damage.apply(self.faces.images[faces], faces)

    @property
    def classifier(self) -> type[Any]:
        """The class that every split used: only the base class, where tuning chose the kind."""
        is_tuned = self.experiment.tuning.path == "classifier"
        return Classifier if is_tuned else self.experiment.classifier.part

    def experiment_in(self, split: int) -> Experiment:
        """What a split tested: the experiment, with any value that tuning chose there."""
        if not self.experiment.tuning.path:
            return self.experiment
        return self.experiment.candidate(self.trials[split].chosen)

    @property
    def chosen(self) -> list[Any]:
        """For each split, the value that tuning chose. Empty for a method that is not tuned."""
        path = self.experiment.tuning.path
        values = {text: one.flat().get(path) for text, one in self.experiment.candidates.items()}
        return [values[trial.chosen] for trial in self.trials if trial.chosen]

    def record_of(self, face: int, split: int) -> np.void | None:
        """A face's verdict in a split, counted from 0; None if it was not tested there."""
        records = self.trials[split].records
        return next(iter(records[records["face"] == face]), None)

    def telling_split(self, face: int) -> int:
        """The first split that got a face wrong, or else that tested it, or else the first."""
        tests = self.records["face"] == face
        wrong = tests & ~self.records["correct"]
        return int(self.split_of[np.argmax(wrong if wrong.any() else tests)])

    @property
    def notes(self) -> list[str]:
        """What a reader should know: settings that gave way, and faces or people left untested."""
        faces, records = self.faces, self.records
        notes = list(dict.fromkeys(note for trial in self.trials for note in trial.notes))
        if len(notes) > 5:
            notes[4:] = [f"Other splits have {len(notes) - 4} more notes like these."]
        if self.experiment.tuning.path:
            notes.append(self.tuning_note)
        if self.experiment.split.build().pooled and len(set(self.chosen)) > 1:
            notes.append(
                "Verification and rejection pool the likenesses of different tuned values, whose "
                "scales may differ. For those figures, use another split."
            )
        people = self.experiment.people.build()
        in_use = faces.person < (people.count or len(faces.people)) + people.strangers
        untested = faces.people[np.setdiff1d(faces.person[in_use], records["person"])]
        if len(untested):
            names = ", ".join(map(str, untested))
            notes.append(f"Too few images for this split, so never tested: {names}.")
        copies = np.count_nonzero(in_use & ~faces.distinct)
        if copies and not self.experiment.split.build().keep_copies:
            notes.append(
                f"Copies of another image are left out ({copies} here), so that no picture is both "
                "trained and tested on."
            )
        return notes

    @property
    def tuning_note(self) -> str:
        setting = self.experiment.setting(self.experiment.tuning.path)
        counts = Counter(map(setting.param.show, self.chosen)).most_common()
        values = [f"{value} ({n} of {len(self.trials)} splits)" for value, n in counts]
        chosen = ", ".join(values) if len(self.trials) > 1 else counts[0][0]
        return f"“{setting.title}” was chosen on the training faces alone: {chosen}."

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
        for name, values in faces.attributes.items():
            is_taken = name in (*table, "Decided by", "Accepted")
            table[f"{name} (attribute)" if is_taken else name] = values.to_numpy()[records["face"]]
        if members := self.classifier.member_labels:
            table["Decided by"] = np.where(records["referred"], members[1], members[0])
        rejection = self.experiment.rejection.build()
        return table.assign(Accepted=self.accepted(rejection.rate)) if rejection.enabled else table

    def scores(self, split: int | None = None) -> pd.DataFrame:
        """A row for each test face against each enrolled person, in one split (from 1) or all."""
        numbers = range(1, len(self.trials) + 1)
        if split is None:
            return pd.concat(map(self.scores, numbers), ignore_index=True)
        if split not in numbers:
            raise InputError(f"The splits are numbered from 1 to {len(numbers)}.")
        trial, faces = self.trials[split - 1], self.faces
        face = np.repeat(trial.records["face"], len(trial.people))
        enrolled = np.tile(trial.people, len(trial.records))
        return pd.DataFrame(
            {
                "Split": split,
                "File": pd.Categorical(faces.files)[face],
                "Person": pd.Categorical.from_codes(faces.person[face], faces.people),
                "Compared with": pd.Categorical.from_codes(enrolled, faces.people),
                "Genuine": faces.person[face] == enrolled,
                "Likeness": trial.likeness.ravel(),
            }
        )
