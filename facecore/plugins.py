"""A user's own methods, from a file that whoever starts the program names."""

import hashlib
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from facecore.errors import InputError, MethodError
from facecore.experiment import STAGES, Recipe
from facecore.parts import SECTIONS, Part
from facecore.presets import PRESETS, add_preset, describe


class Plugin(NamedTuple):
    path: Path
    source: bytes

    @property
    def module(self) -> str:
        return f"facelab_plugin_{hashlib.sha256(os.fsencode(self.path)).hexdigest()[:12]}"

    @property
    def parts(self) -> list[type[Part]]:
        return [part for part in _all_parts() if part.__module__ == self.module]

    @property
    def has_verifier(self) -> bool:
        names = vars(sys.modules[self.module]).values()
        return any(getattr(value, "section", None) == "verifier" for value in names)


LOADED: dict[Path, Plugin] = {}


def load_plugin(path: str | os.PathLike) -> list[type[Part]]:
    """Run a Python file, as an import would, and return the methods that it defines.

    A method that is in none of the file's presets gets one, so that it is on offer by name.
    """
    path = Path(path).expanduser().resolve()
    try:
        plugin = Plugin(path, path.read_bytes())
    except OSError as error:
        raise MethodError(f"The plugin {path.name} cannot be read: {error.strerror}.") from error
    if LOADED.get(path, plugin) != plugin:  # It was edited, and its presets hold the old defaults.
        for part in plugin.parts:
            PRESETS.pop(_preset_name(part), None)
    before = _all_parts(), dict(PRESETS)
    execute(plugin)
    if before == (_all_parts(), PRESETS) and not plugin.parts and not plugin.has_verifier:
        raise MethodError(
            f"The plugin {path.name} defines no method. It needs a subclass of facecore.Extractor, "
            'Projection or Classifier with a kind, as in `class Mine(Extractor, kind="mine")`.'
        )
    for part in plugin.parts:
        if part.section in STAGES and not any(part in uses(p) for p in PRESETS.values()):
            recipe = Recipe().changed({part.section: part.kind})
            add_preset(_preset_name(part), describe(recipe), part.summary(), recipe.flat())
    return plugin.parts


def execute(plugin: Plugin) -> None:
    """Run a plugin's code, unless this process has done so already."""
    if LOADED.get(plugin.path) == plugin:
        return
    module = sys.modules[plugin.module] = ModuleType(plugin.module)
    module.__file__ = str(plugin.path)
    if str(plugin.path.parent) not in sys.path:
        sys.path.append(str(plugin.path.parent))  # for the modules beside it
    try:
        exec(compile(plugin.source, plugin.path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise MethodError(f"The plugin {plugin.path.name} {_failure(plugin, error)}") from error
    LOADED[plugin.path] = plugin


def uses(recipe: Recipe) -> list[type[Part]]:
    """The parts in a recipe or an experiment, with those that its tuning may choose."""
    sections = SECTIONS.keys() & type(recipe).model_fields.keys()
    recipes = [recipe, *recipe.candidates.values()]
    return list({getattr(one, section).part for one in recipes for section in sections})


def _preset_name(part: type[Part]) -> str:
    """Its kind, unless another method's preset has that name."""
    is_taken = part.kind in PRESETS and part not in uses(PRESETS[part.kind])
    return f"{part.kind}-{part.section}" if is_taken else part.kind


def _all_parts() -> list[type[Part]]:
    return [part for parts in SECTIONS.values() for part in parts]


def _failure(plugin: Plugin, error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(plugin.path)]
    place = f" at line {lines[-1]}" if lines else ""
    cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"failed to load{place}. {cause}"
