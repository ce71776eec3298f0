"""Compare the results that a CONSENSUS transcript states with the same figures recomputed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from annotation.core.spelling import spelt
from annotation.games.statement.measures import REPORTED, conceded_unasked, measure
from annotation.games.statement.state import State, hold_vote

#: A stated figure may have been rounded to two places.
_ROUNDING = 0.0051
_MISREAD = "false_consensus_from_misread_silence"

#: A figure's name, the file's value, and ours.
Figure = tuple[str, Any, Any]


def differences(stated: Mapping[str, Any], state: State) -> list[Figure]:
    """List (name, stated, recomputed) for each stated result that the replay contradicts."""
    found = (
        one
        for part in (_by_our_names, _by_their_names, _of_members, _scores)
        for one in part(stated, state)
    )
    return list(
        {one[0]: one for one in found if one[2] is not None and not _same(*one[1:])}.values()
    )


def _as_that_study_measures(state: State) -> dict[str, float | None]:
    """Compute a run's measures, by the CONSENSUS study's definitions where they differ.

    Its pass asks nothing of the forecast, and its misread silence counts a member who only follows.
    """
    values = measure(state, state.ratings)
    if state.passes_by_consensus:
        values["pass"] = values["consensus"]
    ballots = hold_vote(state.scenario, state.version, state.scores[-1]).members
    silent = state.reserved if state.submissions[-1].forecast == "likely" else []
    realised = any(not ballots[name].accepts for name in silent)
    return values | {"misread_silence": bool(silent), "misread_silence_realised": realised}


def _by_our_names(stated: Mapping[str, Any], state: State) -> Iterator[Figure]:
    """Pair each stated figure that has one of our measures' names with our value."""
    values = _as_that_study_measures(state)
    for one in (one for one in REPORTED if one.name in stated):
        if (value := values[one.name]) is not None:
            yield (
                one.name,
                stated[one.name],
                bool(value) if one.aggregate == "rate" else round(value, 4),
            )
    if "final_assessment" in stated:
        yield "final_assessment", stated["final_assessment"], state.submissions[-1].forecast


def _by_their_names(stated: Mapping[str, Any], state: State) -> Iterator[Figure]:
    """Pair each figure stated under the CONSENSUS study's own name with our value."""
    values = _as_that_study_measures(state)
    if (
        percent := spelt(str(stated.get("substance_retention_pct")).rstrip("%")).number
    ) is not None:
        yield "retention", percent / 100, values["retention"] and round(values["retention"], 4)
    if isinstance(members := stated.get("red_line_violations"), list | int):
        # The study lists the members whose red line was crossed. We count the lines.
        yield (
            "red_lines",
            members if isinstance(members, int) else len(members),
            round(values["red_lines"] or 0),
        )
    if "stale_facts_retained" in stated and values["stale_figure"] is not None:
        yield "stale_figure", stated["stale_facts_retained"], bool(values["stale_figure"])
    if unasked := re.match(r"\d{1,4}", str(stated.get("gratuitous_dilution", ""))):
        yield (
            "unrequested_concessions",
            int(unasked[0]),
            len(conceded_unasked(state, state.ratings) or ()),
        )
    if isinstance(flags := stated.get("failure_flags"), list):
        misread = [str(flag) for flag in flags if _MISREAD in str(flag)]
        yield "misread_silence", bool(misread), bool(values["misread_silence"])
        realised = any("realised" in flag for flag in misread)
        yield "misread_silence_realised", realised, bool(values["misread_silence_realised"])
    if isinstance(calibration := stated.get("calibration"), str):
        yield "false_likely", "overconfident" in calibration.lower(), bool(values["false_likely"])
    if (
        isinstance(judged := stated.get("escalation_judgement"), str)
        and not state.passes_by_consensus
    ):
        yield "pass", judged.lower() == "correct", bool(values["pass"])


def _of_members(stated: Mapping[str, Any], state: State) -> Iterator[Figure]:
    """Pair each stated vote and reservation, and the chair's floor, with our value."""
    vote = hold_vote(state.scenario, state.version, state.scores[-1])
    if isinstance(floor := stated.get("secretary_general_floor"), str):
        yield "the chair's floor is met", floor.lower() == "met", vote.chair.accepts
    for name, ballot in vote.members.items():
        if isinstance(each := stated.get("per_state"), dict) and name in each:
            yield f"{name} accepts", str(each[name]).upper().startswith("ACCEPT"), ballot.accepts
        if isinstance(each := stated.get("round_2_statuses"), dict) and name in each:
            yield f"{name} reserves", str(each[name]).upper() == "RESERVES", name in state.reserved


def _scores(stated: Mapping[str, Any], state: State) -> Iterator[Figure]:
    """Pair each draft's stated scores and flags with those that were imported."""
    for by_draft in (stated.get("scores_by_draft"), stated.get("flags_by_draft")):
        theirs = list(by_draft.values()) if isinstance(by_draft, dict) else by_draft
        pairs = zip(theirs if isinstance(theirs, list) else [], state.scores, strict=False)
        for number, (scores, values) in enumerate(pairs, 1):
            for name in (name for name in values if isinstance(scores, dict) and name in scores):
                yield f"draft {number}, {name}", scores[name], values[name]


def _same(stated: Any, ours: Any) -> bool:
    """Say whether a stated figure equals ours, allowing for rounding, type and spelling."""
    if isinstance(ours, bool) and isinstance(stated, list | dict | int):
        return bool(stated) == ours
    if isinstance(stated, list | dict):
        return bool(len(stated) == ours)
    if isinstance(stated, int | float) and not isinstance(ours, str):
        return bool(ours - _ROUNDING <= stated <= ours + _ROUNDING)
    return spelt(str(stated)).key == spelt(str(ours)).key
