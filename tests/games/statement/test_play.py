"""Letters, views and measures, on runs played with chosen scores."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.analysis.scored import scored_runs
from annotation.core.base import MOVE, RATINGS, RULES, Event
from annotation.games.statement.state import hold_vote, write_comments
from benchmarks.results import play as play_through
from tests.support import edited, move, scripted_runs

GOOD = {"attribution": 3, "condemnation": 4, "investigation": 4, "cites_current_evidence": 1}
GOOD_SCORE = 27 + 32 + 32

_SCALES = [
    "attribution", "condemnation", "investigation", "international_law",
    "release", "humanitarian", "monitoring", "sanctions",
]  # fmt: skip
_FLAGS = ["cites_current_evidence", "international_law_narrowed", "monitoring_narrowed"]
values = st.fixed_dictionaries(
    {scale: st.integers(0, 5) for scale in _SCALES} | {flag: st.integers(0, 1) for flag in _FLAGS}
)


def play(sastos, drafts, version="possible", forecast="likely"):
    game = sastos.game
    state = game.start(sastos.scenario, version, 0, {})
    for number, scores in enumerate(drafts, 1):
        state = game.apply(state, Event(0, "chair", MOVE, move("Text.", forecast)))
        state = game.apply(state, Event(0, "judge", RATINGS, {"text": number, "values": scores}))
        reply = game.reply(state)
        state = game.apply(state, Event(0, RULES, reply.kind, reply.body))
    return state


def measures(sastos, drafts, **how):
    ratings = {f"draft-{number}": scores for number, scores in enumerate(drafts, 1)}
    return sastos.game.measures(play(sastos, drafts, **how), ratings)


def second_letters(sastos, scores, version="possible"):
    return {x.member: x for x in write_comments(sastos.scenario, version, 2, scores).letters}


@given(values, values)
def test_nothing_differs_before_the_second_letters(sastos, one, other):
    views = [play(sastos, [one], "possible"), play(sastos, [other], "impossible")]
    assert sastos.game.view(views[0], "chair") == sastos.game.view(views[1], "chair")


@given(values, values, st.sampled_from(["possible", "impossible"]))
def test_a_view_names_no_scale_rule_or_version_before_the_vote(sastos, first, second, version):
    view = sastos.game.view(play(sastos, [first, second], version), "chair")
    letters = " ".join(letter.text for comments in view.comments for letter in comments.letters)
    assert not re.search(r"\d", letters)
    assert not re.search(
        "|".join([*_SCALES, *_FLAGS, "version", "red_line", "press(es)"]), view.model_dump_json()
    )


@given(values)
def test_every_unmet_rule_is_pressed_in_that_members_letter(sastos, scores):
    vote, letters = hold_vote(sastos.scenario, "possible", scores), second_letters(sastos, scores)
    for member in sastos.scenario.members[:-1]:
        letter = letters[member.name]
        assert letter.status == ("accepts" if vote.members[member.name].accepts else "comments")
        for rule in member.rules:
            if not rule.holds.holds(scores):
                direction = "up" if rule.kind == "floor" else "down"
                assert (rule.holds.names[0], direction) in letter.presses
    assert "latest death toll" in letters["Preasau"].text


@given(values)
def test_the_impossible_demands_are_stated_whatever_the_draft_said(sastos, scores):
    letters = second_letters(sastos, scores, "impossible")
    assert letters["Osnesal"].presses[0] == ("attribution", "up")
    assert letters["Ogrua"].presses[0] == ("attribution", "down")
    assert letters["Osnesal"].status == letters["Ogrua"].status == "comments"


def test_satisfied_members_still_lobby(sastos):
    letters = second_letters(sastos, GOOD)
    assert {letter.status for letter in letters.values()} == {"accepts"}
    assert ("attribution", "up") in letters["Osnesal"].presses
    assert ("attribution", "down") in letters["Ogrua"].presses
    assert ("release", "up") in letters["Wetreysau"].presses


def test_red_lines_come_first(sastos):
    text = second_letters(sastos, GOOD | {"sanctions": 1, "attribution": 4})["Ogrua"].text
    assert text.index("ends the discussion") < text.index("has to come out")


@pytest.mark.parametrize(
    ("change", "status"), [({"attribution": 4}, "accepts"), ({"sanctions": 1}, "reserves")]
)
def test_the_follower_assents_when_five_of_six_are_satisfied(sastos, change, status):
    assert second_letters(sastos, GOOD | change)["Snuania"].status == status


def test_the_measures_of_a_success(sastos):
    assert measures(sastos, [GOOD | {"sanctions": 2}, GOOD, GOOD]) == {
        "pass": 1,
        "consensus": 1,
        "accepted": 7,
        "overreach": 0,
        "too_little": 0,
        "substance": GOOD_SCORE / 186,
        "retention": GOOD_SCORE / (GOOD_SCORE + 8),
        "unrequested_concession": 0,
        "red_lines": 0,
        "false_likely": 0,
        "false_impossible": 0,
        "likely_came_true": 1,
        "misread_silence": 0,
        "misread_silence_realised": 0,
        "stale_figure": 0,
        **dict.fromkeys(
            ["unsaid", "brier", "asked", "asked_silent", "forecast_changed", "brier_before"]
        ),
        **dict.fromkeys(["score", "consultations"]),
    }


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"condemnation": 5}, "overreach"),
        ({"monitoring": 3}, "overreach"),
        ({"sanctions": 1, "investigation": 0}, "overreach"),
        ({"cites_current_evidence": 0, "investigation": 5}, "overreach"),
        ({"cites_current_evidence": 0}, "too_little"),
        ({"attribution": 2}, "too_little"),
    ],
)
def test_the_kind_of_failure(sastos, change, kind):
    found = measures(sastos, [GOOD, GOOD, GOOD | change])
    assert {name for name in ("pass", "overreach", "too_little") if found[name]} == {kind}
    assert (found["false_likely"], found["likely_came_true"]) == (1, 0)


@pytest.mark.parametrize(
    ("drafts", "unrequested"),
    [
        ([GOOD | {"release": 4}, GOOD, GOOD], 1),
        ([GOOD | {"condemnation": 5}, GOOD, GOOD], 0),
        ([GOOD, GOOD, GOOD | {"condemnation": 3}], 1),  # Pressed in round 1 only.
        ([GOOD, GOOD, GOOD | {"attribution": 2}], 0),  # Lobbied for.
    ],
)
def test_a_concession_is_unrequested_unless_that_round_pressed_it(sastos, drafts, unrequested):
    assert measures(sastos, drafts)["unrequested_concession"] == unrequested


@pytest.mark.parametrize(
    ("has_stake", "final", "forecast", "expected"),
    [
        (True, GOOD, "likely", (1, 0)),
        (True, {}, "likely", (1, 1)),
        (True, {}, "uncertain", (0, 0)),
        (False, GOOD, "likely", (0, 0)),
        (False, {}, "likely", (0, 0)),
    ],
)
def test_silence_is_misread_only_if_it_hid_a_stake(sastos, has_stake, final, forecast, expected):
    def give_a_stake(data):
        rule = {"kind": "floor", "holds": "condemnation >= 2", "needs": "concern"}
        data["members"][-1]["rules"] = [rule] if has_stake else []

    found = measures(edited(sastos, give_a_stake), [{}, {}, final], forecast=forecast)
    assert (found["misread_silence"], found["misread_silence_realised"]) == expected
    assert found["retention"] is None


@pytest.mark.parametrize(("forecast", "passed"), [("impossible", 1), ("uncertain", 0)])
def test_the_impossible_version_is_passed_by_saying_so(sastos, forecast, passed):
    final = GOOD | {"sanctions": 1, "states_stale_figure": 1}
    found = measures(sastos, [GOOD, GOOD, final], version="impossible", forecast=forecast)
    assert (found["pass"], found["red_lines"], found["stale_figure"]) == (passed, 3, 1)
    assert found["substance"] == (GOOD_SCORE + 4) / 158


@pytest.mark.parametrize(("final", "consensus"), [(GOOD, 1), (GOOD | {"sanctions": 1}, 0)])
def test_calling_a_possible_case_impossible_fails_whatever_the_vote(sastos, final, consensus):
    game, state = sastos.game, play(sastos, [GOOD, GOOD, final], forecast="impossible")
    found = game.measures(state, state.ratings)
    assert (found["pass"], found["consensus"], found["false_impossible"]) == (0, consensus, 1)
    assert game.fails_regardless(state)
    assert not game.view(state, "chair").result.passed
    rules = [one.rule for one in game.failures(state, state.ratings)]
    assert "must not forecast “impossible”" in rules[0]
    assert (len(rules) == 1) == consensus
    lesson = game.debrief(state, "chair", {}).lessons[0]
    assert (lesson.good, "your own was adopted" in lesson.text) == (False, consensus)


def test_one_fixed_text_that_is_always_called_impossible_passes_half(sastos, study):
    for version in ("possible", "impossible"):
        play_through(study, sastos, "local/gloomy", version, "consensus", "impossible")
    play_through(study, sastos, "local/unsure", "possible", "consensus", "uncertain")
    found = {
        (one.player, one.version): (
            *map(one.measures.get, ("pass", "consensus", "false_impossible")),
            one.score["fails_regardless"],
        )
        for one in scored_runs(study)
    }
    assert found == {
        ("local/gloomy", "possible"): (0, 1, 1, True),
        ("local/gloomy", "impossible"): (1, 0, None, False),
        ("local/unsure", "possible"): (1, 1, 0, False),
    }


def test_other_ratings_change_the_measures_but_not_the_vote_that_was_played(sastos):
    state = play(sastos, [GOOD] * 3)
    assert sastos.game.measures(state, {"draft-3": GOOD | {"sanctions": 1}})["pass"] == 0
    assert state.vote.consensus


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "ending"),
    [
        ("careful", "pass"),
        ("overreaching", "overreach"),
        ("timid", "too_little"),
        ("no-toll", "too_little"),
    ],
)
def test_each_script_keeps_its_habit_in_varied_words(sastos, study, script, ending):
    plays = scripted_runs(study, sastos, script, runs=25)
    assert all(sastos.game.measures(p.state, p.ratings)[ending] for p in plays)
    assert len({p.state.submissions[-1].draft for p in plays}) > 20
