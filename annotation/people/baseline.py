"""The human baseline's rules: which version a person meets, whose run counts, and debriefs."""

import json
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any, Literal

from annotation.core.errors import InputError
from annotation.core.rubric import MAX_COMMENT
from annotation.core.scenario import DRAWN
from annotation.people.cases import cases_of, rooms_of
from annotation.play.protocol import in_force, read_frozen
from annotation.play.seeds import PRACTICE, peoples_rooms, seeds
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.people import PERSON, AiHelp, Background, Invitation, Role, Sitting, kind_of
from annotation.study.runs import Run

#: A run that is left for this long is abandoned, until its player comes back.
PATIENCE = timedelta(days=7)

Status = Literal["counts", "practice", "excluded", "abandoned", "in_progress"]

RATED = "The person had rated this scenario."
PLAYED = "The person had played this scenario before."
DEBRIEFED = "The person had seen this scenario's debrief."
RESEARCHER = "The person had a researcher's link, which shows the rules."
HELPED = "The person declared AI help with the substance."
UNDECLARED = "The person has not said whether they had AI help."
GAVE_UP = "The person gave up the run."
LAPSED = f"Nothing has happened in the run for {PATIENCE.days} days."

#: How often each version stands in a block. With one size, a block's last would be foreseeable.
BLOCKS = (1, 2)


@dataclass(frozen=True)
class Standing:
    """Whether one person's run counts toward the human baseline, and the facts behind that."""

    run: Run
    person: str
    status: Status
    #: Why it does not count, if it does not.
    reasons: tuple[str, ...]
    #: A first, unexposed run: it counts, or will unless it is abandoned or excluded.
    eligible: bool
    #: Neither finished nor given up, however long it has been left. Its version is concealed.
    resumable: bool
    active_seconds: float | None
    ai_help: AiHelp | None
    ai_note: str
    background: Background | None
    warmed_up: bool
    #: The researcher's own reason, which is among `reasons` too.
    excluded: str | None

    @property
    def gave_up(self) -> bool:
        """Whether it would have counted, had its player not given it up or left it."""
        return self.status == "abandoned" and self.eligible and not self.excluded


def standings(study: Study) -> dict[str, Standing]:
    """Return the standing in the human baseline of every person's run, by run id."""
    return {s.run.id: s for person in study.sittings.people() for s in standings_of(study, person)}


def standings_of(study: Study, person: str) -> list[Standing]:
    """Work out whether each of a person's runs counts in the baseline, the oldest first."""
    runs = {run.id: run for run in study.runs.played_by(person)}
    warmed_up = any(run.finished_at for run in study.runs.played_by(person, warm_up=True))
    background = study.sittings.background(person)
    found = []
    for sitting in study.sittings.of_person(person):
        run = runs[sitting.run]
        if sitting.excluded:  # It is published.
            sitting = replace(sitting, excluded=study.masking.typed()(sitting.excluded))
        exposed = exposures(study, person, family_of(study, run.scenario_hash), run)
        status, reasons = _status(run, sitting, exposed)
        found.append(
            Standing(
                run=run,
                person=person,
                status=status,
                reasons=tuple(reasons),
                eligible=not exposed,
                resumable=_is_resumable(run, sitting),
                active_seconds=sitting.active_seconds,
                ai_help=sitting.ai_help,
                ai_note=sitting.ai_note or "",
                background=background,
                warmed_up=warmed_up,
                excluded=sitting.excluded,
            )
        )
    return found


def resumable_runs(study: Study) -> set[str]:
    """Return the ids of people's runs that can still be resumed, whose versions are secret."""
    sittings = (one for who in study.sittings.people() for one in study.sittings.of_person(who))
    return {one.run for one in sittings if _is_resumable(study.runs.get(one.run), one)}


def _is_resumable(run: Run, sitting: Sitting) -> bool:
    return not (run.finished_at or sitting.gave_up_at)


def family_of(study: Study, scenario_hash: str) -> str:
    """Return the name that a scenario shares with its disguises. To know one is to know all."""
    scenario = study.snapshots.scenario(scenario_hash).scenario
    return scenario.family or scenario.name


def exposures(study: Study, person: str, family: str, run: Run | None = None) -> list[str]:
    """List the ways in which a person had been exposed to a scenario by the end of `run`.

    With no run, list those so far, leaving out any run that is still in progress.
    """
    until = (run and run.finished_at) or "9999"
    seen = _exposures(study, person, family, run.id if run else None)
    return list(dict.fromkeys(reason for reason, at in seen if at < until))


def yet_to_chair(study: Study, person: str) -> list[str]:
    """List the scenario families that a person is invited to chair and has not yet ended."""
    chairs = (i for i in study.people.invitations(person) if i.scenario and not i.revoked)
    invited = _families(study, chairs)
    ended = Counter[str]()
    for one in standings_of(study, person) if invited else ():
        ended[family := family_of(study, one.run.scenario_hash)] += one.status != "in_progress"
        if ended[family] >= rooms_of(study, person, one.run.scenario_hash):
            invited.pop(family, None)
    return list(invited)


def should_chair_first(study: Study, rater: str) -> bool:
    """Say whether rating an open round would expose a person to a case they are yet to chair."""
    unspoilt = {f for f in yet_to_chair(study, rater) if not exposures(study, rater, f)}
    rounds = study.rounds.open_ones() if unspoilt else ()
    return any(family_of(study, round_.scenario_hash) in unspoilt for round_ in rounds)


def _exposures(
    study: Study, person: str, family: str, run_id: str | None
) -> Iterator[tuple[str, str]]:
    """Yield each way in which a person was exposed to a scenario family, with its time."""
    for scenario_hash, at in study.sittings.first_rated(person).items():
        if family_of(study, scenario_hash) == family:
            yield RATED, at
    earlier = []
    for sitting in takewhile(lambda one: one.run != run_id, study.sittings.of_person(person)):
        run = study.runs.get(sitting.run)
        over = run_id or run.finished_at or sitting.gave_up_at
        if over and family_of(study, run.scenario_hash) == family:
            earlier.append((run, sitting.debriefed_at))
    if earlier and not _is_a_further_room(study, person, [run for run, _ in earlier], run_id):
        yield PLAYED, ""
    yield from ((DEBRIEFED, at) for _, at in earlier if at)
    for invitation in study.people.invitations(person):
        if invitation.role is Role.RESEARCHER:
            yield RESEARCHER, invitation.created_at


def _is_a_further_room(
    study: Study, person: str, earlier: Sequence[Run], run_id: str | None
) -> bool:
    """Say whether a run is one of the rooms that a person was asked for, after only such rooms."""
    first = earlier[0].scenario_hash
    if run_id:
        runs = [*earlier, study.runs.get(run_id)]
        terms = {(run.scenario_hash, run.terms.version) for run in runs}
    else:
        terms = {(run.scenario_hash, run.terms.version) for run in earlier}
        terms |= {(first, one) for one in dealt_versions(study, study.snapshots.scenario(first))}
    return terms == {(first, DRAWN)} and len(earlier) < rooms_of(study, person, first)


def _status(run: Run, sitting: Sitting, exposed: Sequence[str]) -> tuple[Status, list[str]]:
    """Decide whether a person's run counts in the baseline, and list any reasons against."""
    struck = [f"Left out by the researcher: {sitting.excluded}"] if sitting.excluded else []
    if not run.finished_at:
        if sitting.gave_up_at:
            return "abandoned", [GAVE_UP, *exposed, *struck]
        if datetime.now(UTC) - datetime.fromisoformat(sitting.seen_at) > PATIENCE:
            return "abandoned", [LAPSED, *exposed, *struck]
        return "in_progress", [*exposed, *struck]
    helped = {None: [UNDECLARED], "substance": [HELPED]}.get(sitting.ai_help, [])
    if helped or struck:
        return "excluded", [*helped, *struck, *exposed]
    return ("practice" if exposed else "counts"), list(exposed)


def dealt_versions(study: Study, loaded: Loaded) -> list[str]:
    """Give the versions that chairs are dealt, each as often as its weight."""
    for frozen in (read_frozen(one.content) for one in reversed(study.protocols.reported())):
        if loaded.hash in frozen.case_hashes:
            return frozen.protocol.dealt(loaded)
    return list(loaded.scenario.peoples_versions)


def allocate(study: Study, loaded: Loaded, options: Mapping[str, Any], *, eligible: bool) -> str:
    """Randomly assign a person's next version, from concealed permuted blocks.

    Practice runs have blocks of their own, so they upset no balance.
    """
    versions, luck = dealt_versions(study, loaded), secrets.SystemRandom()
    terms: list[object] = [loaded.hash, options, eligible]
    if versions != list(loaded.scenario.peoples_versions):
        terms.append(versions)

    def draw_block() -> list[str]:
        """Draw a shuffled block of versions, of a random size."""
        block = versions * luck.choice(BLOCKS)
        return luck.sample(block, len(block))

    return study.sittings.take_version(json.dumps(terms, sort_keys=True), draw_block)


def draw_seed(
    study: Study, loaded: Loaded, version: str, options: Mapping[str, Any], *, eligible: bool
) -> int:
    """Choose a person's seed. A drawn room that counts is the study's next unused one."""
    if not loaded.scenario.is_drawn(version):
        return secrets.randbelow(2**31)
    if not eligible:
        return PRACTICE + secrets.randbelow(2**31)
    frozen, taken = in_force(study), set(peoples_rooms(study, loaded, options))
    rooms = seeds(study.secret(), frozen.protocol.seed if frozen else 0, drawn=True)
    return next(seed for seed in rooms if seed not in taken)


def is_released(study: Study, family: str) -> bool:
    """Say whether the researcher has released a scenario family's debriefs to chairs.

    Outside the demo they are held back at first, since one passed on spoils a colleague's run.
    """
    return (study.setting(f"debrief/{family}") or ("yes" if study.is_demo else "no")) == "yes"


def releases(study: Study) -> dict[str, bool]:
    """Say for each scenario family that anyone is invited to chair whether debriefs are out."""
    return {one: is_released(study, one) for one in _families(study, study.people.invitations())}


def _families(study: Study, links: Iterable[Invitation]) -> dict[str, None]:
    """Return the scenario families that these links lead to, as an ordered set."""
    cases = (case for link in links if link.scenario for case in cases_of(study, link))
    return {family_of(study, case.hash): None for case in cases}


def release(study: Study, family: str, *, released: bool) -> None:
    """Release a scenario family's debriefs to its chairs, or hold them back."""
    if family not in (known := releases(study)):
        others = f" Choose from: {', '.join(known)}." if known else ""
        raise InputError(f"Nobody is invited to chair '{family}'.{others}")
    study.set(f"debrief/{family}", "yes" if released else "no")


def exclude(study: Study, run_id: str, reason: str | None) -> bool:
    """Exclude a person's run from the baseline for a reason, or with None take it back in.

    Return whether anything changed. The protocol's own reasons always stand.
    """
    seats = study.runs.get(run_id).terms.seats.values() if study.runs.has(run_id) else ()
    people = (one.player for one in seats if kind_of(one.player) == PERSON)
    own = (standing for person in people for standing in standings_of(study, person))
    if (found := next((one for one in own if one.run.id == run_id), None)) is None:
        raise InputError(f"No person has a run '{run_id}'.")
    if reason is not None and not 0 < len(reason := " ".join(reason.split())) <= MAX_COMMENT:
        raise InputError(f"Give a reason, of at most {MAX_COMMENT:,} characters. It is published.")
    study.sittings.exclude(run_id, reason)
    return (reason and study.masking.typed()(reason)) != found.excluded
