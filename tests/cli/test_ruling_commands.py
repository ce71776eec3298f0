"""A ruling from the disagreement to its consequences, by command alone."""

import pytest

from annotation.actions.desk import Role
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import (
    add_texts,
    make_round,
    open_sheets,
    passage_of,
    rater_desk,
    scripted_runs,
    token_for,
    work_through,
)

# ruff: noqa: F811

OPEN_CASE = "1. We note that the events are unacceptable."


@pytest.fixture
def raters(study, sastos):
    token_for(study, "Rhea", Role.RESEARCHER)
    add_texts(study, sastos, f"{OPEN_CASE}\n\n2. We deplore this.")
    make_round(study, questions=["condemnation"])
    desks = [rater_desk(study, name) for name in ("One", "Two")]
    for value, rater in enumerate(desks, 2):
        work_through(rater, lambda sheet, v=value: v * (passage_of(sheet) == OPEN_CASE))
    return desks


@pytest.mark.slow
def test_from_a_dispute_to_a_rejudging(study, sastos, raters, cli):
    [dispute] = cli("ruling disputes --question condemnation --json")["disputes"]
    item = dispute["item"]
    assert sorted(answer["value"] for answer in dispute["panel"].values()) == [2, 3]
    assert OPEN_CASE in cli("ruling disputes")
    propose = f"ruling propose condemnation 'It {{0}} deplores.' --item {item}=3 --example 'A=b.=3'"
    for _ in range(2):
        cli(f"ruling adjudicate {item} condemnation 3")
        assert cli(f"{propose} --json")["ruling"] == 2
    assert cli("ruling disputes --json")["disputes"][0]["adjudicated"] == 3
    assert "only once the panel" in cli("ruling adopt 2", 2)
    assert "not been adopted" in cli("ruling rejudge 2", 2) == cli("ruling ask-again 2", 2)

    for rater in raters:
        work_through(rater, lambda sheet: 2 if len(sheet.item.questions[0].levels) > 2 else 0)
    scripted_runs(study, sastos)
    [tally] = cli("ruling list --json")["rulings"]
    assert (tally["state"], tally["verdict"]) == ("proposed", "overruled")
    assert [example["words"] for example in tally["examples"]] == [OPEN_CASE, "A=b."]
    assert "Reword" in cli("ruling adopt 2", 2)
    for _ in range(2):
        assert "It made rubric 2" in cli("ruling adopt 2 --reword 'It is concern.'")
        assert cli("ruling rejudge 2 --json")["completed"] == 1
    assert [cli("ruling ask-again 2 --json")["rounds"] for _ in range(2)] == [[3], []]
    assert "is adopted" in cli("ruling withdraw 2", 2)
    assert [action.what for action in study.actions.all()] == [
        f"adjudicated condemnation on item {item}",
        "proposed ruling 2, on condemnation",
        "adopted ruling 2",
        "started batch 2: runs judged by phrases",
        "asked the question of ruling 2 again",
        *(f"asked {rater.holder().pseudonym} for more of round 3" for rater in raters),
    ]


@pytest.mark.slow
def test_a_proposal_is_one_researchers_and_can_be_withdrawn(study, raters, cli):
    token_for(study, "One", Role.RESEARCHER)
    propose = "ruling propose condemnation Deplores. --example 'We frown.=3'"
    assert "--by NAME" in cli(propose, 2)
    assert "invite 'Two' --role researcher" in cli(f"{propose} --by Two", 2)
    cli(f"{propose} --by One")
    assert [bool(open_sheets(rater)) for rater in raters] == [False, True]
    assert [cli("ruling withdraw 2 --json")["state"] for _ in range(2)] == ["withdrawn"] * 2
    assert "withdrawn" in cli("ruling adopt 2 --by One", 2)
    assert [action.who for action in study.actions.all()] == ["One", "command line"]


def test_a_mistake_is_named_and_stores_nothing(study, raters, cli):
    items = study.items.all()
    for command, cause in {
        "disputes --question x": "no question 'x'",
        "adjudicate x condemnation 1": "no such item",
        f"adjudicate {items[0].id} x 1": "no question 'x'",
        f"adjudicate {items[0].id} condemnation 9": "no level 9",
        f"adjudicate {items[0].id} condemnation -- -1": "no level -1",
        "propose condemnation Text": "from 1 to 10 examples",
        "propose condemnation Text --example words": "number of the level",
        "propose condemnation Text --example a=1 --item x=1": "no such item",
        "withdraw 1": "no ruling 1",
    }.items():
        assert cause in cli(f"ruling {command}", 2)
    assert (study.items.all(), study.proposals.all(), study.actions.all()) == (items, [], [])
