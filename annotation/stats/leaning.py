"""Whether a judge passes one group's texts more or less often than others that are as good."""

from collections.abc import Iterable

import numpy as np

#: Of some texts, how many the judge passed and how many there are.
Count = tuple[int, int]


def leaning_p(strata: Iterable[tuple[Count, Count]]) -> tuple[float, float]:
    """Give the exact Mantel–Haenszel p-values that a group's passes are too many, and too few.

    Each stratum has the group's count and the others'.
    """
    from scipy.stats import hypergeom

    chances, seen = np.ones(1), 0
    for (passed, texts), (others_passed, others) in strata:
        if texts and others:
            own = hypergeom.pmf(np.arange(texts + 1), texts + others, passed + others_passed, texts)
            chances, seen = np.convolve(chances, own), seen + passed
    return min(1.0, float(chances[seen:].sum())), min(1.0, float(chances[: seen + 1].sum()))
