"""An experiment as the query of a link, and back."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from facecore import PRESETS, Experiment, InputError, Recipe
from facecore.parts import as_text

Query = Mapping[str, str]


def to_query(experiment: Experiment) -> dict[str, str]:
    """Every setting that has an effect, defaults too, so that a link never changes its meaning."""
    return {"v": str(experiment.version)} | {k: as_text(v) for k, v in experiment.flat().items()}


def from_query(query: Query) -> Experiment:
    """`preset` stands for that preset on a random 5/5 split of ORL; other keys change that."""
    changes, experiment = dict(query), Experiment()
    if changes.pop("v", "1") != "1":
        raise InputError("It was made by another version of Face Lab.")
    if "v" in query and "seed" not in query:
        raise InputError("Its end is missing.")
    if (preset := changes.pop("preset", None)) is not None:
        if preset not in PRESETS:
            raise InputError(f"The preset must be one of: {', '.join(PRESETS)}.")
        experiment = experiment.using(PRESETS[preset]).changed({"split": "random"})
    return experiment.changed(changes)


def pack(recipe: Recipe) -> str:
    """A method as one value of a query."""
    return urlencode({k: as_text(v) for k, v in recipe.recipe.flat().items()})


def unpack(text: str) -> Recipe:
    return Recipe().changed(dict(parse_qsl(text)))
