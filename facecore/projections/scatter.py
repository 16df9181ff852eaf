"""The scatter of faces within and between people, and the ranks of those matrices."""

from collections.abc import Callable

import numpy as np

from facecore.arrays import batches, flat
from facecore.exhibits import Case, Exhibit, Figures


def person_means(points: np.ndarray, person: np.ndarray) -> np.ndarray:
    """(people, d) the mean of each person's rows. `person` counts from 0."""
    members = np.equal.outer(np.arange(person.max() + 1), person).astype(points.dtype)
    return members @ points / members.sum(axis=1, keepdims=True)


def scatter_rank(points: np.ndarray, deviations: Callable[[np.ndarray], np.ndarray]) -> int:
    """The rank of DᵀD for D = deviations(points), which must treat each column on its own.

    In float64, so that eigenvalues which are small but real are counted.
    """
    n, d = points.shape
    if n > d:
        rows = deviations(points.astype(np.float64))
        return int(np.linalg.matrix_rank(rows.T @ rows, hermitian=True))
    # DDᵀ is smaller, has the same rank, and can be added up from a few columns at a time.
    blocks = (deviations(columns.T.astype(np.float64)) for columns in batches(points.T, 1024))
    return int(np.linalg.matrix_rank(sum(rows @ rows.T for rows in blocks), hermitian=True))


def ranks(case: Case) -> Exhibit:
    points = flat(case.train)
    people, person = np.unique(case.names, return_inverse=True)
    total = scatter_rank(points, lambda x: x - x.mean(axis=0))
    within = scatter_rank(points, lambda x: x - person_means(x, person)[person])
    between = scatter_rank(points, lambda x: person_means(x, person) - x.mean(axis=0))
    n, d = points.shape
    return Exhibit(
        "Eigenvalues and ranks",
        f"Each face is {d:,} numbers here, so the scatter matrices are {d:,} × {d:,}. With {n:,} "
        f"training faces of {len(people):,} people, their ranks cannot exceed {n - 1:,} in total "
        f"(faces minus 1), {n - len(people):,} within people (faces minus people) and "
        f"{len(people) - 1:,} between them (people minus 1). These are the ranks as measured.",
        r"\begin{aligned} S_W &= \sum_i (x_i - \mu_{c_i})(x_i - \mu_{c_i})^\top \\"
        r"S_B &= \sum_c n_c\, (\mu_c - \mu)(\mu_c - \mu)^\top \end{aligned}",
        Figures(
            [
                ("Non-zero eigenvalues", total, "Of the training faces' covariance matrix."),
                ("Within-class rank", within, "The rank of $S_W$."),
                ("Between-class rank", between, "The rank of $S_B$."),
            ]
        ),
    )
