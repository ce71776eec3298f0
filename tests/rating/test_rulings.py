import pytest

from annotation.actions.desk import Role
from annotation.actions.panel import (
    adjudicate_item,
    adopt_ruling,
    ask_again,
    list_disputes,
    list_tallies,
    propose_ruling,
)
from annotation.actions.researcher import Researcher
from annotation.core.errors import InputError
from annotation.llm.model_judge import item_prompt
from annotation.llm.phrase_judge import phrase_judge
from annotation.rating.rulings import Example
from annotation.study.ratings import Asking
from tests.support import (
    add_texts,
    figures_of,
    give,
    make_round,
    open_sheets,
    passage_of,
    rater_desk,
    scripted_runs,
    token_for,
    work_through,
)

pytestmark = pytest.mark.slow

OPEN_CASE = "We note that the events are unacceptable."
RULING = "“Unacceptable” deplores."


@pytest.fixture
def desk(study, path):
    return Researcher(path, token_for(study, "Researcher", Role.RESEARCHER))


@pytest.fixture
def raters(study, sastos, desk):
    """Two raters who agree on everything in a round but one passage."""
    add_texts(study, sastos, f"1. {OPEN_CASE}\n\n2. We deplore this.\n\n3. We condemn that.")
    make_round(study, questions=["condemnation"])
    desks = [rater_desk(study, name) for name in ("One", "Two")]
    for value, rater in enumerate(desks, 2):
        work_through(rater, lambda s, v=value: v * (passage_of(s) == f"1. {OPEN_CASE}"))
    return desks


def try_ruling(desk, raters, *votes):
    [dispute] = desk.read(list_disputes, "sastos").shown
    desk.do(propose_ruling, "sastos", "condemnation", RULING, [Example(3, dispute.item.id)])
    for rater, vote in zip(raters, votes, strict=False):
        [sheet] = work_through(rater, lambda sheet, vote=vote: vote)
        assert "Unacceptable" not in rater.worklist().model_dump_json()
        assert (sheet.lesson, sheet.answers) == (None, {})
    return desk.read(list_tallies)[-1]


@pytest.fixture(autouse=True)
def _without_practice(monkeypatch):
    monkeypatch.setattr("annotation.rating.rulings.practice_entries", lambda *_: [])


@pytest.mark.parametrize(
    ("votes", "verdict"),
    [((3,), "waiting"), ((3, 3), "supported"), ((3, 2), "split"), ((2, 2), "overruled")],
)
def test_only_a_supported_ruling_is_adopted_as_proposed(study, desk, raters, votes, verdict):
    before = figures_of(study).as_json()
    found = try_ruling(desk, raters, *votes)
    assert found.verdict == verdict
    assert figures_of(study).as_json() == before
    if verdict != "supported":
        with pytest.raises(InputError):
            desk.do(adopt_ruling, found.proposal.trial, None)
        assert len(study.snapshots.rubric_ids("sastos")) == 1


def test_an_overruled_proposal_can_become_the_panels_reading(desk, raters):
    desk.do(
        adopt_ruling, try_ruling(desk, raters, 2, 2).proposal.trial, "It only expresses concern."
    )
    ruling = desk.read(list_tallies)[0].proposal.ruling
    assert (ruling.text, ruling.precedents[0].value) == ("It only expresses concern.", 2)


def test_the_proposer_has_no_vote(study, desk, raters):
    proposer = rater_desk(study, "Researcher")
    work_through(proposer)
    try_ruling(desk, raters)
    assert open_sheets(proposer) == []


def test_an_adopted_ruling_reaches_everyone_and_spares_other_questions(study, sastos, desk, raters):
    late = rater_desk(study, "Late")
    held = open_sheets(late)
    trial = try_ruling(desk, raters, 3, 3).proposal.trial
    for _ in range(2):
        desk.do(adopt_ruling, trial, None)
    assert (
        desk.read(list_tallies)[0].rubric_number == len(study.snapshots.rubric_ids("sastos")) == 2
    )

    # An answer is stored under the words that were on the screen.
    old = sastos.scenario.rubric.questions["condemnation"]
    give(late, held[0], "condemnation", value=0)
    assert study.ratings.current()[-1].question == old.hash
    new = next(q for q in open_sheets(late)[-1].item.questions if q.id == "condemnation")
    assert RULING in new.rulings

    [play] = scripted_runs(study, sastos)
    rubric = study.snapshots.rubric(play.run.rubric_id)
    item = rubric.item("", f"We mourn. {OPEN_CASE}", {"update": True}, ["condemnation"])
    assert RULING in item_prompt(item).system
    assert phrase_judge(sastos).read(item)["condemnation"].value == 3

    assert (desk.do(ask_again, trial), desk.do(ask_again, trial)) == ([3], [])
    for rater in raters:
        again = work_through(rater, lambda sheet: 3)
        assert [sheet.item.questions for sheet in again] == [(new,)] * 4
    for entry in study.rounds.entries(1):
        item = study.items.get(entry.item).as_item(rubric, ["condemnation"])
        study.ratings.add(
            Asking("phrases"), item, new, phrase_judge(sastos).read(item)["condemnation"]
        )
    figures = figures_of(study).questions
    assert figures["attribution"].panel["alpha"].n == 1
    assert (
        figures["condemnation"].panel["alpha"].n,
        figures["condemnation"].judges["phrases"].versus.alpha.n,
    ) == (
        4,
        3,
    )


def test_an_adjudicated_answer_is_kept_apart(study, desk, raters):
    before = figures_of(study).as_json()
    [dispute] = desk.read(list_disputes, "sastos").shown
    assert dispute.causes == ["The panel is split"]
    desk.do(adjudicate_item, dispute.item.id, "condemnation", 5)
    assert desk.read(list_disputes, "sastos").shown[0].adjudicated.value == 5
    assert figures_of(study).as_json() == before


@pytest.mark.parametrize(
    ("text", "examples", "said"),
    [
        (" ", [Example(1, words="We act.")], "Write the ruling"),
        (RULING, [], "from 1 to 10 examples"),
        (RULING, [Example(1, words="We act."), Example(6, words="We go.")], "no level 6"),
        (RULING, [Example(1, words="We act.")] * 2, "given twice"),
    ],
)
def test_a_bad_proposal_stores_nothing(study, desk, raters, text, examples, said):
    items = study.items.all()
    with pytest.raises(InputError, match=said):
        desk.do(propose_ruling, "sastos", "condemnation", text, examples)
    assert (desk.read(list_tallies), study.items.all()) == ([], items)
