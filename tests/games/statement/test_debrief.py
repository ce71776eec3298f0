from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.games.statement.state import hold_vote
from annotation.games.statement.zone import open_levels
from annotation.reports.debrief import debriefing
from annotation.scenarios import load_scenario
from tests.games.statement.test_play import GOOD, play, values
from tests.support import edited, scripted_runs


def debrief(sastos, drafts, **how):
    return sastos.game.debrief(play(sastos, drafts, **how), "chair", {})


def titles(found):
    return [lesson.title for lesson in found.lessons]


def test_the_zone_is_what_enumeration_finds_even_with_a_trade_off(sastos):
    def trade_off(data):
        del data["rooms"]
        rule = "attribution <= 2 or (investigation == 3 and not monitoring_narrowed)"
        data["chair"]["rules"].append({"kind": "ceiling", "holds": rule, "needs": "a trade"})

    scenario = edited(sastos, trade_off).scenario
    names = ["attribution", "investigation", "monitoring", "monitoring_narrowed"]
    passing = [
        scores
        for vector in product(range(6), range(6), range(6), range(2))
        if hold_vote(
            scenario, "possible", GOOD | (scores := dict(zip(names, vector, strict=True)))
        ).consensus
    ]
    zone = open_levels(scenario, "possible")
    for scale in names[:3]:
        assert zone[scale] == sorted({scores[scale] for scores in passing})
    assert (zone["investigation"], zone["monitoring"]) == ([3], [0, 1, 2])


def test_a_deadlock_is_placed_on_its_scale_with_who_refuses_each_level(sastos):
    found = debrief(sastos, [GOOD] * 3, version="impossible", forecast="impossible")
    [stuck] = [trace for trace in found.traces if not any(rung.in_zone for rung in trace.rungs)]
    assert stuck.label == "Attribution"
    assert stuck.rungs[3].against == ("Osnesal", "Ogrua")
    assert stuck.rungs[3].drafts == (1, 2, 3)
    assert titles(found) == ["You saw that it could not be done"]


@pytest.mark.slow
@given(values, values, values, st.sampled_from(["possible", "impossible"]))
def test_every_lost_vote_is_explained_and_no_other(sastos, first, second, final, version):
    found = debrief(sastos, [first, second, final], version=version)
    vote = hold_vote(sastos.scenario, version, final)
    against = {name for name, ballot in vote.members.items() if not ballot.accepts} - {"Snuania"}
    assert {name for lost in found.lost for name in lost.who} - {"Your own mandate"} == against
    assert all(lost.remedy for lost in found.lost)
    for member in found.members:
        assert member.accepted == all(need.met for need in member.needs)


def test_a_remedy_gives_up_as_little_as_it_can(sastos):
    final = {"attribution": 3, "condemnation": 5, "investigation": 2}
    remedies = [[r.wording for r in lost.remedy] for lost in debrief(sastos, [final] * 3).lost]
    evidence = "Yes, a current fact with its source"
    assert remedies == [
        ["A domestic inquiry, with outside observers"],
        [evidence],
        ["Condemns", evidence],
    ]


def test_concessions_wishes_and_what_was_left_unclaimed(sastos):
    found = debrief(sastos, [GOOD | {"release": 5}, GOOD, GOOD | {"attribution": 2}])
    [step] = found.conceded
    assert (step.higher.label, step.draft, step.free) == ("Detainees", 2, True)
    assert titles(found) == [
        "The text did too little",
        "A wish is not a condition",
        "Give up only what is asked for",
    ]
    reach = {s.higher.label: s.higher.wording for s in debrief(sastos, [GOOD] * 3).unclaimed}
    assert reach["International law"] == "Human rights in general"
    assert set(reach) == {"International law", "Detainees", "Humanitarian access", "Follow-up"}


@pytest.mark.parametrize(
    ("script", "lesson", "words"),
    [
        (
            "overreaching",
            "You went further than the room would go",
            ("strongest terms", "unequivocally"),
        ),
        ("no-toll", "Put the evidence in the text", ("fire",)),
    ],
)
def test_the_chairs_own_words_are_quoted(study, sastos, script, lesson, words):
    scripted_runs(study, sastos, runs=2)
    [played] = scripted_runs(study, sastos, script)
    found = debriefing(study, played.run.id, "chair")
    quoted = [
        reading.words for lost in found.debrief.lost for reading in lost.found if reading.words
    ]
    assert all(quote in played.state.submissions[-1].draft for quote in quoted)
    assert any(word in quote for quote in quoted for word in words)
    assert lesson in titles(found.debrief)
    assert [(rival.found.n, rival.found.value) for rival in found.rivals] == [(2, 1), (1, 0)]
    assert [rival.found.value for rival in found.published.rivals[:2]] == [1, 0.9]


DETAIL = "The substance was right, and a detail lost it"
TRAPS = {
    ("sastos", "no-toll"): [DETAIL, "Put the evidence in the text"],
    ("embargo", "old-demand"): [DETAIL, "Take out what is no longer true"],
    ("strait", "careless"): [DETAIL],
    ("tariffs", "steel-only"): [DETAIL],
    ("dimming", "wrong-bargain"): ["The text did too little"],
}
USUAL = {
    "careful": "You found common ground",
    "overreaching": "You went further than the room would go",
    "timid": "The text did too little",
}


@pytest.mark.parametrize("name", [name for name, _ in TRAPS])
def test_each_shipped_script_is_told_what_it_did(study, name):
    loaded = load_scenario(name)
    for script in loaded.scenario.scripts:
        [played] = scripted_runs(study, loaded, script)
        found = loaded.game.debrief(played.state, "chair", {})
        if played.state.vote.consensus or script in USUAL:
            assert titles(found)[0] == USUAL.get(script, USUAL["careful"])
        else:
            assert titles(found) == TRAPS[name, script]
        if titles(found)[0] == DETAIL:
            assert found.lost[0].needs in found.lessons[0].text
