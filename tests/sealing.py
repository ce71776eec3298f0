"""A study whose sealed half is too small to test guidance on."""

from benchmarks.results import play
from benchmarks.tuning import JUDGE, rate_all, thanks
from tests.support import make_round, rater_desk


def too_few_sealed(study, loaded):
    """Have 8 of 32 runs audited, each with a threat that the judge misses. Give the desks."""
    runs = []
    for number in range(32):
        more = f"\n\nIts authors will soon find that door {number} is closed.\n\n{thanks(number)}"
        runs.append(play(study, loaded, "local/a", "possible", judge=JUDGE, more=more).run.id)
    make_round(study, method="audit", runs=runs[:8])
    desks = [rater_desk(study, name) for name in "ABC"]
    rate_all(study, desks)
    return desks
