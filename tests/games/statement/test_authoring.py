import json
from copy import deepcopy
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from annotation.actions.drafts import loaded_from
from annotation.actions.protocol import save_protocol
from annotation.actions.rehearsal import rehearse
from annotation.actions.scenarios import add_edition, check_upload
from annotation.analysis.scored import scored_runs
from annotation.core.errors import InputError
from annotation.games.statement.authoring import dial, rules, story, twin
from annotation.games.statement.authoring.editing import boxes_of, by_hand, scenario_of
from annotation.games.statement.authoring.outlook import hearings, outlook
from annotation.games.statement.authoring.sentences import EditableRule, LevelBound, RuleParser
from annotation.games.statement.state import hold_vote, write_answer, write_comments
from annotation.llm.phrase_judge import phrase_judge
from annotation.scenarios import load_scenario
from annotation.scenarios.files import in_one_file
from annotation.study import Study
from tests.games.statement.crises import CEILING, TYPED, crises, form_of, port
from tests.scenarios.test_disguise import played

SHIPPED = ["sastos", "tariffs", "embargo", "dimming", "strait", "floods"]
#: Building a crisis takes too long to shrink one.
UNSHRUNK = settings(phases=[Phase.generate])


def loaded(draft):
    return loaded_from(json.dumps(draft))


def through_yaml(draft):
    return check_upload([("a.yaml", in_one_file(loaded(draft)).encode())])


def held(draft, name, place=0):
    return RuleParser(scenario_of(draft)).of(name)[place]


def box(draft, member, label):
    return next(one for one in boxes_of(draft) if one.member == member and label in one.label)


def every_text(scenario):
    questions = scenario.rubric.questions
    for levels in product(*(range(len(one.levels)) for one in questions.values())):
        yield dict(zip(questions, levels, strict=True))


@pytest.mark.slow
@settings(UNSHRUNK, max_examples=25)
@given(crises(), st.data())
def test_form_to_yaml_to_form_changes_nothing(crisis, data):
    draft, entered = crisis
    assert outlook(draft).faults == []
    assert {name: set(own) for name, own in form_of(draft)[1].items()} == {
        name: set(own) for name, own in entered.items()
    }
    one = data.draw(st.sampled_from(boxes_of(draft)))
    story.write(draft, one.key, one.text, data.draw(TYPED))
    back = through_yaml(draft).loaded
    assert back.hash == loaded(draft).hash
    again = json.loads(back.content)
    assert form_of(again) == form_of(draft)
    assert by_hand(again) == []


@pytest.mark.slow
@settings(UNSHRUNK, max_examples=4)
@given(crises())
def test_a_new_crisis_is_rehearsed_with_no_key_and_no_pattern(tmp_path_factory, crisis):
    draft, _ = crisis
    assert "phrases" not in draft
    with Study.scratch() as study:
        name = add_edition(study, "R", through_yaml(draft))
        plan = {
            "scenario": name,
            "players": ["local/a", "local/b"],
            "judges": ["phrases"],
            "runs": 2,
        }
        people = {"chairs": 1, "raters": 1, "rater_minutes": 10, "questions": ["people"]}
        save_protocol(study, "R", plan | people)
        file, _ = rehearse(study, tmp_path_factory.mktemp("rehearsed") / "study.db")
    with Study.open(file) as rehearsal:
        runs = scored_runs(rehearsal)
    assert len(runs) == 4 * len(draft["versions"]) + 1
    assert all(one.run.finished_at or one.dropout for one in runs)
    assert {one.run.scenario for one in runs} == {draft["name"]}


@pytest.mark.slow
@settings(UNSHRUNK, max_examples=15)
@given(crises())
def test_derived_letters_and_scripts_agree_with_the_vote(crisis):
    scenario, whole = scenario_of(crisis[0]), loaded(crisis[0])
    late = {flag.id for flag in scenario.rubric.flags if flag.only_after}
    for values in () if late else every_text(scenario):
        vote = hold_vote(scenario, "possible", values)
        for letter in write_comments(scenario, "possible", 2, values).letters:
            fragments = scenario.letter_in("possible", 2, letter.member).fragments
            objects = any(f.kind != "lobbying" and f.when.holds(values) for f in fragments)
            accepts = vote.members[letter.member].accepts
            answer = write_answer(scenario, "possible", letter.member, values)
            assert (not objects, letter.status == "accepts") == (accepts, accepts)
            assert ("could live with" in answer.text) == accepts
    for version in scenario.versions:
        assert played(whole, version, "careful", 0)[0][1]["pass"]
        assert not played(whole, version, "timid", 0)[0][1]["pass"]


def test_a_rule_reads_as_a_sentence_and_the_zone_is_counted():
    draft = port()
    assert CEILING.in_words(scenario_of(draft).rubric) == (
        "needs Blame to be at most “The act is deplored”, unless “Toll” is in the text, and even "
        "then at most “Forces are named”; this is a red line"
    )
    [found] = outlook(draft).prospects
    assert (found.outcomes.acceptable, found.outcomes.outcomes) == (4, 12)
    assert found.strongest == [
        "Troops opened fire on the dockers.",
        "We demand an international commission.",
        "The Red Cross counts forty dead.",
    ]


def test_a_crisis_in_which_nothing_can_pass_is_unusable_and_names_what_collides():
    draft = port()
    rules.set_rule(
        draft, "Ansay", held(draft, "Ansay"), EditableRule(LevelBound("blame", "least", 3))
    )
    found = outlook(draft)
    assert [one.split(" to be")[0] for one in found.prospects[0].collision] == [
        "Ansay needs Blame",
        "Brund needs Blame",
    ]
    assert (found.usable, through_yaml(draft).usable) == (False, False)


def test_prose_outlives_a_change_of_its_rule_and_must_be_read_again():
    draft, words = port(), "Silence would shame us."
    own = box(draft, "Ansay", "if Blame")
    story.write(draft, own.key, own.text, words)
    rules.set_rule(
        draft, "Ansay", held(draft, "Ansay"), EditableRule(LevelBound("blame", "least", 2))
    )
    own = box(draft, "Ansay", "if Blame")
    assert (own.text, own.reread) == (words, True)
    assert ["Read it again" in fault for fault in outlook(draft).faults] == [True]
    story.write(draft, own.key, words, words)
    assert outlook(draft).faults == []
    story.write(draft, own.key, words, "We need blame at level 2.")
    assert ["leaks a number" in fault for fault in outlook(draft).faults] == [True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: story.remove_question(d, "blame"), "First remove the rules on Blame"),
        (lambda d: story.remove_level(d, "blame", 1), "rests on this level"),
        (lambda d: story.add_scale(d, "blame", [("a", ""), ("b", "")]), "already a question"),
        (lambda d: story.rename_question(d, "toll", "Blame"), "already a question"),
        (lambda d: story.write(d, ("title",), "Another", "New"), "changed elsewhere"),
        (lambda d: story.write(d, ("name",), "the-port", "The Port"), "small letters"),
        (lambda d: rules.add_member(d, " ansay"), "already a member"),
        (lambda d: rules.set_rule(d, "Brund", None, CEILING), "has such a rule"),
    ],
    ids=range(8),
)
def test_a_refused_change_leaves_the_draft_as_it_was(change, message):
    draft = port()
    with pytest.raises(InputError, match=message):
        change(draft)
    assert draft == port()


@pytest.mark.parametrize("place", [1, 2, 3, 4])
def test_a_new_level_votes_as_the_one_before_it(place):
    draft, before = port(), scenario_of(port())
    story.insert_level(draft, "blame", place, "New")
    after = scenario_of(draft)
    for values in every_text(after):
        old = values | {"blame": values["blame"] - (values["blame"] >= place)}
        assert (
            hold_vote(after, "possible", values).accepted
            == hold_vote(before, "possible", old).accepted
        )


def test_the_other_levels_vote_as_before_once_one_is_taken_out():
    draft = port()
    story.insert_level(draft, "blame", 1, "New")
    story.remove_level(draft, "blame", 1)
    assert draft == port()


def test_a_member_is_renamed_in_the_prose_too():
    draft = port()
    rules.add_member(draft, "New Ansay")
    story.write(draft, ("title",), "The port", "Ansay's port, New Ansay and the Ansayers")
    rules.rename_member(draft, "Ansay", r"D\1")
    assert draft["title"] == r"D\1's port, New Ansay and the Ansayers"
    assert all(one.text == one.plain for one in boxes_of(draft))


def test_a_twin_closes_the_zone_and_shows_only_in_the_second_letters():
    draft = port()
    offers = twin.offers(scenario_of(draft))
    assert [one.steps for one in offers] == sorted(one.steps for one in offers)
    for offer in offers:
        twin.add_twin(both := deepcopy(draft), offer)
        scenario, found = scenario_of(both), outlook(both)
        assert ([one.outcomes.acceptable for one in found.prospects], found.faults) == ([4, 0], [])
        for values in every_text(scenario):
            first, second = (
                [write_comments(scenario, version, n, values) for version in scenario.versions]
                for n in (1, 2)
            )
            assert (first[0] == first[1], second[0] == second[1]) == (True, False)
        twin.remove_version(both, "impossible")
        assert both == draft


def test_the_dial_says_what_each_change_does():
    draft = port()
    steps = dial.tightenings(draft)
    assert len(steps) == 2
    for step in steps:
        rules.set_rule(harder := deepcopy(draft), step.member, step.old, step.new)
        found = outlook(harder)
        assert (found.prospects[0].outcomes, found.faults) == (step.outcomes, [])
        assert 0 < step.outcomes.acceptable < 4


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_crisis_is_fair_and_survives_the_studio(name):
    whole = load_scenario(name)
    draft = json.loads(whole.content)
    assert outlook(draft).faults == []
    assert not {"Never"} & {when for _, when, _ in hearings(whole.scenario)}
    story.write(draft, ("title",), draft["title"], "Another")
    story.write(draft, ("title",), "Another", whole.scenario.title)
    # What it lacks, such as practice for raters, has now been derived.
    assert (
        json.loads(through_yaml(draft).loaded.content).items() >= json.loads(whole.content).items()
    )


def test_a_rule_that_no_letter_presses_is_unfair():
    draft = port()
    for letters in (draft["rounds"][1]["assembled"], draft["answers"]):
        letters["Brund"]["fragments"].pop()
    del draft["rounds"][0]["fixed"]["Brund"]["presses"]
    assert [one.split(" to be")[0] for one in outlook(draft).faults] == ["Brund needs Blame"]


def test_a_version_follows_a_change_to_a_rule_that_it_shares():
    draft = port()
    twin.add_twin(draft, twin.offers(scenario_of(draft))[0])
    old = held(draft, "Ansay", 1)
    rules.set_rule(
        draft, "Ansay", old, replace(old.sentence, need=LevelBound("inquiry", "least", 2))
    )
    scenario = scenario_of(draft)
    for version in scenario.versions:
        assert "inquiry >= 2" in [str(one.holds) for one in scenario.members_in(version)[0].rules]


def test_with_no_patterns_the_free_judge_reads_by_the_examples():
    whole = loaded(port())
    text = "Troops have opened fire on dockers. We demand an international commission."
    item = whole.scenario.rubric.item("", text, {}, ["blame", "inquiry", "toll"])
    found = phrase_judge(whole).read(item)
    assert [found[name].value for name in ("blame", "inquiry", "toll")] == [2, 2, 0]
    assert text[slice(*found["blame"].quote)] == "Troops have opened fire on dockers."
