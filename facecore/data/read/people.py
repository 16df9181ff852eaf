"""The one rule that says which of a table's columns is the person, and which is the split.

A column is taken if it is the usual one and the pixels favour no other, or if the pixels clearly
favour it over every other. Otherwise the user is asked.
"""

import numpy as np

from facecore.data.read.files import natural
from facecore.data.read.likeness import Evidence, Look, likeness
from facecore.data.read.names import WHOLE_NAME, describes_shots, is_file_number
from facecore.data.read.options import Options
from facecore.data.read.table import DECLARED, USUAL, Column, Table
from facecore.errors import Example, InputError

IN_ORDER, NO_SPLIT = "the order of the images", "none"
MOST_RIVALS = 10


def usual_column(table: Table) -> Column | None:
    """Where such files keep the person, if that is one place and it gives a plausible set."""
    claim = max([USUAL, *(column.claim for column in table.columns)])
    usual = _distinct([c for c in table.columns if c.claim == claim and c.is_test is None])
    rivals = [column for column in table.columns if column.claim and _is_plausible(column)]
    if len(usual) != 1 or any(_is_aside(usual[0], rival) for rival in rivals):
        return None
    return usual[0]


def _is_aside(column: Column, rival: Column) -> bool:
    """Whether it says something else of only a few of the rival's images, as a list of tags may."""
    if 2 * len(column.rows) > len(rival.rows) or column.claim == DECLARED:
        return False
    pairs = {(column.values[row], rival.values[row]) for row in column.rows}
    return len(pairs) > column.count


def choose_people(table: Table, rows: list[int], look: Look, options: Options) -> Column:
    """`rows` are those that the pixels are judged on."""
    conceivable = [column for column in table.columns if _is_conceivable(column)]
    if len(table.files) == 1:
        return _only_image(conceivable)
    columns = {column.name: column for column in reversed(table.columns) if column.count}
    rivals = _distinct([column for column in table.columns if _is_plausible(column)])
    answer, clear = options.answers["label_variable"], None
    if answer is None:
        if options.answers["images_per_person"] is not None or not (rivals or conceivable):
            clear = IN_ORDER
        elif rivals:
            is_framed = options.answers["crop"] is not False  # Whole photos need not look alike.
            rivals, clear = _judge(rivals[:MOST_RIVALS], usual_column(table), rows, look, is_framed)
            if clear and _counts_files(columns[clear], table.files, rows, look):
                clear = None
    offered = [column.name for column in _distinct(rivals + conceivable)]
    if answer in columns:
        offered.append(answer)
    offered = list(dict.fromkeys([*offered, IN_ORDER]))

    def example(name: str) -> Example:
        column = columns.get(name) or _runs(table, _run_lengths(table, look)[0])
        return _example(column, look)

    question = "The files can be read in more than one way. What says who each image shows?"
    chosen = options.choose("label_variable", offered, clear, question, example)
    if chosen == IN_ORDER:
        return _choose_runs(table, look, options)
    if columns[chosen].fault:
        raise InputError(columns[chosen].fault)
    return columns[chosen]


def choose_split(table: Table, options: Options) -> Column | None:
    splits = {c.name: c for c in table.columns if c.is_test is not None and not c.derived}
    if not splits and options.answers["split_variable"] in (None, NO_SPLIT):
        return None
    agree = len({np.asarray(column.is_test).tobytes() for column in splits.values()}) == 1
    question = "The files divide into train and test in more than one way. Which is the split?"
    clear = next(iter(splits)) if agree else None
    return splits.get(options.choose("split_variable", [*splits, NO_SPLIT], clear, question))


def attributes(table: Table, person: Column, split: Column | None) -> list[Column]:
    """The columns that say something more than who it is, and on which side."""
    kept: list[Column] = []
    for column in table.columns:
        if column.derived or column is person or (split and column.is_test is not None):
            continue
        in_name = all(column.values[row] in person.values[row] for row in person.rows)
        is_new = column in _distinct([person, *kept, column]) and not in_name
        if column.count > 1 and (column.listed or (is_new and column.count < len(person.rows))):
            kept.append(column)
    return kept


def _is_plausible(column: Column) -> bool:
    """Several people, most of them with several images, who are not really train and test."""
    covers = column.claim or 2 * len(column.rows) > len(column.values)
    most = len(column.rows) - 1 if column.claim else 0.75 * len(column.rows)
    return bool(covers) and 1 < column.count <= most and column.is_test is None


def _is_conceivable(column: Column) -> bool:
    """Worth offering, though never taken, even if it gives one person or one image each."""
    has_names = column.claim or (column.name == WHOLE_NAME and column.count > 1)
    return bool(has_names and column.count) and column.is_test is None


def _distinct(columns: list[Column]) -> list[Column]:
    """One column for each way of grouping the rows: the one with the best claim."""
    groupings: dict[bytes, Column] = {}
    for column in sorted(columns, key=lambda column: -column.claim):
        groupings.setdefault(column.groups.tobytes(), column)
    return list(groupings.values())


def _judge(
    columns: list[Column], usual: Column | None, rows: list[int], look: Look, is_framed: bool
) -> tuple[list[Column], str | None]:
    """The columns, likeliest first, and the name of the one that is clearly right, if any."""
    evidence = Evidence(columns, rows, look)
    contenders = [c for c in columns if c is not usual and not describes_shots(c.values)]
    if usual in columns and not any(evidence.contests(column, usual) for column in contenders):
        is_doubtful = is_framed and usual.claim != DECLARED and evidence.refutes(usual)
        return columns, None if is_doubtful else usual.name
    wins = {c: sum(evidence.contests(c, rival) for rival in columns) for c in columns}
    best, *others = ranked = sorted(columns, key=lambda c: (-wins[c], -evidence.of(c).size))
    is_complete = all(len(best.rows) >= len(other.rows) for other in others)
    is_clear = is_complete and evidence.favours(best, others) and not describes_shots(best.values)
    # Harsh light can make one person's images look like two people's.
    divides_usual = usual in others and _divides(best, usual)
    return ranked, best.name if is_clear and not divides_usual else None


def _counts_files(column: Column, files: list[str], rows: list[int], look: Look) -> bool:
    """Whether files 1 and 2 look alike, as well as train/1 and test/1: then 1 is not a person."""
    if not is_file_number(column, files):
        return False
    runs = [_neighbours(column, each) for each in (2, 3) if column.count >= 2 * each]
    return any(Evidence([column, run], rows, look).contests(run, column) for run in runs)


def _neighbours(column: Column, each: int) -> Column:
    """Its groups in order, joined so many at a time."""
    ordered = sorted(set(column.values) - {""}, key=natural)
    runs = {value: str(place // each) for place, value in enumerate(ordered)}
    return Column(IN_ORDER, [runs.get(value, "") for value in column.values])


def _divides(column: Column, other: Column) -> bool:
    return len(set(zip(column.values, other.values))) == column.count > other.count


def _only_image(columns: list[Column]) -> Column:
    if not columns:
        raise InputError("This is one image. A set needs several images of two or more people.")
    return columns[0]


def _choose_runs(table: Table, look: Look, options: Options) -> Column:
    each = options.answers["images_per_person"]
    lengths = _run_lengths(table, look) if each not in _divisors(table) else _divisors(table)
    cause = "do not say who they show" if each is None else f"do not divide into runs of {each}"
    question = f"The {len(table.numbers):,} images {cause}. In order, how many show each person?"

    def example(each: int) -> Example:
        return _example(_runs(table, each), look)

    return _runs(table, options.choose("images_per_person", lengths, None, question, example))


def _divisors(table: Table) -> list[int]:
    """The lengths of run that fit the images, or their numbers if a few are missing."""
    count, span = len(table.numbers), max(table.numbers.values()) - min(table.numbers.values()) + 1
    total = span if span < 1.25 * count else count
    return [each for each in range(1, total + 1) if total % each == 0 or count % each == 0]


def _run_lengths(table: Table, look: Look) -> list[int]:
    """The likeliest first: by how well each explains the first images, or else nearest to ten."""
    lengths = sorted(_divisors(table), key=lambda each: each / 10 + 10 / each)
    faces = look(list(table.numbers)[:64])
    if len(faces) < 3:
        return lengths
    pairs = np.triu_indices(len(faces), 1)
    alike = likeness(list(faces.values()))[pairs]

    def explained(each: int) -> float:
        groups = _runs(table, each).groups[list(faces)]
        same = groups[pairs[0]] == groups[pairs[1]]
        return round(float(np.cov(same, alike)[0, 1] / (same.std() or 1)), 3)

    return sorted(lengths, key=explained, reverse=True)


def _runs(table: Table, each: int) -> Column:
    """People "1", "2"... with `each` images in a row. A missing file shifts no one."""
    first, whole = min(table.numbers.values()), len(table.numbers) % each == 0
    values = [""] * len(table.files)
    for place, (row, number) in enumerate(table.numbers.items()):
        values[row] = str((place if whole else number - first) // each + 1)
    return Column(IN_ORDER, values)


def _example(column: Column, look: Look) -> Example:
    """A few images of each of the first few people that a column would give."""
    groups = {}
    for group in range(min(column.count, 3)):
        rows = np.flatnonzero(column.groups == group)
        shown = rows[np.unique(np.linspace(0, len(rows) - 1, 4).astype(int))]
        groups[column.values[rows[0]]] = list(look(shown.tolist()).values())
    return Example(groups, column.count)
