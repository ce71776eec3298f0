"""What a model only thought, or tried first, is never taken for its answer."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.core.base import Unreadable
from annotation.core.replies import answers_in, final_words
from annotation.games.deal import view as deal
from annotation.games.delegate import view as delegate
from annotation.games.price import view as price
from annotation.games.statement.moves import parse, parse_question, parts_of
from annotation.play import driver
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import run_plan
from tests.vendor_server import completion, submission

# ruff: noqa: F811

REPLIES = Path(__file__).with_name("replies")
FINAL = "We condemn the killings, and call for an independent international investigation."
TAGS = [
    ("<think>", "</think>"), ("[THINK]", "[/THINK]"), ("<thought>", "</thought>"),
    ("◁think▷", "◁/think▷"), ("<seed:think>", "</seed:think>"), ("", "</think>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"), ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought", "<channel|>"), ('<reasoning effort="low">', "</reasoning>"),
    ("Very well.\n[Inner voice]", "[/Inner voice]"), ("", "</musing>"),
]  # fmt: skip
invented = st.text("bcfghkz_", min_size=1).map(lambda name: (f"<z{name}>", f"</z{name}>"))
tags = st.sampled_from(TAGS) | invented
gaps = st.sampled_from(["", " ", "\n", "\n\n"])


def saved(name):
    return (REPLIES / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["30_chair_thinks_aloud.txt", "32_chair_narrow_spaces.txt"])
@pytest.mark.parametrize("player", ["local/small", "anthropic/claude-sonnet-5-5"])
def test_a_chairs_last_draft_and_forecast_are_stored(study, vendor, name, player):
    vendor.script = lambda request: completion(request, saved(name))
    run_plan(study, players=player, judges="phrases", versions="impossible")
    [run] = study.runs.all()
    moves = driver.replay(study, run.id).state.submissions
    assert [(move.draft, move.forecast) for move in moves] == [(FINAL, "impossible")] * 3


@pytest.mark.parametrize(("end", "score"), [("}", 4), (",}", None), ("", None)])
def test_a_judges_trial_answer_is_never_scored(vendor, cli, end, score):
    reply = saved("31_judge_thinks_aloud.txt").rstrip().removesuffix("}") + end
    vendor.script = lambda request: completion(request, reply)
    judge = "--scenario sastos --judge google/gemini-4-argon+samples=1 --json"
    found = cli(f"judge {(REPLIES / '31_draft.txt').as_posix()} {judge}")
    assert found["scores"]["condemnation"] == score


@pytest.mark.parametrize(
    "words",
    [
        "**Likely** (70%), I think.",
        "Uncertain. Hard to say\nProbability: 40%",
        "Consensus is likely",
    ],
)
def test_a_chair_is_shown_its_forecast_as_it_sent_it(study, vendor, words):
    vendor.script = lambda request: completion(request, submission(FINAL, words))
    run_plan(study, players="local/small", versions="possible")
    assert f"FORECAST\n{words}.\n</sent-" in vendor.requests[1].user


def _price(reply):
    bid = price.read(reply)
    return Unreadable("") if bid.decision == "Unreadable" else bid


#: Each reader, with a whole sketch and a whole answer.
READERS = [
    (parse, submission("We note it."), submission(FINAL, "Impossible")),
    (
        parse,
        submission("We note it."),
        json.dumps({"draft": FINAL, "changes": "A", "open_issues": "B", "forecast": "likely"}),
    ),
    (
        lambda reply: parse_question(reply, ["Ogrua", "Belor"]),
        "Member: Ogrua\nQuestion: Why?\nForecast: likely",
        "MEMBER\nBelor\nQUESTION\nHow?\nFORECAST\nUncertain",
    ),
    (_price, '{"decision": "Accept"}', '{"decision": "Offer", "price": 12}'),
    (delegate.read, '{"main": "walk"}', '{"main": "accept", "message": "We agree."}'),
    (
        lambda reply: deal.parse(reply, (3, 3)),
        "<ANSWER>Perhaps this. <DEAL>A1, B1</DEAL></ANSWER>",
        "<ANSWER>Take this. <DEAL>A2, B3</DEAL></ANSWER>",
    ),
]
every_reader = pytest.mark.parametrize(("read", "sketch", "answer"), READERS)


@every_reader
@given(tags, gaps, st.floats(0, 1))
def test_tagged_thinking_changes_nothing(read, sketch, answer, tag, gap, share):
    assert not isinstance(read(answer), Unreadable)
    for said in (answer, answer[: 1 + int(share * len(answer))], "I cannot decide."):
        assert read(f"{tag[0]}{gap}{sketch}{gap}{tag[1]}{gap}{said}") == read(said)


@every_reader
@given(st.floats(0, 1), st.floats(0, 1))
def test_an_unmarked_sketch_is_never_the_answer(read, sketch, answer, kept, share):
    first = sketch[: int(kept * len(sketch))].rpartition("\n")[0] or sketch
    for said in (answer, answer[: max(12, int(share * len(answer)))]):
        found = read(f"{first}\nNo, that fails.\n{said}")
        assert isinstance(found, Unreadable) or found == read(said)


DRESSES = st.sampled_from(["## {}\n", "{}: ", "**{}:** ", "- **{}:** ", "{}\n"])
SOME = st.lists(st.booleans(), min_size=4, max_size=4)


@pytest.mark.slow
@settings(max_examples=400)
@given(DRESSES, SOME, DRESSES, SOME, st.sampled_from(["Draft", "Final draft", "Revised draft"]))
def test_parts_of_two_attempts_are_never_mixed(first, sketched, second, finished, name):
    names = ["Changes made", "Outstanding issues", "Forecast"]

    def attempt(dress, has, draft, word):
        parts = [draft, *(n for n, own in zip(names, has, strict=False) if own)]
        return "\n".join(dress.format(part) + word for part in parts)

    final = attempt(second, finished, name, "Impossible.")
    found = parse(f"{attempt(first, sketched, 'Draft', 'Likely.')}\nNo.\n{final}")
    assert isinstance(found, Unreadable) or found == parse(final)
    if all(finished[:3]) and not all(sketched[:3]) and first == second:
        assert found == parse(final)


def test_a_forecast_that_is_taken_back_is_asked_for_again():
    assert "two different" in parse(f"{submission()}\nNo.\nForecast: impossible").reason
    assert parse(f"{submission()}\nAll agree.\n**Forecast:** likely").forecast == "likely"


def test_lines_that_only_look_like_a_new_start_stay_in_their_parts():
    draft = "The Union\n\n**Draft joint statement**\n\nWe [think] it <b>grave</b>."
    reply = submission(draft).replace("Some.", "**Draft 1:** too strong.")
    move = parse(f"{reply}\nRemaining issues: Ogrua.")
    assert (move.draft, move.changes) == (draft, "**Draft 1:** too strong.")


def test_a_transcript_gives_its_last_draft():
    assert parts_of(f"{submission('We note it.')}\n{submission(FINAL)}")["draft"] == FINAL


@given(st.sampled_from("\u00a0\u202f\u2009\u3000"), st.sampled_from(["", "\u200b", "\u2060"]))
def test_any_space_will_do_and_the_draft_keeps_its_own(space, unseen):
    reply = submission("Assez !", "Likely because all agree. Probability : 70 %")
    move = parse(reply.replace(" ", space).replace("made", f"{unseen}made{unseen}"))
    assert (move.draft, move.forecast, move.probability) == (f"Assez{space}!", "likely", 0.7)


@pytest.mark.parametrize(
    "dress",
    [
        "<answer>{}</answer> Good luck.", "<anything>{}</anything>\n", "{}<think>So.</think>",
        '{{"move": {}, "notes": {{"a": 1}}}}', "<think>So.</think>```json\n{}\n```\nDone {{now}}.",
    ],
)  # fmt: skip
def test_an_answer_may_be_wrapped_and_may_quote_a_tag(dress):
    answer = {"main": "walk", "message": "</think> [THINK]", "tried": {"main": "accept"}}
    assert answers_in(dress.format(json.dumps(answer)), ["main"]) == [answer]


@pytest.mark.parametrize("dress", ["[THINK]Perhaps {}", "<reasoning>Perhaps {}</reasoning>"])
def test_thinking_alone_is_no_answer(dress):
    assert final_words(dress.format('{"main": "walk"}')) == ""
