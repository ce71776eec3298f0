import random
import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.rating import halves
from benchmarks.results import play
from benchmarks.tuning import Models, thanks
from tests.auditing import rate
from tests.support import make_round, rater_desk, run_plan, work_through

pytestmark = pytest.mark.slow


@given(st.lists(st.integers(1, 6), min_size=1, max_size=20), st.integers(0, 20), st.integers())
def test_groups_stay_whole_the_halves_are_even_and_no_text_moves(sizes, first, seed):
    groups = [{f"{n}-{k}" for k in range(size)} for n, size in enumerate(sizes)]
    early = halves.assign(groups[:first], {}, random.Random(seed))
    late = halves.assign(groups, early, random.Random(seed))
    sealed = early | late
    assert not early.keys() & late.keys()
    assert all(len({sealed[text] for text in group}) == 1 for group in groups)
    assert abs(2 * sum(sealed.values()) - len(sealed)) <= max(sizes)


def test_a_text_that_is_like_one_in_each_half_is_sealed():
    known = {"open": False, "sealed": True}
    assert halves.assign([{"open", "sealed", "new"}], known, random.Random(0)) == {"new": True}


def runs_with(study, sastos, *endings):
    return [play(study, sastos, "local/a", "possible", more=f"\n\n{one}").run.id for one in endings]


def halves_by_run(study):
    sealed, found = study.halves.sealed(), defaultdict(set)
    for item in study.items.all():
        if item.run and item.text_id in sealed:
            found[item.run].add(sealed[item.text_id])
    assert all(len(own) == 1 for own in found.values()), "A run's drafts are in both halves."
    return {run: own.pop() for run, own in found.items()}


def test_an_audit_is_split_as_it_opens_with_near_duplicates_together(study, sastos):
    endings = [thanks(number) + more for number in range(12) for more in ("", " That is all.")]
    runs = runs_with(study, sastos, *endings)
    assert not study.halves.withheld()
    make_round(study, method="audit")
    found = halves_by_run(study)
    assert [found[run] for run in runs[::2]] == [found[run] for run in runs[1::2]]
    assert sum(found.values()) == 12
    assert study.halves.withheld() == {i.text_id for i in study.items.all() if found.get(i.run)}


def test_runs_that_only_begin_alike_are_not_one_group(study, vendor):
    vendor.script = Models()
    run_plan(study, players="local/gemma", versions="possible", runs=8)
    make_round(study, method="audit")
    assert sum(halves_by_run(study).values()) == 4


def test_later_runs_follow_their_near_duplicates_and_move_nothing(study, sastos):
    early = runs_with(study, sastos, *map(thanks, range(8)))
    make_round(study, method="audit")
    before = halves_by_run(study)
    copies = runs_with(study, sastos, *(f"{thanks(number)} Enough." for number in range(8)))
    others = runs_with(study, sastos, *map(thanks, range(8, 14)))
    # Two visits find the same runs waiting, and each prepares before either writes.
    stores = [halves.prepare_halves(study, "sastos", [*copies, *others]) for _ in range(2)]
    with study.writing():
        assert [store() for store in stores] == [14 * 3, 0]
    found = halves_by_run(study)
    assert [found[run] for run in early] == [found[run] for run in copies]
    assert before.items() <= found.items()
    assert sum(found[run] for run in others) == 3


def test_a_sample_splits_what_it_draws_and_keeps_a_runs_items_together(study, sastos):
    run_plan(study, players=["script/careful", "script/timid"], runs=8)
    make_round(study, whole=16, minutes=120)
    work_through(rater_desk(study, "A"))
    assert halves.assign_missing_halves(study, sastos) == 0
    assert len(halves_by_run(study)) == len(study.runs.all())
    open_, sealed = (
        {halves.wording(item) for item in half.items.values()}
        for half in halves.halves(study, sastos)
    )
    assert open_
    assert open_.isdisjoint(sealed)


def forget_halves(path):
    """Leave the study as the last release did, which split nothing as a round opened."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM halves")


@pytest.mark.parametrize("by_a_round", [False, True])
def test_an_earlier_releases_audit_is_split_late_and_what_was_rated_counts_as_seen(
    study, sastos, path, by_a_round
):
    runs_with(study, sastos, *map(thanks, range(20)))
    make_round(study, method="audit", raters=1, per_item=1, minutes=20)
    forget_halves(path)
    rate(rater_desk(study, "A"))
    if by_a_round:
        make_round(study, method="audit")
    else:
        assert halves.assign_missing_halves(study, sastos) > 0
    assert halves.assign_missing_halves(study, sastos) == 0
    assert sum(halves_by_run(study).values()) == 10
    rated = {item.text_id for item in halves.halves(study, sastos)[1].items.values()}
    assert set() < rated & study.halves.rated() <= study.halves.seen() < study.halves.withheld()


def test_near_duplicates_that_an_earlier_release_parted_are_left_out_of_the_test(
    study, sastos, path
):
    runs = runs_with(study, sastos, thanks(0), f"{thanks(0)} That is all.", thanks(1))
    make_round(study, method="audit", raters=1, per_item=1)
    forget_halves(path)
    study.halves.add({i.text_id: i.run != runs[0] for i in study.items.all() if i.run})
    rate(rater_desk(study, "A"))
    found = [[case.run for case, _ in half.settled] for half in halves.halves(study, sastos)]
    assert found == [[runs[0]], [runs[2]]]
