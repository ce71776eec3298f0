"""However imports are made and undone, the study has what those that stand would give."""

import shutil
from collections import Counter
from itertools import count

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from annotation.actions.exchange import undo_import
from annotation.play.protocol import in_force
from annotation.reports.document import document
from annotation.reports.progress import progress
from annotation.study import Study
from annotation.study.transfer import TABLES
from tests.actions.test_protocol import freeze
from tests.exchange.test_import import transcript
from tests.exchange.test_tables import write
from tests.support import bring, make_round, rater_desk, scripted_runs, work_through, write_bundle

PLAN = {"judges": "phrases", "questions": "best", "raters": 0}


@pytest.fixture(scope="module")
def files(tmp_path_factory, sastos):
    """Tables, texts, a transcript and bundles, many of which hold what another does."""
    folder, found = tmp_path_factory.mktemp("files"), []
    rows = [[f"d{n}", rater, n % 3] for n in range(4) for rater in ("Amber", "Birch")]
    for name, part in {"monday": rows[:5], "friday": rows, "other": rows[4:]}.items():
        found.append(write(folder / f"{name}.csv", [["item", "rater", "attribution"], *part]))
    for n in range(2):
        found.append(folder / f"d{n}.txt")
        found[-1].write_text(f"We deplore event {n}.")
    texts = [["item", "text"], ["d1", "We deplore event 1."], ["d2", "We note it."]]
    found.append(write(folder / "texts.csv", texts))
    transcript(folder / "runs" / "1", sastos)
    for team in ("ours", "theirs"):
        with Study.open(folder / f"{team}.db", create=True) as study:
            freeze(study, title=team, **PLAN)
            for runs in (1, 2)[: 1 + (team == "ours")]:
                plays = scripted_runs(study, sastos, runs=runs)
                make_round(study, runs=[plays[-1].run.id], minutes=3, raters=1)
                work_through(rater_desk(study, f"Rater {runs}"))
                found.append(folder / f"{team}-{runs}.zip")
                found[-1].write_bytes(write_bundle(study))
    return [*found, folder / "runs"]


def contents(study):
    """All that a researcher can find in a study, without the ids that are drawn by lot."""
    items = {i.id: (i.run or i.key[:2], i.body, i.start, i.stop) for i in study.items.all()}
    ratings = Counter(
        (items[r.item], study.people.name_of(r.asking.rater), r.question, r.answer.value)
        for r in study.ratings.current()
    )
    sizes = {table: len(list(study.transfer.rows(table))) for table in TABLES}
    return Counter(items.values()), ratings, sizes, sorted(study.people.names()), study.damage()


@pytest.mark.slow
def test_imports_and_undoings_in_any_order(files, empty_study_file, tmp_path):
    numbers = count()

    def fresh():
        return Study.open(shutil.copy(empty_study_file, tmp_path / f"{next(numbers)}.db"))

    @settings(max_examples=30, phases=[Phase.generate])
    @given(st.permutations(files), st.lists(st.none() | st.integers(0, 9), min_size=8, max_size=14))
    def check(order, steps):
        standing = {}
        with fresh() as study, fresh() as expected:
            for step in steps:
                if step is None or len(standing) < 2:
                    if order and (number := bring(study, file := order.pop()).number):
                        standing[number] = file
                else:
                    undo_import(study, "test", number := list(standing)[step % len(standing)])
                    del standing[number]
            for file in standing.values():
                bring(expected, file)
            assert contents(study) == contents(expected)

    check()


def test_fridays_ratings_outlast_the_undoing_of_mondays(study, files):
    monday, friday = (bring(study, file).number for file in files[:2])
    assert bring(study, files[1]).number is None
    assert (undo_import(study, "test", monday)["ratings"], len(study.ratings.current())) == (0, 8)
    assert (undo_import(study, "test", friday)["ratings"], study.items.all()) == (8, [])


@pytest.mark.slow
def test_another_teams_protocol_never_becomes_ours(study, files):
    theirs = next(file for file in files if file.name == "theirs-1.zip")
    found = bring(study, theirs)
    assert "does not become this study's" in " ".join(found.files[0].notes)
    assert (in_force(study), document(study).title) == (None, "theirs")
    undo_import(study, "test", found.number)
    assert (study.protocols.reported(), bool(progress(study) and document(study))) == ([], True)

    freeze(study, title="Our own", **PLAN)
    found = bring(study, theirs)
    assert (found.added["runs"], document(study).title) == (1, "Our own")
    undo_import(study, "test", found.number)
    assert (in_force(study).protocol.title, bool(progress(study))) == ("Our own", True)
