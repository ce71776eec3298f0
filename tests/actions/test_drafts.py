import json
import re
from functools import partial
from pathlib import Path

import pytest

from annotation.actions import drafts
from annotation.actions.desk import Role
from annotation.actions.drafts import begin_draft, loaded_from, use_draft
from annotation.actions.people import invite_person
from annotation.actions.scenarios import scenario_labels
from annotation.core.errors import InputError, ModelError, PenholderError
from annotation.games.statement.authoring import drafting, rules, story
from annotation.games.statement.authoring.editing import boxes_of
from annotation.games.statement.authoring.effects import effects
from annotation.games.statement.authoring.outlook import outlook
from annotation.games.statement.authoring.sentences import EditableRule, LevelBound
from annotation.play.batch import conduct
from annotation.play.plan import Plan
from annotation.play.playing import Playing
from annotation.reports.failures import failures_of, separating_table
from annotation.reports.printed import today
from annotation.reports.roster import roster
from annotation.scenarios import load_scenario
from annotation.scenarios.files import in_one_file
from annotation.study.drafts import KEPT
from tests.cli.test_commands import cli  # noqa: F401
from tests.games.statement.crises import outline, port
from tests.vendor_server import completion, submission

BY, WRITER = "command line", "openai/gpt-6.1-sol"


@pytest.fixture
def draft(study):
    return drafts.begin_draft(study, BY, port(), new=True)


def content(study, draft):
    return json.loads(study.drafts.get(draft).content)


def retitle(study, draft, title):
    drafts.change_draft(study, BY, draft, lambda one: one.update(title=title))


def test_a_double_click_begins_one_draft_and_a_new_crisis_takes_no_shipped_name(study, draft):
    assert drafts.begin_draft(study, BY, port(), new=True) == draft
    other = drafts.begin_draft(study, BY, story.blank("Sastos", ["Ansay"]), new=True)
    assert content(study, other)["name"] == "sastos-2"


def test_changes_are_undone_and_redone_once_each(study, draft):
    for n in range(KEPT + 5):
        retitle(study, draft, f"Title {n}")
    revision = study.drafts.get(draft).revision
    for _ in range(2):
        drafts.step_draft(study, BY, draft, revision, back=True)
    assert content(study, draft)["title"] == f"Title {KEPT + 3}"
    drafts.step_draft(study, BY, draft, revision - 1, back=False)
    assert content(study, draft)["title"] == f"Title {KEPT + 4}"
    while (stored := study.drafts.get(draft)).can_undo:
        drafts.step_draft(study, BY, draft, stored.revision, back=True)
    assert content(study, draft)["title"] == "Title 4"
    retitle(study, draft, "Anew")
    assert not study.drafts.get(draft).can_redo


def test_a_change_that_another_overtakes_is_made_on_top_of_it(study, draft):
    def slow(one):
        retitle(study, draft, "From the other tab")
        rules.add_member(one, "Dorn")

    drafts.change_draft(study, BY, draft, slow)
    found = content(study, draft)
    assert (found["title"], found["members"][-1]["name"]) == ("From the other tab", "Dorn")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: [", "line 1"),
        (in_one_file(load_scenario("price")), "no scenario of the statement game"),
        (in_one_file(load_scenario("floods")) + f"written_by: {'a' * 500_000}", "at most 500,000"),
    ],
    ids=range(3),
)
def test_a_bad_file_does_not_take_a_drafts_place(study, draft, text, message):
    with pytest.raises(PenholderError, match=message):
        drafts.replace_from_upload(study, BY, draft, [("a.yaml", text.encode())])
    assert content(study, draft) == port()


def test_editions_have_names_and_dates_and_the_roster_says_who_has_which(study, draft):
    pilot = drafts.use_draft(study, BY, draft, "Pilot")
    assert drafts.use_draft(study, BY, draft, "Pilot") == pilot
    retitle(study, draft, "The harbour")
    with pytest.raises(InputError, match="already an edition called"):
        drafts.use_draft(study, BY, draft, "pilot")
    assert list(study.snapshots.own()) == [pilot]
    second = drafts.use_draft(study, BY, draft, "")
    drafts.discard_draft(study, BY, draft)
    named = [f"the-port (Pilot, {today()})", f"the-port (edition 2, {today()})"]
    assert scenario_labels(study)[pilot] == f"{named[0]}: The port"
    for person, edition in (("A", pilot), ("B", second), ("C", "sastos")):
        terms = {"scenario": edition, "judge": "phrases"}
        invite_person(study, BY, person, Role.CHAIR, "http://localhost", terms, None)
    assert [row.cases for row in roster(study, Role.CHAIR)] == [named[:1], named[1:], ["sastos"]]


def test_a_pilot_shows_which_rules_separated_the_players_of_each_edition(study, draft, vendor):
    texts = {
        "a": "We deplore the shooting at the port. We urge the courts to establish the facts.",
        "b": "We deplore the shooting at the port.",
    }
    vendor.script = lambda request: completion(request, submission(texts[request.model]))
    harder = EditableRule(LevelBound("toll", "least", 1))
    for edition in ("Pilot", "Harder"):
        name = drafts.use_draft(study, BY, draft, edition)
        plan = Plan(scenario=name, players=["local/a", "local/b"], judges=["phrases"], runs=2)
        conduct(study, Playing(plan, study=study))
        if edition == "Pilot":
            drafts.change_draft(
                study, BY, draft, lambda d: rules.set_rule(d, "Brund", None, harder)
            )
    rows = separating_table(failures_of(study, "the-port")).rows
    assert [[row[0].split()[0], *row[1:]] for row in rows] == [
        [
            "Ansay",
            "the-port (Harder), possible",
            "2 of 4",
            "0",
            "local/b: 2 of 2",
            "local/a: 0 of 2",
        ],
        [
            "Ansay",
            "the-port (Pilot), possible",
            "2 of 4",
            "2",
            "local/b: 2 of 2",
            "local/a: 0 of 2",
        ],
        ["Brund", "the-port (Harder), possible", "4 of 4", "2", "All alike", "All alike"],
    ]


def test_a_models_crisis_goes_through_the_same_checks_and_is_paid_for_once(study, vendor):
    replies = iter([outline(floor=3), outline()])
    vendor.script = lambda request: completion(request, next(replies))
    asks = [(drafting.outline_prompt("A shooting at a port."), drafting.read_outline)]
    [first], [again] = (drafts.ask_writer(study, BY, WRITER, asks) for _ in range(2))
    assert (outlook(first).faults, again, len(vendor.requests)) == ([], first, 2)
    assert "no text can pass, since Ansay needs Blame" in vendor.requests[1].user


def test_a_model_words_only_what_the_author_has_not(study, vendor):
    draft, words = port(), ["We need blame at level 2.", "Our capital is clear."]
    own = drafting.unwritten(draft, "Ansay")[0]
    story.write(draft, own.key, own.text, "My own words.")

    def reply(request):
        numbers, text = (
            set(re.findall(r"passage-(\d+)", request.user)),
            words[len(vendor.requests) > 1],
        )
        return completion(request, json.dumps(dict.fromkeys(numbers, text)))

    vendor.script = reply
    read = partial(drafting.read_prose, draft, "Ansay")
    [texts] = drafts.ask_writer(study, BY, WRITER, [(drafting.prose_prompt(draft, "Ansay"), read)])
    drafting.enter_prose(draft, texts, WRITER)
    assert {box.text for box in boxes_of(draft) if box.member == "Ansay"} == {
        "My own words.",
        words[1],
    }
    assert (draft["written_by"], outlook(draft).faults) == (WRITER, [])


def test_a_model_that_writes_nothing_usable_is_named(study, vendor):
    vendor.script = lambda request: completion(request, outline(members=[]))
    asks = [(drafting.outline_prompt("A port."), drafting.read_outline)]
    with pytest.raises(ModelError, match="wrote nothing that could be used: members"):
        drafts.ask_writer(study, BY, WRITER, asks)


def said_of(draft, change):
    before = json.loads(json.dumps(draft))
    change(draft)
    return " ".join(effects(before, draft, (outlook(before), outlook(draft))))


@pytest.mark.slow
def test_the_studio_says_what_an_edit_did(sastos):
    draft = json.loads(sastos.content)
    said = said_of(draft, lambda d: story.insert_level(d, "sanctions", 1, "A new level"))
    assert "Ogrua needs Sanctions to be at most “A new level”" in said
    was, now = re.search(r"can pass went from ([\d,]+) to ([\d,]+)", said).groups()
    assert int(now.replace(",", "")) == 2 * int(was.replace(",", ""))
    said = said_of(draft, lambda d: rules.remove_member(d, "Pepryae"))
    assert re.search("Please reword “Mandate”, which still says .*“Pepryae” and “all seven”", said)
    assert said_of(draft, lambda d: story.write(d, ("title",), d["title"], "Another")) == ""


def test_an_unchanged_draft_renames_no_edition_and_its_file_can_be_checked(study, cli):  # noqa: F811
    draft = begin_draft(study, "R", port() | {"title": "Ж" * 150})
    use_draft(study, "R", draft, "Pilot")
    with pytest.raises(InputError, match="since “Pilot”"):
        use_draft(study, "R", draft, "Main")
    Path("port.yaml").write_text(in_one_file(loaded_from(study.drafts.get(draft).content)))
    assert cli("scenario check port.yaml --json")["scenario"] == "the-port"


def test_a_drafts_length_is_counted_in_characters(study):
    draft = port()
    draft["rubric"]["background"] = "Порт закрыт. " * 14_000
    assert study.drafts.get(begin_draft(study, "R", draft))
