"""The scatter of faces within and between people, and the ranks of those matrices."""

import numpy as np

from facecore.arrays import flat
from facecore.exhibits import Case, Exhibit, Figures
from facecore.resources import check_limits


def person_means(points: np.ndarray, person: np.ndarray) -> np.ndarray:
    """(people, d) the mean of each person's rows. `person` counts from 0."""
    members = np.equal.outer(np.arange(person.max() + 1), person).astype(points.dtype)
    return members @ points / members.sum(axis=1, keepdims=True)


def scatter_rank(rows: np.ndarray) -> int:
    """The rank of rowsᵀ rows, from the smaller product that has the same eigenvalues."""
    product = rows @ rows.T if len(rows) <= rows.shape[1] else rows.T @ rows
    return int(np.linalg.matrix_rank(product, hermitian=True))


def ranks(case: Case) -> Exhibit:
    """In float64, because a count must not miss the eigenvalues that are small but real."""
    check_limits(24 * case.train.size)
    points = flat(case.train).astype(np.float64)
    people, person = np.unique(case.names, return_inverse=True)
    (n, d), means, mean = points.shape, person_means(points, person), points.mean(axis=0)
    return Exhibit(
        "Eigenvalues and ranks",
        f"There are {n:,} training faces of {len(people):,} people, of {d:,} numbers each, so the "
        f"scatter matrices are {d:,} × {d:,}. Their ranks are at most {min(n - 1, d):,} in total "
        f"(faces minus 1), {min(n - len(people), d):,} within people (faces minus people) and "
        f"{min(len(people) - 1, d):,} between them (people minus 1), and never above their size.",
        r"S_W = \sum_i (x_i - \mu_{c_i})(x_i - \mu_{c_i})^\top \qquad "
        r"S_B = \sum_c n_c\, (\mu_c - \mu)(\mu_c - \mu)^\top",
        Figures(
            [
                ("Non-zero eigenvalues", scatter_rank(points - mean), "Of the covariance matrix."),
                (
                    "Within-class rank",
                    scatter_rank(points - means[person]),
                    "The rank of $S_W$.",
                ),
                ("Between-class rank", scatter_rank(means - mean), "The rank of $S_B$."),
            ]
        ),
    )
