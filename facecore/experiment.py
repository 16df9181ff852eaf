"""The one description of an experiment: its cache key, its link and its export."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError, model_validator

from facecore.classifiers import KNN
from facecore.errors import InputError
from facecore.extractors import Pixels
from facecore.parts import (
    SECTIONS,
    TITLES,
    Frozen,
    Param,
    Part,
    Spec,
    Texts,
    as_text,
    find_part,
    in_words,
    param,
    read_spec,
)
from facecore.preprocessing import Preprocessing
from facecore.preprocessing.corruptions import Clean
from facecore.projections import PCA
from facecore.recogniser import Recogniser
from facecore.splits import FirstN, People


class Rejection(Part, kind="rejection", label="Rejection"):
    """Gives no name to a face that is not alike enough to the person predicted."""

    section = "rejection"

    enabled: bool = param(
        False, "Reject unsure faces", "Gives no name where the likeness is too low.", refits=False
    )
    rate: float = param(
        0.01,
        "False-accept rate",
        "The share of impostors allowed past the threshold. Moving it refits nothing.",
        low=0.001,
        high=0.5,
        when=("enabled", (True,)),
        percent=True,
        log=True,
        refits=False,
    )


STAGES = ("preprocessing", "extractor", "projection", "classifier")
SEED = Param("Seed", "Fixes everything random: the same seed gives the same result.", 0, 2**32 - 1)


AnySpec = SerializeAsAny[Spec]


def _of(section: str) -> BeforeValidator:
    """Parts are looked up when an experiment is read, so a plugin's count as soon as it loads."""
    return BeforeValidator(partial(read_spec, section))


class Setting(NamedTuple):
    """A parameter as it stands in one experiment. `path` is such as "classifier.k"."""

    path: str
    param: Param
    type: type
    value: Any
    applies: bool = True
    optional: bool = False  # whether None stands for "all"

    @property
    def title(self) -> str:
        """Its label, with its section's."""
        section = TITLES[self.path.partition(".")[0]]
        return f"{section}: {self.param.label}" if "." in self.path else section


class Tuning(Frozen):
    """A setting that each split chooses among these values, written as in a link."""

    path: str = Field("", max_length=100)
    values: Texts = Field((), max_length=400)


class Recipe(Frozen):
    """A method: the four stages, without data or a split."""

    preprocessing: Annotated[AnySpec, _of("preprocessing")] = Preprocessing.spec()
    extractor: Annotated[AnySpec, _of("extractor")] = Pixels.spec()
    projection: Annotated[AnySpec, _of("projection")] = PCA.spec()
    classifier: Annotated[AnySpec, _of("classifier")] = KNN.spec()
    tuning: Tuning = Field(Tuning(), exclude_if=lambda tuning: not tuning.path)

    def build(self, seed: int | None = None) -> Recogniser:
        """An unfitted scikit-learn estimator over (n, h, w) images."""
        if self.tuning.path:
            raise InputError(
                "A tuned method chooses its setting for each split, so it runs only as an "
                "experiment. Set the value that you want."
            )
        seed = getattr(self, "seed", 0) if seed is None else seed
        return Recogniser(*(getattr(self, stage).build(seed) for stage in STAGES))

    @property
    def recipe(self) -> "Recipe":
        return Recipe(**{name: getattr(self, name) for name in Recipe.model_fields})

    def tuned(self, path: str, values: Iterable[Any]) -> Self:
        """A copy that chooses a setting for each split, by cross-validation within its training."""
        if self.tuning.path not in ("", path):
            raise InputError(
                f"Only one setting can be tuned at a time, and “{self.tuning.path}” already is."
            )
        tuned = self.changed({"tuning.path": path, "tuning.values": list(values)})
        if path in STAGES:  # The present kind stays, so that it is tried with its own settings.
            return tuned
        first = self.changed({path: tuned.tuning.values[0]})
        return first.model_copy(update={"tuning": tuned.tuning})

    def candidate(self, value: str) -> Self:
        """This without tuning, and with one of the values that tuning may choose."""
        return self.model_copy(update={"tuning": Tuning()}).changed({self.tuning.path: value})

    @property
    def candidates(self) -> dict[str, Self]:
        """Every candidate, by its value. Empty without tuning."""
        return {value: self.candidate(value) for value in self.tuning.values}

    @property
    def tuning_choices(self) -> str:
        """The values that tuning chooses among, for people to read."""
        settings = (one.setting(self.tuning.path) for one in self.candidates.values())
        return ", ".join(setting.param.show(setting.value) for setting in settings)

    @model_validator(mode="after")
    def _check_tuning(self) -> Self:
        section = self.tuning.path.partition(".")[0]
        if self.tuning != Tuning() and not (section in STAGES and self.candidates):
            raise InputError("Tuning needs a setting of one of the four stages, and values to try.")
        return self

    def kind(self, section: str) -> Setting:
        """The choice among a section's parts, in the form of a parameter."""
        spec, parts = getattr(self, section), SECTIONS[section]
        choices = {part.kind: part.label for part in parts}
        declared = Param(TITLES[section], spec.part.summary(), choices=choices)
        return Setting(section, declared, str, spec.kind)

    def settings(self, section: str) -> Iterator[Setting]:
        spec: Spec = getattr(self, section)
        part, values = spec.part, spec.values
        idle = part.idle(values, values)
        for name, default in part.defaults().items():
            kind, optional = (int, True) if default is None else (type(default), False)
            declared, applies = part.params[name], name not in idle
            yield Setting(f"{section}.{name}", declared, kind, values[name], applies, optional)

    def setting(self, path: str) -> Setting:
        section = path.partition(".")[0]
        return next(s for s in (self.kind(section), *self.settings(section)) if s.path == path)

    def flat(self) -> dict[str, Any]:
        """Every choice that has an effect, by path. `changed` takes the same form."""
        flat: dict[str, Any] = {}
        for section in (name for name in SECTIONS if name in type(self).model_fields):
            if len(SECTIONS[section]) > 1:
                flat[section] = getattr(self, section).kind
            settings = self.settings(section)
            flat |= {s.path: s.value for s in settings if s.applies and s.value is not None}
        if self.tuning.path:
            flat |= {"tuning.path": self.tuning.path, "tuning.values": as_text(self.tuning.values)}
        return flat

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A validated copy. "classifier" chooses that stage's kind; "classifier.k" sets a value.

        A setting switches on what it depends on, and two that contradict each other are refused.
        """
        fields = dict(self)
        inner: dict[str, dict[str, Any]] = {}
        for path, value in changes.items():
            section, _, name = path.partition(".")
            old = fields.get(section)
            if old is None or name == "kind" or (name and not isinstance(old, Frozen)):
                raise InputError(f"There is no setting called “{path[:40]}”.")
            if name:
                inner.setdefault(section, {})[name] = value
            else:
                fields[section] = _switched(old, value) if isinstance(old, Spec) else value
        for section, values in inner.items():
            old = fields[section]
            is_spec = isinstance(old, Spec)
            fields[section] = (
                old.changed(values) if is_spec else dict(getattr(self, section)) | values
            )
        if "tuning" not in inner and self._ends_tuning(changes):
            fields["tuning"] = Tuning()
        return self._read(fields)

    def _ends_tuning(self, changes: Mapping[str, Any]) -> bool:
        """Whether the changes set by hand what was tuned, its stage's kind, or a rival setting."""
        section, _, name = self.tuning.path.partition(".")
        if self.tuning.path in changes or section in changes:
            return True
        prefix = f"{section}."
        own = {
            path.removeprefix(prefix): v for path, v in changes.items() if path.startswith(prefix)
        }
        return bool(own) and not (name and getattr(self, section).changed(own).applies(name))

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **_: Any) -> Self:
        data = json_data.encode(errors="replace") if isinstance(json_data, str) else json_data
        try:
            # Unlike pydantic's parser, this one reads the byte-order marks that Windows writes.
            fields = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not valid JSON: {error}.") from error
        if not isinstance(fields, dict) or not fields.keys() & cls.model_fields.keys():
            raise InputError(
                "This is not an experiment. Choose an experiment.json that Face Lab saved."
            )
        return cls._read(fields)

    @classmethod
    def _read(cls, fields: dict[str, Any]) -> Self:
        if fields.get("version", 1) != 1:
            raise InputError(
                "This experiment has a version that this Face Lab cannot read. Update it."
            )
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise in_words(error) from error

    def __repr__(self) -> str:
        settings = ", ".join(f"{path}={value}" for path, value in self._unusual().items())
        return f"{type(self).__name__}({settings})"

    __str__ = __repr__

    def _unusual(self) -> dict[str, Any]:
        """Each kind, and the settings that are not at their defaults."""
        usual = {"data.id": self.flat().get("data.id"), "seed": 0}
        for section in SECTIONS.keys() & type(self).model_fields.keys():
            defaults = getattr(self, section).part.defaults()
            usual |= {f"{section}.{name}": value for name, value in defaults.items()}
        return {path: value for path, value in self.flat().items() if value != usual.get(path)}


class DataSet(Frozen):
    """Which faces an experiment was set up on: "orl", or a set's digest, and its name."""

    id: str = Field("orl", max_length=64)
    name: str = Field("ORL", max_length=300)


class Experiment(Recipe):
    """A method, and everything about how it is tested. The default is eigenfaces on ORL."""

    version: Literal[1] = 1
    data: DataSet = DataSet()
    people: Annotated[AnySpec, _of("people")] = People.spec()
    split: Annotated[AnySpec, _of("split")] = FirstN.spec()
    corruption: Annotated[AnySpec, _of("corruption")] = Clean.spec()
    rejection: Annotated[AnySpec, _of("rejection")] = Rejection.spec()
    seed: int = Field(0, ge=SEED.low, le=SEED.high)

    def using(self, recipe: Recipe) -> Self:
        """The same test of another method."""
        if not isinstance(recipe, Recipe):
            raise InputError('The method must be a recipe, such as PRESETS["lbph"].')
        return self.model_copy(update=dict(recipe.recipe))

    def flat(self) -> dict[str, Any]:
        data = {"data.id": self.data.id, "data.name": self.data.name}
        return data | super().flat() | {"seed": self.seed}

    @property
    def is_random(self) -> bool:
        """Whether the seed has any effect."""
        parts = (getattr(self, section).build() for section in SECTIONS)
        return bool(self.tuning.path) or any(part.is_random for part in parts)


def _switched(old: Spec, kind: object) -> Spec:
    """Another kind of part, keeping the values of the parameters that both declare alike."""
    new = find_part(old.section, kind)

    def declaration(part: type[Part], name: str) -> tuple:
        return part.params.get(name), part.defaults().get(name)

    kept = [name for name in old.values if declaration(new, name) == declaration(old.part, name)]
    return new.stored(new.defaults() | {name: old.values[name] for name in kept})
