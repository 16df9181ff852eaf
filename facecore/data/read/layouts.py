"""Who each file shows, and whether it is for testing, from the files' names alone."""

import re
from collections import Counter
from collections.abc import Collection

from facecore.data.read.files import NUMBER, natural, shared_depth
from facecore.errors import InputError, Question

IMAGE_SUFFIX = re.compile(r"\.(jpe?g|jfif|png|p[bgpn]m|bmp|gif|tiff?|webp|avif|hei[cf])$", re.I)
SIDE = re.compile(r"(?:.*[ _-])?(train|test|val)(?:ing|id|idation)?(?:[ _-]?(?:set|data|images))?")
NOT_A_NAME = re.compile(r"(session|day|batch|part)[ _-]?\d+|photos|images|pictures|faces|cropped")
CAMERA = re.compile(r"(img|dsc|pxl|win_|photo|screenshot|whatsapp)[ _\dfn-]|\d{4}-\d\d-\d\d", re.I)
COUNTER = re.compile(r"( - copy| copy)?[ ._#-]{0,3}(\(\d+\)|\d+|20\d\d-?\d\d-?\d\d\D.*)?$", re.I)
LAST_WORD = re.compile(r"[ ._-](?=[^ ._\d-]+$)")
NUMBER_THEN_WORD = re.compile(r"\d+[ ._-][^ ._\d-]+")
SHOT = re.compile(
    r"happy|sad|smil\w*|neutral|normal|angry|surprised?|sleepy|wink|(no|sun)?glasses|hat|mask|dark"
    r"|(left|right|center)?light|left|right|up|down|front(al)?|side|profile|(in|out)door|[a-z]",
    re.I,
)
WORDS = {"the whole name": None, "the first word": 0, "the last word": -1}
Parts = tuple[str, ...]


def held_out(files: list[str]) -> list[bool]:
    """Which files are in a test folder, or failing that a validation one, beside a train folder."""
    folders = _folders(files)
    sides = {folder: side for folder, (side, _) in _split_paths(set(folders)).items()}
    test = "test" if "test" in sides.values() else "val"
    has_train = "train" in sides.values()
    return [has_train and sides[folder] == test for folder in folders]


def people(
    files: list[str], images_per_person: int | None, word: str | None = None
) -> dict[str, str]:
    """Each file's person. A stray that does not follow the others' pattern is left out.

    `word` is one of `WORDS`, for file names that can be read in several ways.
    """
    if images_per_person is None and (named := _by_folder(files) or _by_name(files, word)):
        return named
    return _by_number(files, images_per_person)


def runs(places: list[int], each: int | None) -> list[str]:
    """People "1", "2"... for images numbered `places`, in runs of `each`. Some may be missing."""
    count, span = len(places), places[-1] - places[0] + 1
    if count == 1 and each is None:
        raise InputError("This is one image. A set needs several images of two or more people.")
    if each is not None and each > 0:
        if count % each == 0:
            return [str(i // each + 1) for i in range(count)]
        if span % each == 0 and span < 1.25 * count:
            return [str((place - places[0]) // each + 1) for place in places]
    total = span if span < 1.25 * count else count
    options = [n for n in range(1, total + 1) if total % n == 0 or count % n == 0]
    cause = "do not say who they show" if each is None else f"do not divide into runs of {each}"
    message = f"The {count:,} images {cause}. Taken in order, how many images has each person?"
    raise Question(message, "images_per_person", sorted(options, key=lambda n: n / 10 + 10 / n))


def one_spelling(people: dict[str, str]) -> dict[str, str]:
    """Names that differ only in case or a final stop are one person's; the commonest is kept."""
    usual: dict[str, str] = {}
    spelling = {
        name: usual.setdefault(name.casefold().rstrip("."), name)
        for name, _ in Counter(people.values()).most_common()
    }
    return {file: spelling[name] for file, name in people.items()}


def _by_folder(files: list[str]) -> dict[str, str]:
    folders = _folders(files)
    paths = {folder: path for folder, (_, path) in _split_paths(set(folders)).items()}
    while len({path[0] for path in paths.values() if path}) == 1:
        paths = {folder: path[1:] for folder, path in paths.items()}
    homes = set(paths.values()) - {()}
    # Whatever lies in a folder that has images of its own belongs to that folder's person.
    home = {path: min(p for p in _ancestors(path) if p in homes) for path in homes}
    _check_distinct(set(home.values()))
    named = {file: home[paths[at]][-1] for file, at in zip(files, folders) if paths[at]}
    return named if 2 * len(named) > len(files) else {}


def _folders(files: list[str]) -> list[str]:
    return [file.rpartition("/")[0] for file in files]


def _split_paths(folders: set[str]) -> dict[str, tuple[str, Parts]]:
    """Each folder's side ("train", "test", "val" or ""), and the parts that may name a person."""
    root = shared_depth(folder.split("/") for folder in folders)
    paths = {folder: [p for p in folder.split("/")[root:] if p] for folder in folders}
    has_train = any(_side(part) == "train" for path in paths.values() for part in path)
    split = {}
    for folder, path in paths.items():
        mark = next(filter(_side, path), "") if has_train else ""
        names = (part for part in path if part != mark and not NOT_A_NAME.fullmatch(part.lower()))
        split[folder] = _side(mark), tuple(names)
    return split


def _side(part: str) -> str:
    match = SIDE.fullmatch(part.lower())
    return match[1] if match else ""


def _ancestors(path: Parts) -> list[Parts]:
    return [path[: depth + 1] for depth in range(len(path))]


def _check_distinct(homes: set[Parts]) -> None:
    seen: dict[str, Parts] = {}
    for home in sorted(homes):
        if (other := seen.setdefault(home[-1], home)) != home:
            raise InputError(
                f"It is not clear whether {'/'.join(other)} and {'/'.join(home)} show one person "
                "or two. Give each person one folder, or add a CSV list of path and person."
            )


def _by_name(files: list[str], word: str | None) -> dict[str, str]:
    stems = _stems(files)
    if 2 * sum(bool(CAMERA.match(stem)) for stem in stems.values()) > len(stems):
        return {}
    names = [COUNTER.sub("", stem, count=1) for stem in stems.values()]
    if (series := _series(stems)) and not all(NUMBER_THEN_WORD.fullmatch(name) for name in names):
        return _by_field(series)
    names = _person_words(names, word)
    if len(set(names)) == len(names) < 2 * sum(bool(NUMBER.search(name)) for name in names):
        return {}  # Serial numbers or hashes, not people.
    return one_spelling({file: name for file, name in zip(files, names) if name})


def _stems(files: list[str]) -> dict[str, str]:
    return {file: IMAGE_SUFFIX.sub("", file.rpartition("/")[2]) for file in files}


def _series(stems: dict[str, str]) -> dict[str, list[str]]:
    """If nearly all names are the same text and then a number: those, split at their numbers."""
    fields = {file: NUMBER.split(stem) for file, stem in stems.items()}
    start = Counter(parts[0].casefold() for parts in fields.values()).most_common(1)[0][0]
    series = {f: parts for f, parts in fields.items() if parts[0].casefold() == start and parts[1:]}
    strays_are_plain = all(len(fields[file]) == 1 for file in fields.keys() - series.keys())
    return series if len(series) > (0.75 if strays_are_plain else 0.95) * len(stems) else {}


def _by_field(series: dict[str, list[str]]) -> dict[str, str]:
    """The person is the first number that groups the files: s3_7, subject01.happy, ORL_10_1."""
    start = 0
    for end in range(2, min(map(len, series.values())), 2):
        names = ["".join(parts[start:end]).strip(" ._-(") for parts in series.values()]
        if len(set(names)) > 1:
            if len(set(names)) <= 0.75 * len(names):
                return dict(zip(series, names))
            start = end
    return {}


def _person_words(names: list[str], word: str | None) -> list[str]:
    """Drop a last word that describes the shot, as in ada_happy. Ask if it could be a name."""
    split = {name: LAST_WORD.split(name) for name in names}
    heads = {parts[0] for parts in split.values()}
    if word not in WORDS:
        shots = sum(bool(SHOT.fullmatch(parts[-1])) for parts in split.values() if parts[1:])
        if len(heads) < len(split) < 2 * shots:
            word = "the first word"
        elif _groups(heads, split) or all(map(NUMBER_THEN_WORD.fullmatch, names)):
            example = max(split, key=lambda name: len(split[name]))
            raise Question(
                f"In a file name such as {example}, what is the person?",
                "label_variable",
                list(WORDS),
            )
    which = WORDS.get(word or "")
    return names if which is None else [split[name][which] for name in names]


def _groups(kinds: Collection, members: Collection) -> bool:
    return 1 < len(kinds) <= len(members) / 2


def _by_number(files: list[str], each: int | None) -> dict[str, str]:
    series = _series(_stems(files))
    numbers = {file: int(parts[-2][-18:]) for file, parts in series.items()}
    if numbers and len(set(numbers.values())) == len(numbers) and len(series[min(series)]) == 3:
        order = sorted(numbers, key=numbers.__getitem__)
        return dict(zip(order, runs([numbers[file] for file in order], each)))
    if any(held_out(files)):
        raise InputError("Inside the train and test folders, give each person a folder.")
    return dict(zip(sorted(files, key=natural), runs(list(range(len(files))), each)))
