"""Declaring, validating and registering the parts of an experiment.

A `Part` is a scikit-learn style object whose fields are its parameters, each declared once with a
label, help and bounds. Its frozen, validated twin, a `Spec`, is what an `Experiment` holds.
Controls, links and sweep axes all come from these declarations.
"""

import dataclasses
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, dataclass_transform
from urllib.parse import unquote

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model
from sklearn.base import BaseEstimator

from facecore.errors import InputError

P = TypeVar("P", bound="Part")

TITLES = {
    "people": "People",
    "split": "Split",
    "corruption": "Test damage",
    "preprocessing": "Preprocessing",
    "extractor": "Extractor",
    "projection": "Projection",
    "classifier": "Classifier",
    "rejection": "Rejection",
}
SECTIONS: dict[str, list[type["Part"]]] = {section: [] for section in TITLES}
"""The parts that can fill each section of an experiment, in the order that they were defined."""


@dataclasses.dataclass(frozen=True)
class Param:
    """A parameter's declaration.

    when: (another parameter, its values) under which this one applies.
    cap: what in the data bounds a useful value: "people", "each" (images a person) or "images".
    refits: False for a threshold, which acts only on a finished fit's outputs.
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
    refits: bool = True

    def step_for(self, kind: type) -> float:
        """The declared step; or else 1 for whole numbers, and a hundredth of the range."""
        return self.step or (1 if kind is int else ((self.high or 0) - (self.low or 0)) / 100)

    def choice(self, given: Any) -> Any:
        """The choice that this stands for. A link gives even a number as text."""
        return next((one for one in self.choices or () if as_text(one) == given), given)

    def show(self, value: Any) -> str:
        """A value, for people to read."""
        if self.choices:
            return self.choices[value]
        if value is None or isinstance(value, bool):
            return {None: "all", True: "on", False: "off"}[value]
        if isinstance(value, str | tuple):
            return value if isinstance(value, str) else ", ".join(value)
        return f"{100 * value:g}%" if self.percent else f"{value:g}"


def as_text(value: Any) -> str:
    """A setting's value as it stands in a link."""
    if isinstance(value, tuple):
        return ",".join(text.replace("%", "%25").replace(",", "%2C") for text in value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _texts(values: Any) -> Any:
    if isinstance(values, str):
        values = [unquote(text) for text in values.split(",") if text]
    return tuple(dict.fromkeys(map(as_text, values))) if isinstance(values, Iterable) else values


Texts = Annotated[tuple[str, ...], BeforeValidator(_texts)]
"""The type of a parameter that holds several values."""


def param(
    default: Any,
    label: str,
    help: str,
    low: float | None = None,
    high: float | None = None,
    step: float | None = None,
    **more: Any,
) -> Any:
    """Declare a field of a `Part`: a number with bounds, a switch, or text with `choices`."""
    if type(default) in (int, float) and None in (low, high) and "choices" not in more:
        raise InputError(f"The parameter “{label}” needs a lowest and a highest value.")
    declared = Param(label, help, low, high, step, **more)
    return dataclasses.field(default=default, metadata={"param": declared})


def like(part: type["Part"], name: str, default: Any = None, **changes: Any) -> Any:
    """Declare a field as another part does, with another default or other changes."""
    declared = dataclasses.replace(part.params[name], **changes)
    default = getattr(part, name) if default is None else default
    return dataclasses.field(default=default, metadata={"param": declared})


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True
    )


class Spec(Frozen):
    """A part's kind and parameter values: hashable, and JSON on demand.

    It also keeps the values that do not apply, so that they come back with their controls.
    """

    section: ClassVar[str]
    kind: str

    @property
    def part(self) -> type["Part"]:
        return find_part(self.section, self.kind)

    @property
    def values(self) -> dict[str, Any]:
        defaults = self.part.defaults()
        return {name: getattr(self, name, default) for name, default in defaults.items()}

    def applies(self, name: str) -> bool:
        """Whether a parameter has any effect, given the others."""
        return not self.part.idle([name], self.values)

    def changed(self, changes: Mapping[str, Any]) -> "Spec":
        """A validated copy in which every one of `changes` has an effect."""
        part, values = self.part, self.values
        if unknown := sorted(changes.keys() - values.keys()):
            name = unknown[0]
            raise InputError(
                f"There is no setting called “{self.section}.{name[:40]}” while the {self.section} "
                f"is “{self.kind}”. That has: {', '.join(values) or 'none'}."
            )
        spec = part._validated(values | part.switches(changes, values) | dict(changes))
        part.refuse_idle(changes, spec.values)
        return spec

    def build(self, seed: int = 0) -> Any:
        """A new, unfitted part. The seed reaches those that have a `random_state`."""
        part, values = self.part, self.values
        idle = part.idle(values, values)
        seeded = {"random_state": seed} if hasattr(part, "random_state") else {}
        return part(**{name: values[name] for name in values if name not in idle}, **seeded)

    def __reduce__(self) -> tuple:
        return read_spec, (self.section, self.model_dump())


@dataclass_transform(eq_default=False, kw_only_default=True)
class Part(BaseEstimator):
    """Anything that users choose and tune. The docstring's first paragraph is shown to them.

    Defining a subclass with a `kind` registers it in its base class's `section`.
    """

    section: ClassVar[str]
    kind: ClassVar[str]
    label: ClassVar[str]
    file: ClassVar[str]
    params: ClassVar[dict[str, Param]]
    does_nothing: ClassVar[bool] = False  # whether it stands for leaving its step out

    def __init_subclass__(cls, kind: str = "", label: str = "") -> None:
        super().__init_subclass__()
        if "__init__" in vars(cls):
            raise InputError(
                f"{cls.__name__} in {file_of(cls)} has its own `__init__`. Declare each parameter "
                "as a field, with `facecore.param`."
            )
        dataclasses.dataclass(cls, eq=False, repr=False, kw_only=True)
        cls.__init__ = _switching_on(cls.__init__)  # type: ignore[method-assign]
        fields = vars(cls)["__dataclass_fields__"].values()
        cls.params = {field.name: field.metadata["param"] for field in fields if field.metadata}
        cls.kind, cls.label = kind, label or kind.capitalize()
        cls.file = file_of(cls)
        if kind:
            register(cls)

    @classmethod
    def spec(cls, /, **values: Any) -> Spec:
        """These values, validated. Each switches on what it depends on, or is refused."""
        return cls._validated({}).changed(values)

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> Spec:
        """The same for what was saved, which may hold values that have no effect."""
        return cls._validated(cls.switches(values, cls.defaults()) | dict(values))

    @classmethod
    def _validated(cls, values: Mapping[str, Any], strict: bool = False) -> Spec:
        try:
            return _spec_class(cls).model_validate(values, strict=strict)  # type: ignore[arg-type]
        except ValidationError as error:
            raise in_words(error, cls.section) from error

    @classmethod
    @cache
    def defaults(cls) -> dict[str, Any]:
        spec = cls._validated({})
        return {name: getattr(spec, name) for name in cls.params}

    @classmethod
    def summary(cls) -> str:
        return " ".join((vars(cls).get("__doc__") or "").strip().split("\n\n")[0].split())

    @classmethod
    def conditions(cls, name: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
        """Each parameter that decides whether `name` applies, with the values at which it does."""
        while name in cls.params and (when := cls.params[name].when):
            yield when
            name = when[0]

    @classmethod
    def idle(cls, names: Iterable[str], values: Mapping[str, Any]) -> list[str]:
        """Those of the parameters that have no effect at these values."""
        return [n for n in names if any(values[s] not in on for s, on in cls.conditions(n))]

    @classmethod
    def switches(cls, given: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, Any]:
        """What else must change from `now`, for the `given` settings to have an effect."""
        allowed: dict[str, list[Any]] = {}
        for name in given:
            for switch, on in cls.conditions(name):
                if switch not in given:
                    allowed[switch] = [value for value in allowed.get(switch, on) if value in on]
                    if not allowed[switch]:
                        raise cls._contradiction(name, switch, on)
        return {switch: on[0] for switch, on in allowed.items() if now[switch] not in on}

    @classmethod
    def refuse_idle(cls, names: Iterable[str], values: Mapping[str, Any]) -> None:
        for name in names:
            for switch, on in cls.conditions(name):
                if values[switch] not in on:
                    raise cls._contradiction(name, switch, on)

    @classmethod
    def _contradiction(cls, name: str, switch: str, on: tuple[Any, ...]) -> InputError:
        wanted = " or ".join(f"“{cls.params[switch].show(value)}”" for value in on)
        return InputError(
            f"These settings contradict each other: “{cls.params[name].label}” has an effect only "
            f"when “{cls.params[switch].label}” is {wanted}."
        )

    @property
    def values(self) -> dict[str, Any]:
        values = ((name, getattr(self, name)) for name in self.params)
        return {name: v.item() if isinstance(v, np.generic) else v for name, v in values}

    def set_params(self, **given: Any) -> Self:
        """As in scikit-learn, but each setting switches on what it depends on."""
        changes = self.switches(given, self.values) | given
        values = self.values | changes
        idle = {name: self.defaults()[name] for name in self.idle(self.params, values)}
        if not given.keys() >= self.params.keys():  # The whole of `get_params` has idle ones.
            self.refuse_idle(given, values)
        return super().set_params(**idle | changes)

    def check(self) -> None:
        """Raise `InputError` for a value that is out of bounds, or that would be ignored."""
        values, defaults = self.values, self.defaults()
        self._validated(values, strict=True)
        self.refuse_idle([name for name in values if values[name] != defaults[name]], values)

    def member(self, part: type[P]) -> P:
        """A part that this one is built from, with this one's values for its parameters."""
        return part(**{name: getattr(self, name) for name in part._get_param_names()})

    @property
    def is_random(self) -> bool:
        """Whether the experiment's seed changes what this part does."""
        return hasattr(self, "random_state")

    @property
    def key(self) -> tuple:
        """All that decides what this part computes when it is fitted."""
        values = tuple(v for name, v in self.values.items() if self.params[name].refits)
        return type(self), values, self.random_state if self.is_random else None


def file_of(cls: type) -> str:
    """The name of the file that defines a class."""
    return Path(getattr(sys.modules.get(cls.__module__), "__file__", "your notebook")).name


def _switching_on(init: Callable[..., None]) -> Callable[..., None]:
    @wraps(init)
    def __init__(self: Part, **given: Any) -> None:
        init(self, **self.switches(given, self.defaults()) | given)

    return __init__


@cache
def _spec_class(part: type[Part]) -> type[Spec]:
    fields: dict[str, Any] = {"kind": (Literal[part.kind], part.kind)}
    for name, declared in part.params.items():
        field = vars(part)["__dataclass_fields__"][name]
        kind = field.type
        if declared.choices:
            kind = Annotated[Literal[tuple(declared.choices)], BeforeValidator(declared.choice)]
        fields[name] = kind, Field(field.default, ge=declared.low, le=declared.high)
    spec = create_model(part.__name__, __base__=Spec, **fields)
    spec.section = part.section
    return spec


def register(part: type[Part]) -> None:
    """Add a part to its section. A class that is defined again, as in a notebook, is replaced."""
    part.defaults()  # A default that is out of its own bounds is refused here.
    if hasattr(part, "random_state") and "random_state" not in part._get_param_names():
        raise InputError(f"{part.__name__} in {part.file} must declare `random_state: int = 0`.")
    parts = SECTIONS[part.section]
    old = next((other for other in parts if other.kind == part.kind), None)
    if old is None:
        parts.append(part)
    elif (old.__module__, old.__qualname__) == (part.__module__, part.__qualname__):
        parts[parts.index(old)] = part
    else:
        raise InputError(
            f"{part.__name__} in {part.file} takes the kind “{part.kind}”, which {old.__name__} in "
            f"{old.file} has already. Give it another."
        )


def find_part(section: str, kind: object) -> type[Part]:
    for part in SECTIONS[section]:
        if part.kind == kind:
            return part
    kinds = ", ".join(part.kind for part in SECTIONS[section])
    raise InputError(
        f"There is no {section} called “{str(kind)[:40]}”, only {kinds}. If it is a plugin's, load "
        "that with facelab --plugin FILE, or import it in your script."
    )


def read_spec(section: str, stored: object) -> Spec:
    """A spec from its JSON form, which may hold values that do not apply."""
    if isinstance(stored, Spec) and stored.section == section:
        return stored
    if not isinstance(stored, dict) or "kind" not in stored:
        raise InputError(f"The {section} must say what kind it is.")
    return find_part(section, stored["kind"]).stored(stored)


def in_words(error: ValidationError, section: str = "") -> InputError:
    """The first of pydantic's faults, fit to show."""
    fault = error.errors()[0]
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return cause
    name = ".".join(str(step)[:40] for step in (section, *fault["loc"][:2]) if step != "")
    if fault["type"] == "extra_forbidden":
        return InputError(f"There is no setting called “{name}”.")
    return InputError(f"The setting “{name}” {fault['msg'].removeprefix('Input ')}.")
