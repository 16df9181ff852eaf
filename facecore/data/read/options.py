"""What the caller of `load_faces` has asked for, and what was chosen where they did not say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from facecore.data.faceset import Choice
from facecore.errors import Example, Question

Shape = tuple[int, int]
Progress = Callable[[int, int], object]
ANSWERS = (
    "images_per_person",
    "variable",
    "label_variable",
    "split_variable",
    "shape",
    "crop",
    "name_encoding",
    "list_encoding",
)


@dataclass
class Options:
    answers: dict[str, Any]
    max_bytes: int
    max_pixels: int
    progress: Progress
    workers: int
    choices: dict[str, Choice] = field(default_factory=dict)

    def choose(
        self,
        parameter: str,
        options: Sequence[Any],
        clear: Any,
        question: str,
        example: Callable[[Any], Example] | None = None,
        shown: int = 6,
    ) -> Any:
        """The caller's answer; failing that, the `clear` option; failing that, ask."""
        answer = self.answers[parameter]
        chosen = clear if answer is None else answer
        if chosen not in options:
            cause = "" if answer is None else f"{answer} does not fit these files. "
            examples = {option: example(option) for option in options[:shown]} if example else {}
            raise Question(cause + question, parameter, options, examples)
        self.choices[parameter] = Choice(chosen, tuple(options))
        return chosen
