"""Every way in which a study's records differ from its frozen protocol."""

from collections import Counter
from collections.abc import Iterator, Sequence

from annotation.analysis.findings import Findings
from annotation.analysis.scored import ScoredRun, in_play
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.play.protocol import Cell, Frozen, Protocol, read_frozen
from annotation.questions.catalogue import written_out
from annotation.questions.wording import dollars, head_count
from annotation.study import Study
from annotation.study.people import PERSON, kind_of
from annotation.study.protocols import StoredProtocol


def departures(study: Study, found: Findings) -> list[str]:
    """List in sentences how a study's records differ from its frozen protocol, if it has one.

    `found` must be of the whole study. A shortfall is listed even if the study is not over.
    """
    if not (stored := study.protocols.reported()):
        return []
    frozen, runs = read_frozen(stored[-1].content), in_play(found.scored)
    return [
        *_timing(stored, runs),
        *_batches(study, frozen, runs),
        *_judges(frozen, found),
        *_people(study, frozen, runs),
        *_panel(study, frozen),
        *_money(study, frozen.protocol),
    ]


def _timing(stored: Sequence[StoredProtocol], runs: Sequence[ScoredRun]) -> Iterator[str]:
    """Report each amendment of the protocol, and any runs begun before it was first frozen."""
    for before, one in zip([None, *stored], stored, strict=False):
        begun = sum(run.run.started_at < one.frozen_at and run.kind != "script" for run in runs)
        when = f"on {one.frozen_at[:10]}, after {count(begun, 'run')} had begun"
        if any(run.run.started_at < one.frozen_at and run.kind == "script" for run in runs):
            when += " (not counting those of scripts)"
        if before:
            old, new = (_parts(read_frozen(each.content)) for each in (before, one))
            changed = [key for key in old | new if old.get(key) != new.get(key)]
            where = (
                f"in: {listed(changed)}"
                if changed
                else "in its wording alone, and not in its design"
            )
            yield f"The protocol was amended {when}, {where}."
        elif begun:
            yield f"The protocol was frozen {when}."


def _parts(frozen: Frozen) -> dict[str, object]:
    """Return the parts of a protocol's design by name, so that two versions can be compared."""
    data = {
        key.replace("_", " "): value
        for key, value in written_out(frozen.protocol).data.items()
        if key not in {"title", "about"}
    }
    return data | {"the scenarios' content": frozen.hashes, "the consent texts": frozen.consents}


def _batches(study: Study, frozen: Frozen, runs: Sequence[ScoredRun]) -> Iterator[str]:
    """Report models that played fewer or more runs than planned, or played outside the plan."""
    planned, played, other = frozen.planned_runs(study), Counter[Cell](), Counter[str]()
    for one in (one for one in runs if (one.score or one.dropout) and not one.standing):
        key = frozen.cell_of(one.run)
        if key in planned:
            played[key] += 1
        elif one.kind == "model":
            edited = one.run.scenario_hash not in frozen.hashes.values()
            what = f"{one.run.scenario}{' (another edition)' if edited else ''}{key[1]}"
            what += f", {one.version}" if any(key[:2] == known[:2] for known in planned) else ""
            other[what if key[3] in frozen.protocol.models else key[3]] += 1
    for way, sign in (("Fewer", -1), ("More", 1)):
        off = {key[3] for key, n in planned.items() if sign * (played[key] - n) > 0}
        totals = [
            f"{player} {sum(n for k, n in played.items() if k[3] == player):,} of "
            f"{sum(n for k, n in planned.items() if k[3] == player):,}"
            for player in frozen.protocol.models
            if player in off
        ]
        if totals:
            yield f"{way} runs were played than planned, in some version: {listed(totals)}."
    if other:
        outside = listed(f"{count(n, 'run')} of {what}" for what, n in other.items())
        yield f"Models played outside the plan: {outside}."


def _judges(frozen: Frozen, found: Findings) -> Iterator[str]:
    """Report runs that were scored by a judge that was not planned, or by a later rubric."""
    protocol, hashes = frozen.protocol, set(frozen.hashes.values())

    def unplanned(runs: Sequence[ScoredRun]) -> Counter[str]:
        return Counter(
            judge_label(one.judge)
            for one in runs
            if one.judge and one.score and one.run.scenario_hash in hashes
            if one.kind == "people" or one.run.player in protocol.models
            if one.judge
            not in ([protocol.chairs_judge] if one.standing else protocol.judges_of(one.run.player))
        )

    shown = [one for league in found.leagues for one in league.runs]
    for what, runs in (
        ("played under", in_play(found.scored)),
        ("shown as rejudged by", [one for one in shown if one.is_rejudged]),
    ):
        if judges := unplanned(runs):
            yield (
                f"Runs were {what} another judge: "
                f"{listed(f'{j} ({n:,})' for j, n in judges.items())}."
            )
    if ruled := sum(one.rubric_number > 1 and one.run.scenario_hash in hashes for one in shown):
        yield f"The rubric was changed, and {count(ruled, 'run')} are scored by a later one."


def _people(study: Study, frozen: Frozen, runs: Sequence[ScoredRun]) -> Iterator[str]:
    """Report departures in the human baseline: its size, cases, exclusions and consent texts."""
    protocol = frozen.protocol
    counted = [one for one in runs if one.standing and one.standing.status == "counts"]
    own = [
        one for one in counted
        if one.run.scenario_hash in frozen.case_hashes and one.run.terms.options == protocol.options
    ]  # fmt: skip
    cases = Counter(one.run.player for one in own)
    if len(cases) != protocol.chairs:
        yield f"The baseline has {head_count(len(cases))}, and {protocol.chairs:,} were planned."
    if short := sum(n < len(frozen.case_hashes) * protocol.rooms_each for n in cases.values()):
        yield f"{head_count(short)} had a case that does not count, or that was not played."
    if len(counted) > len(own):
        yield (
            f"People played {count(len(counted) - len(own), 'run')} of another scenario, or under "
            "other options."
        )
    if struck := sum(bool(one.standing and one.standing.excluded) for one in runs):
        yield (
            f"The researchers left out {count(struck, 'run')} for reasons of their own, which are "
            "in the supplement."
        )
    for role, text in frozen.consents.items():
        if others := study.people.consented_otherwise(role, text):
            yield (
                f"{count(others, role).capitalize()} agreed to another consent text than the "
                "protocol's."
            )


def _panel(study: Study, frozen: Frozen) -> Iterator[str]:
    """Report departures in the panel's size, minutes and rounds, and any untried cheaper judges."""
    protocol = frozen.protocol
    raters = sum(kind_of(rater) == PERSON for rater in study.ratings.independent_raters())
    if raters != protocol.raters:
        yield f"The panel has {count(raters, 'rater')}, and {protocol.raters:,} were planned."
    designs = [one.staffing.sampling or {} for one in study.rounds.all() if one.kind == "sample"]
    minutes = round(sum(float(str(one.get("minutes", 0))) for one in designs))
    if designs and minutes != protocol.rater_minutes:
        yield (
            f"The rounds ask {minutes:,} minutes of each rater, and {protocol.rater_minutes:,} "
            "were planned."
        )
    if others := sum(one.get("method") != "audit" for one in designs):
        yield f"Besides any audit, the panel was given {count(others, 'round')} of another kind."
    tried = set(study.ratings.independent_raters())
    if untried := [judge for judge in frozen.candidates if judge not in tried]:
        yield f"These cheaper judges have not been tried: {listed(untried)}."


def _money(study: Study, protocol: Protocol) -> Iterator[str]:
    """Report it if calls to models and the planned fees together exceed the budget."""
    calls = study.calls.spent().known
    fees = protocol.chairs * protocol.chair_fee + protocol.raters * protocol.rater_fee
    if protocol.budget is not None and calls and calls + fees > protocol.budget:
        yield (
            f"Calls to models cost {dollars(calls)}, which with the planned honoraria is more than "
            f"the budget of {dollars(protocol.budget)}."
        )
