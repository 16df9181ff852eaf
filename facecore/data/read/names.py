"""The columns that paths give: one for each folder level and each field of the file name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations, zip_longest
from string import punctuation

from facecore.data.read.files import IMAGE_SUFFIX, NUMBER, natural, shared_depth
from facecore.data.read.table import USUAL, Column, mostly, one_spelling, side

MARKS = " " + punctuation.replace("'", "")
MARK = re.escape(MARKS)
WORD = re.compile(f"[{MARK}]*[^{MARK}]+")
LETTERS_OR_DIGITS = re.compile(f"[{MARK}]*(?:[0-9]+|[^0-9]+?(?=[0-9]|(?<=[a-z])[A-Z]|$))")
NEGATIVE = re.compile(f"[{MARK}]*-[0-9]+")
CAMERA = re.compile(r"(img|dsc|pxl|win_|photo|screenshot|whatsapp)[ _\dfn-]|\d{4}-\d\d-\d\d", re.I)
COUNTER = re.compile(r"( - copy| copy)?[ ._#-]{0,3}(\(\d+\)|\d+|20\d\d-?\d\d-?\d\d\D.*)?$", re.I)
LAST_WORD = re.compile(r"[ ._-](?=[^ ._\d-]+$)")
NUMBER_THEN_WORD = re.compile(r"\d+[ ._-][^ ._\d-]+")
BATCH = re.compile(r"(session|day|batch|part)[ _-]?\d+|photos|images|pictures|faces|cropped", re.I)
SHOT = re.compile(
    r"happy|sad|smil(e|ing)|neutral|normal|angry|surprised?|sleepy|wink|(no|sun)?glasses|hat|mask"
    r"|dark|(left|right|center)?light|left|right|up|down|front(al)?|side|profile|(in|out)door|"
    + BATCH.pattern,
    re.I,
)
MOST_FIELDS = 8
WHOLE_NAME = "the whole name"
Folders = tuple[str, ...]
"""The folders that lead to a file, from the top."""


def describes_shots(values: Iterable[str]) -> bool:
    """Whether these are mostly words such as "left" or "day2". Such images look alike too."""
    return mostly(map(SHOT.fullmatch, set(values) - {""}))


def path_columns(files: list[str], with_fields: bool) -> list[Column]:
    """Without `with_fields`, the file names are not cut into their parts."""
    paths = [tuple(file.split("/")[:-1]) for file in files]
    root = shared_depth(set(paths))
    paths = [path[root:] for path in paths]
    homes, stems = _home_folders(paths), _stems(files)
    in_folders = mostly(homes)
    columns = _usual_names(stems, 0 if in_folders else USUAL)
    names = [home[-1] if home else "" for home in homes]
    if in_folders and len(set(names)) == len(set(homes)):  # Not ada/indoor with bob/indoor.
        columns = _folder_columns(names, stems) + columns
    marks = {path: next(filter(side, path), "") for path in set(paths)}
    marked = Column("the train and test folders", [marks[path] for path in paths])
    if marked.is_test is not None:
        columns.append(marked)
    fields: dict[str, list[str]] = {}
    for depth in range(min(max(map(len, paths)), MOST_FIELDS)):
        level = ["/" + "".join(path[depth : depth + 1]) for path in paths]
        fields |= _fields(f"folder {depth + 1}", level)
    if with_fields:
        fields |= _fields("file name", ["/" + stem for stem in stems])
    return columns + _spans(fields)


def numbers(files: list[str]) -> dict[int, int]:
    """The rows in order, each with its number: the file's own, if they are s1, s2 and so on."""
    if own := _own_numbers(dict(enumerate(_stems(files)))) or _numbers_by_side(files):
        return dict(sorted(own.items(), key=lambda item: item[1]))
    order = sorted(range(len(files)), key=lambda row: natural(files[row]))
    return {row: place for place, row in enumerate(order)}


def _own_numbers(stems: dict[int, str]) -> dict[int, int]:
    """By row. Empty unless nearly every name has one number, and no two have the same."""
    rows, series = list(stems), _series(list(stems.values()))
    own = {rows[place]: int(parts[-2][-18:]) for place, parts in series.items()}
    has_one_number = bool(series) and len(series[min(series)]) == 3  # text, number, text
    return own if has_one_number and len(set(own.values())) == len(own) else {}


def _numbers_by_side(files: list[str]) -> dict[int, int]:
    """By row, if train and test are each numbered. Otherwise empty."""
    stems: dict[str, dict[int, str]] = defaultdict(dict)
    for row, (file, stem) in enumerate(zip(files, _stems(files))):
        stems[_side_of(file)][row] = stem
    sides = [own for own in map(_own_numbers, stems.values()) if own]
    joined = {row: number for own in sides for row, number in own.items()}
    if len(sides) < 2 or len(joined) <= 0.75 * len(files):
        return {}
    return joined if len(set(joined.values())) == len(joined) else _in_step(sides)


def _in_step(sides: list[dict[int, int]]) -> dict[int, int]:
    """One count from several that go through the same people: by how far along its own each is.

    A missing number keeps its place. Numbers with more gaps than files are no count.
    """
    first, places = min(min(own.values()) for own in sides), []
    for own in sides:
        rows, span = {n - first: row for row, n in own.items()}, max(own.values()) - first + 1
        if span > 2 * len(own):
            return {}
        places += [((n + 0.5) / span, rows.get(n, -1)) for n in range(span)]
    return {row: number for number, (_, row) in enumerate(sorted(places)) if row >= 0}


def _side_of(file: str) -> str:
    return next(filter(None, map(side, reversed(file.split("/")))), "")


def is_file_number(column: Column, files: list[str]) -> bool:
    """Whether it is a number in the name that tells each file from the rest of its folder."""
    places = set()
    for row in column.rows:
        value, (folder, _, name) = column.values[row], files[row].rpartition("/")
        if value not in name or not NUMBER.search(value):
            return False
        places.add((folder, side(name), value))
    return len(places) == len(column.rows) and not column.listed


def _stems(files: list[str]) -> list[str]:
    return [IMAGE_SUFFIX.sub("", file.rpartition("/")[2]) for file in files]


def _fields(place: str, texts: list[str]) -> dict[str, list[str]]:
    """The parts of a name that vary, each with the marks and the fixed text before it."""
    distinct = list(dict.fromkeys(texts))
    fields, fixed = [], ["/"] * len(distinct)
    for word in _aligned([WORD.findall(text[1:]) for text in distinct]):
        runs = list(map(cache(LETTERS_OR_DIGITS.findall), word))
        for field in zip(*runs) if len(set(map(len, runs))) == 1 else [word]:
            fixed = [before + text for before, text in zip(fixed, field)]
            if len({text.strip(MARKS).casefold() for text in set(field)}) > 1:
                fields.append(dict(zip(distinct, fixed)))
                fixed = [""] * len(distinct)
    names = [f"{place} part {i + 1}" for i in range(len(fields))] if fields[1:] else [place]
    return {name: [field[text] for text in texts] for name, field in zip(names, fields)}


def _aligned(names: list[list[str]]) -> list[tuple[str, ...]]:
    """Words in columns. Short names get their gap where that leaves the least disorder."""
    most = max(map(len, names))

    def with_gap(after: int) -> list[tuple[str, ...]]:
        cuts = [max(len(words) - after, 0) for words in names]
        padded = (w[:cut] + [""] * (most - len(w)) + w[cut:] for w, cut in zip(names, cuts))
        return list(zip(*padded))

    if all(len(words) == most for words in names):
        return list(zip(*names))
    choices = map(with_gap, range(min(*map(len, names), MOST_FIELDS) or 1))
    return min(choices, key=lambda columns: sum(map(_disorder, columns)))


def _disorder(words: tuple[str, ...]) -> int:
    """How many different words a column has, and how many numbers among words or the reverse."""
    kinds = Counter(word[-1].isdigit() for word in words if word)
    return len(set(words)) + min(kinds[True], kinds[False])


def _spans(fields: dict[str, list[str]]) -> list[Column]:
    """Each field, then runs and pairs of them, since a name may take several: Ada K, m/12."""
    columns = [Column(name, _joined([values])) for name, values in fields.items()]
    names = [column.name for column in columns if column.is_test is None][:MOST_FIELDS]
    ends = sorted(combinations(range(len(names)), 2), key=lambda pair: pair[1] - pair[0])
    runs = {f"{names[a]} to {names[b]}": names[a : b + 1] for a, b in ends}
    pairs = {f"{names[a]} and {names[b]}": [names[a], names[b]] for a, b in ends if b > a + 1}
    for name, parts in (runs | pairs).items():
        columns.append(Column(name, _joined([fields[part] for part in parts]), derived=True))
    return columns


def _joined(fields: list[list[str]]) -> list[str]:
    """A dash before only some of a field's numbers is a minus sign, as in a pose of -15."""
    texts = list(map("".join, zip(*fields)))
    values = {text: text.strip(MARKS) for text in set(texts)}
    negative = list(filter(NEGATIVE.fullmatch, values))
    if len(negative) < len(values):
        values |= {text: "-" + values[text] for text in negative}
    return one_spelling([values[text] for text in texts])


def _home_folders(paths: list[Folders]) -> list[Folders]:
    """The way to each file's topmost folder that holds images, by the parts that may be names."""
    parts = {part for path in set(paths) for part in path}
    no_names = set(filter(BATCH.fullmatch, parts))
    for level in filter(describes_shots, zip_longest(*set(paths), fillvalue="")):
        no_names |= set(filter(SHOT.fullmatch, level))
    if "train" in map(side, parts):
        no_names |= {next(filter(side, path), "") for path in set(paths)}  # Not test/Val.
    named = [set(path) - no_names for path in set(paths) if set(path) - no_names]
    no_names |= parts.intersection(*named)
    ways = {path: tuple(part for part in path if part not in no_names) for path in set(paths)}
    homes = set(ways.values()) - {()}

    @cache
    def home(way: Folders) -> Folders:
        return next((way[:n] for n in range(len(way) + 1) if way[:n] in homes), ())

    return [home(ways[path]) for path in paths]


def _folder_columns(names: list[str], stems: list[str]) -> list[Column]:
    """A folder of bare names that no other has, as docs/logo beside ada/1, may be no one's."""
    column = Column("the folder", names, USUAL, derived=True)
    folders_with = Counter(stem for _, stem in set(zip(names, stems)))
    ordinary = [name for name, s in zip(names, stems) if folders_with[s] > 1 or NUMBER.search(s)]
    odd = set(names) - set(ordinary) - {""}
    if not odd or len(ordinary) <= 0.75 * len(names):
        return [column]
    which = min(odd) if len(odd) == 1 else f"{min(odd)} and {len(odd) - 1} more"
    values = ["" if name in odd else name for name in names]
    return [column, Column(f"the folder, without {which}", values, USUAL, derived=True)]


def _usual_names(stems: list[str], claim: int) -> list[Column]:
    """The ways in which people mostly name their files. The likeliest, if any, has the claim."""
    if mostly(map(CAMERA.match, stems)):
        return []
    bare = {stem: COUNTER.sub("", stem, count=1) for stem in set(stems)}
    names = [bare[stem] for stem in stems]
    numbered = all(map(NUMBER_THEN_WORD.fullmatch, names))
    if not numbered and (series := _series(stems)):
        values = _first_number(series, len(stems))
        claim = 0 if _may_be_counts(values, stems) else claim
        return [Column("the first number", values, claim, derived=True)]
    if not numbered and len(set(names)) == len(names) and mostly(map(NUMBER.search, names)):
        return []  # Serial numbers or hashes, not people.
    words = [LAST_WORD.split(name) for name in names]
    whole = _name_column(WHOLE_NAME, names, stems)
    first = _name_column("the first word", [parts[0] for parts in words], stems)
    last = _name_column("the last word", [parts[-1] for parts in words], stems)
    lettered = all(len(word) == 1 for word in last.values) and 2 * last.count <= whole.count
    if first.count < whole.count and (describes_shots(last.values) or lettered):
        first.claim = claim
    elif not numbered and not 1 < first.count <= whole.count / 2:
        whole.claim = 0 if describes_shots(names) else claim
    return [whole, first, last]


def _name_column(heading: str, names: list[str], stems: list[str]) -> Column:
    """A bare name, such as logo among ada_1 and ada_2, is a stray unless other people have one."""
    bare = [row for row, stem in enumerate(stems) if names[row] == stem]
    values = one_spelling(names)
    images = Counter(values)
    repeated = sum(count for count in images.values() if count > 1)
    if repeated > 0.75 * len(values) and all(images[values[row]] == 1 for row in bare):
        for row in bare:
            values[row] = ""
    return Column(heading, values, derived=True)


def _series(stems: list[str]) -> dict[int, list[str]]:
    """If nearly all names are the same text and then a number: those, split at their numbers."""
    fields = list(map(cache(NUMBER.split), stems))
    start = Counter(parts[0].casefold() for parts in fields).most_common(1)[0][0]
    series = {row: p for row, p in enumerate(fields) if p[0].casefold() == start and p[1:]}
    strays_are_plain = all(len(p) == 1 for row, p in enumerate(fields) if row not in series)
    share = 0.75 if strays_are_plain else 0.95
    return series if len(series) > share * len(stems) else {}


def _may_be_counts(values: list[str], stems: list[str]) -> bool:
    """Whether the numbers may only count each folder's files: 1 to 6 in train, 1 to 3 in test."""
    are_whole_names = all(value in ("", stem) for value, stem in zip(values, stems))
    return are_whole_names and 1 in Counter(filter(None, values)).values()


def _first_number(series: dict[int, list[str]], rows: int) -> list[str]:
    """Up to the first number that groups the files: s3 of s3_7, ORL_10 of ORL_10_1."""
    start = 0
    for end in range(2, min(map(len, series.values())), 2):
        names = {row: "".join(parts[start:end]).strip(" ._-(") for row, parts in series.items()}
        count = len(set(names.values()))
        if 1 < count <= 0.75 * len(names) and not describes_shots(names.values()):
            return [names.get(row, "") for row in range(rows)]
        start = end if count > 1 else start
    return [""] * rows
