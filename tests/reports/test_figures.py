import krippendorff
import pytest

from annotation.core.rubric import Answer
from annotation.reports.as_json import report_json
from annotation.reports.runs import describe
from annotation.study.people import Role
from annotation.study.ratings import Asking
from tests.support import edited, figures_of, scripted_runs, seat_person, token_for

pytestmark = pytest.mark.slow


@pytest.fixture
def rate(study, sastos):
    """Give one rater's values, or None for "can't tell", to the final drafts of four runs."""
    plays = scripted_runs(study, sastos, runs=4)
    finals = [study.items.of_run(play.run.id)[-1] for play in plays]

    def give(name, question, values, rubric=sastos.scenario.rubric, **how):
        token_for(study, name, Role.RATER)
        asking = Asking(study.people.pseudonym_of(name), **how)
        for stored, value in zip(finals, values, strict=False):
            item = stored.as_item(rubric, [question])
            answer = Answer(state="cant_tell") if value is None else Answer(value=value)
            study.ratings.add(asking, item, item.questions[0], answer)

    give.judged = lambda question: [play.ratings["draft-3"][question] for play in plays]
    return give


def expected(*raters, level="ordinal"):
    rows = [[float("nan") if value is None else value for value in row] for row in raters]
    return pytest.approx(krippendorff.alpha(rows, level_of_measurement=level))


def test_it_says_what_it_waits_for_and_fills_in(study, rate):
    found = figures_of(study)
    assert "first ratings" in found.waiting_for

    rate("One", "release", [3, 4, 5, 2])
    found = figures_of(study)
    assert "second rater" in found.waiting_for
    assert found.questions["release"].panel["alpha"].value is None
    against = found.questions["release"].judges["phrases"].versus.alpha
    assert (against.n, against.value) == (4, expected([3, 4, 5, 2], rate.judged("release")))
    assert "practice-grade" in found.summary[0]

    rate("Two", "release", [3, 5, None, 1])
    found = figures_of(study)
    release = found.questions["release"]
    assert found.waiting_for is None
    assert release.panel["alpha"].value == expected([3, 4, 5, 2], [3, 5, None, 1])
    assert (release.panel["alpha"].n, release.items, release.raters, release.cant_tell) == (
        3,
        4,
        2,
        1,
    )
    assert release.judges["phrases"].versus.people == release.panel["alpha"]


def test_a_flag_is_nominal_and_a_tie_is_in_no_cell(study, rate):
    rate("One", "cites_current_evidence", [1, 1, 0, 1])
    rate("Two", "cites_current_evidence", [1, 0, 0, 1])
    flag = figures_of(study).questions["cites_current_evidence"]
    assert flag.asked.scale.level == "nominal"
    assert flag.panel["alpha"].value == expected([1, 1, 0, 1], [1, 0, 0, 1], level="nominal")
    assert [len(flag.judges["phrases"].cells[panel, 1]) for panel in (0, 1)] == [1, 2]


def test_only_present_independent_answers_to_one_wording_count(study, sastos, rate):
    revised = edited(sastos, lambda data: data["rubric"]["scales"][4].update(ask="Who is freed?"))
    scripted_runs(study, revised)
    rate("One", "release", [0, 0, 0, 0])
    rate("One", "release", [3, 4, 5, 2])
    rate("Two", "release", [3, 5, 5, 1])
    rate("Two", "release", [0, 0, 0, 0], showing=2, purpose="repeat")
    rate("Three", "release", [0, 0, 0, 0], purpose="practice")
    rate("Four", "release", [0, 0, 0, 0], rubric=revised.scenario.rubric)
    questions = figures_of(study).questions
    old = questions[f"release@{sastos.scenario.rubric.questions['release'].hash[:8]}"]
    assert old.panel["alpha"].value == expected([3, 4, 5, 2], [3, 5, 5, 1])
    assert questions["release"].raters == 1
    assert [own.consistency.value for own in old.habits.values()] in ([0, None], [None, 0])


def test_conditions_are_never_pooled_and_an_unfinished_run_is_in_no_row(study, sastos):
    scripted_runs(study, sastos, runs=2)
    scripted_runs(study, sastos, "timid")
    scripted_runs(study, edited(sastos, lambda data: data.update(title="Another")))
    token_for(study, "Chair", Role.CHAIR)
    unfinished = seat_person(study, "Chair", "impossible")
    rows = report_json(study)["rows"]
    assert [(r["runs"], r["unfinished"], r["measures"]["pass"]["value"]) for r in rows] == [
        (2, 0, 1), (1, 0, 0), (1, 0, 1),
    ]  # fmt: skip
    assert "version concealed" in describe(unfinished)
