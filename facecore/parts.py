"""How the parts of an experiment declare their parameters.

A `Part` is a scikit-learn style object whose fields are its parameters, each declared once with a
label, help and bounds. Its frozen, validated twin, a `Spec`, is what an `Experiment` holds.
Controls, links and sweep axes all come from these declarations.
"""

import dataclasses
import inspect
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from math import prod
from operator import or_
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, dataclass_transform

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, create_model
from sklearn.base import BaseEstimator


@dataclasses.dataclass(frozen=True)
class Param:
    """A parameter's declaration.

    when: (another parameter, its values) under which this one applies.
    cap: what in the data bounds a useful value: "people", "each" (images a person) or "images".
    live: whether it acts only on a finished fit's outputs, so that changing it refits nothing.
    """

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    step: float | None = None
    choices: Mapping[str, str] | None = None
    when: tuple[str, tuple[Any, ...]] | None = None
    cap: Literal["people", "each", "images"] | None = None
    percent: bool = False
    log: bool = False
    live: bool = False

    def show(self, value: Any) -> str:
        """A value, for people to read."""
        if self.choices:
            return self.choices[value]
        if value is None or isinstance(value, bool):
            return {None: "all", True: "on", False: "off"}[value]
        return f"{100 * value:g}%" if self.percent else f"{value:g}"


def param(default: Any, label: str, help: str, *bounds: float, **more: Any) -> Any:
    """Declare a field of a `Part`. `bounds` are the lowest value, the highest and the step."""
    declared = Param(label, help, *bounds, **more)  # type: ignore[arg-type]
    return dataclasses.field(default=default, metadata={"param": declared})


def like(part: type["Part"], name: str, default: Any = None, **changes: Any) -> Any:
    """Declare a field as another part does, with another default or other changes."""
    declared = dataclasses.replace(part.params[name], **changes)
    default = getattr(part, name) if default is None else default
    return dataclasses.field(default=default, metadata={"param": declared})


class Job(NamedTuple):
    """The size of one split's work, as a stage meets it."""

    train: int
    test: int
    people: int
    shape: tuple[int, ...]

    @property
    def faces(self) -> int:
        return self.train + self.test

    @property
    def features(self) -> int:
        return prod(self.shape)


class Cost(NamedTuple):
    """A stage's rough needs: multiply-adds, 4-byte numbers held at once, and its output's shape."""

    operations: float
    numbers: float
    shape: tuple[int, ...] = ()


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Spec(Frozen):
    """A part's kind and parameter values: hashable, and JSON on demand."""

    part: ClassVar[type["Part"]]
    kind: str

    @property
    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.part.params}

    def applies(self, name: str) -> bool:
        """Whether a parameter has any effect, given the others."""
        when = self.part.params[name].when
        return when is None or (getattr(self, when[0]) in when[1] and self.applies(when[0]))

    def build(self, seed: int = 0) -> Any:
        """A new, unfitted part. The seed reaches those that have a `random_state`."""
        seeded = {"random_state": seed} if hasattr(self.part, "random_state") else {}
        return self.part(**self.values, **seeded)


@dataclass_transform(eq_default=False)
class Part(BaseEstimator):
    """Anything that users choose and tune. The docstring's first paragraph is shown to them."""

    kind: ClassVar[str]
    label: ClassVar[str]
    params: ClassVar[dict[str, Param]]
    spec: ClassVar[Any]  # a subclass of Spec, with these parameters as its fields

    def __init_subclass__(cls, kind: str = "", label: str = "") -> None:
        super().__init_subclass__()
        dataclasses.dataclass(cls, eq=False, repr=False)
        declared = [f for f in vars(cls)["__dataclass_fields__"].values() if f.metadata]
        cls.kind, cls.label = kind, label
        cls.params = {field.name: field.metadata["param"] for field in declared}
        fields: dict[str, Any] = {field.name: _validated(field) for field in declared}
        fields["kind"] = (Literal[kind], kind)
        cls.spec = create_model(cls.__name__, __base__=Spec, __module__=cls.__module__, **fields)
        cls.spec.part, cls.spec.__qualname__ = cls, f"{cls.__name__}.spec"

    @classmethod
    @cache
    def summary(cls) -> str:
        return " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())

    @property
    def is_random(self) -> bool:
        """Whether the experiment's seed changes what this part does."""
        return hasattr(self, "random_state")


def _validated(field: dataclasses.Field) -> tuple[Any, Any]:
    declared = field.metadata["param"]
    if declared.choices:
        return Literal[tuple(declared.choices)], field.default
    return field.type, Field(field.default, ge=declared.low, le=declared.high)


def one_of(parts: Sequence[type[Part]]) -> GetPydanticSchema:
    """Annotate a `Spec` field as the tagged union of these parts' specs."""
    specs: Any = reduce(or_, [part.spec for part in parts])
    union: Any = Annotated[specs, Field(discriminator="kind")]
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(union))
