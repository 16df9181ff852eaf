"""The one description of an experiment: its cache key, its link and its export."""

import json
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, ValidationError

from facecore.classifiers import CLASSIFIERS
from facecore.errors import InputError
from facecore.extractors import EXTRACTORS
from facecore.parts import Frozen, Param, Part, Spec, one_of, param
from facecore.preprocessing import CORRUPTIONS, Preprocessing
from facecore.projections import PROJECTIONS
from facecore.recogniser import Recogniser
from facecore.splits import SPLITS, People


class Rejection(Part, kind="rejection", label="Rejection"):
    """Gives no name to a face that is not alike enough to the person predicted."""

    enabled: bool = param(
        False, "Reject unsure faces", "Gives no name where the likeness is too low.", live=True
    )
    rate: float = param(
        0.01,
        "False-accept rate",
        "The share of impostors allowed past the threshold. Moving it refits nothing.",
        *(0.001, 0.5),
        when=("enabled", (True,)),
        percent=True,
        log=True,
        live=True,
    )


SECTIONS: dict[str, tuple[type[Part], ...]] = {
    "people": (People,),
    "split": SPLITS,
    "corruption": CORRUPTIONS,
    "preprocessing": (Preprocessing,),
    "extractor": EXTRACTORS,
    "projection": PROJECTIONS,
    "classifier": CLASSIFIERS,
    "rejection": (Rejection,),
}
TITLES = {section: section.capitalize() for section in SECTIONS} | {"corruption": "Test damage"}
STAGES = ("preprocessing", "extractor", "projection", "classifier")
SEED = Param("Seed", "Fixes everything random: the same seed gives the same result.", 0, 2**32 - 1)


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


class Recipe(Frozen):
    """A method: the four stages, without data or a split."""

    preprocessing: Annotated[Spec, one_of([Preprocessing])] = Preprocessing.spec()
    extractor: Annotated[Spec, one_of(EXTRACTORS)] = EXTRACTORS[0].spec()
    projection: Annotated[Spec, one_of(PROJECTIONS)] = PROJECTIONS[1].spec()
    classifier: Annotated[Spec, one_of(CLASSIFIERS)] = CLASSIFIERS[0].spec()

    def build(self, seed: int | None = None) -> Recogniser:
        """An unfitted scikit-learn estimator over (n, h, w) images."""
        seed = getattr(self, "seed", 0) if seed is None else seed
        return Recogniser(*(getattr(self, stage).build(seed) for stage in STAGES))

    @property
    def recipe(self) -> "Recipe":
        return Recipe(**{stage: getattr(self, stage) for stage in STAGES})

    def kind(self, section: str) -> Setting:
        """The choice among a section's parts, in the form of a parameter."""
        spec, parts = getattr(self, section), SECTIONS[section]
        choices = {part.kind: part.label for part in parts}
        return Setting(
            section,
            Param(TITLES[section], spec.part.summary(), choices=choices),
            str,
            spec.kind,
            True,
        )

    def settings(self, section: str) -> Iterator[Setting]:
        spec: Spec = getattr(self, section)
        for name, declared in spec.part.params.items():
            value, default = getattr(spec, name), getattr(spec.part, name)
            kind, optional = (int, True) if default is None else (type(default), False)
            yield Setting(f"{section}.{name}", declared, kind, value, spec.applies(name), optional)

    def flat(self) -> dict[str, Any]:
        """Every choice that has an effect, by path. `changed` takes the same form."""
        flat: dict[str, Any] = {}
        for section in (name for name in SECTIONS if name in type(self).model_fields):
            if len(SECTIONS[section]) > 1:
                flat[section] = getattr(self, section).kind
            settings = self.settings(section)
            flat |= {s.path: s.value for s in settings if s.applies and s.value is not None}
        return flat

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A validated copy. "classifier" chooses that stage's kind; "classifier.k" sets a value."""
        fields = self.model_dump()
        for path, value in sorted(changes.items(), key=lambda change: "." in change[0]):
            section, _, name = path.partition(".")
            if section not in fields or (name and not isinstance(fields[section], dict)):
                raise InputError(f"There is no setting called “{path[:40]}”.")
            if name:
                fields[section][name] = value
            elif section in SECTIONS:
                fields[section] = _switched(getattr(self, section), section, value)
            else:
                fields[section] = value
        try:
            return self.model_validate(fields)
        except ValidationError as error:
            raise _plain(error) from error

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        data = json_data.encode(errors="replace") if isinstance(json_data, str) else json_data
        try:
            # Unlike pydantic's parser, this one reads the byte-order marks that Windows writes.
            return cls.model_validate(json.loads(data), **options)
        except ValidationError as error:
            raise _plain(error) from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not valid JSON: {error}.") from error


class DataSet(Frozen):
    """Which faces an experiment was set up on: "orl", or a set's digest, and its name."""

    id: str = Field("orl", max_length=64)
    name: str = Field("ORL", max_length=300)


class Experiment(Recipe):
    """A method, and everything about how it is tested. The default is eigenfaces on ORL."""

    version: Literal[1] = 1
    data: DataSet = DataSet()
    people: Annotated[Spec, one_of([People])] = People.spec()
    split: Annotated[Spec, one_of(SPLITS)] = SPLITS[0].spec()
    corruption: Annotated[Spec, one_of(CORRUPTIONS)] = CORRUPTIONS[0].spec()
    rejection: Annotated[Spec, one_of([Rejection])] = Rejection.spec()
    seed: int = Field(0, ge=SEED.low, le=SEED.high)

    def using(self, recipe: Recipe) -> Self:
        """The same test of another method."""
        return self.model_copy(update={stage: getattr(recipe, stage) for stage in STAGES})

    def flat(self) -> dict[str, Any]:
        data = {"data.id": self.data.id, "data.name": self.data.name}
        return data | super().flat() | {"seed": self.seed}

    @property
    def is_random(self) -> bool:
        """Whether the seed has any effect."""
        return any(getattr(self, section).build().is_random for section in SECTIONS)


def _switched(old: Spec, section: str, kind: str) -> dict[str, Any]:
    """Another kind of part, keeping the values of the parameters that both inherit."""
    new = next((part.params for part in SECTIONS[section] if part.kind == kind), {})
    shared = {name: v for name, v in old.values.items() if new.get(name) is old.part.params[name]}
    return {"kind": kind, **shared}


def _plain(error: ValidationError) -> InputError:
    """The first fault, in words."""
    fault = error.errors()[0]
    place = [str(step)[:40] for step in fault["loc"]]
    if not place:
        return InputError("This is not an experiment: it should be the JSON that Face Lab saves.")
    if place == ["version"]:
        return InputError(
            "This experiment has a version that this Face Lab cannot read. Update it."
        )
    name = place[0] if len(place) == 1 else f"{place[0]}.{place[-1]}"
    if fault["type"] == "extra_forbidden":
        return InputError(f"There is no setting called “{name}”.")
    if fault["type"].startswith("union_tag"):
        kinds = ", ".join(part.kind for part in SECTIONS[place[0]])
        return InputError(f"The {name} must be one of: {kinds}.")
    return InputError(f"The setting “{name}” {fault['msg'].removeprefix('Input ')}.")
