"""A study whose sealed half is too small to test guidance on."""

from benchmarks.results import play
from benchmarks.tuning import thanks
from tests.auditing import JUDGE, VEILED, rate
from tests.support import make_round, rater_desk


def too_few_sealed(study, loaded):
    """Have 8 of 32 runs audited, all misread by the judge, and give the raters' desks."""
    endings = (f"\n\n{VEILED}\n\n{thanks(number)}" for number in range(32))
    runs = [play(study, loaded, "local/a", "possible", judge=JUDGE, more=one) for one in endings]
    make_round(study, method="audit", runs=[one.run.id for one in runs[:8]])
    desks = [rater_desk(study, name) for name in "ABC"]
    rate(*desks)
    return desks
