"""Which cases a chair plays, and in what order."""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence

from annotation.play.protocol import Frozen, in_force
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.assignments import Assignment
from annotation.study.people import Invitation, Role
from annotation.study.runs import Run


def order(first: int, cases: int) -> list[int]:
    """Return a counterbalanced order of cases: the row of a Williams square from `first`.

    Over all rows, each case stands once in each place. With an even number of cases, each also
    follows every other once.
    """
    return [(first + (n + 1) // 2 * (1 if n % 2 else -1)) % cases for n in range(cases)]


def name_of(study: Study, scenario_hash: str) -> str:
    """Return the name of the stored scenario with this hash."""
    return study.snapshots.scenario(scenario_hash).scenario.name


def planned_cases(study: Study, first: str) -> list[str]:
    """List the hashes of a new chair's cases in order: only `first`, outside a protocol."""
    cases = frozen.case_hashes if (frozen := in_force(study)) else []
    names = [name_of(study, case) for case in cases]
    if name_of(study, first) not in names:
        return [first]
    return [first, *(cases[n] for n in order(names.index(name_of(study, first)), len(cases))[1:])]


def planned_rooms(study: Study, first: str) -> int:
    """Say how many rooms of each case a new chair plays."""
    frozen = in_force(study)
    return frozen.protocol.rooms_each if frozen and first in frozen.case_hashes else 1


def rooms_of(study: Study, person: str, scenario_hash: str) -> int:
    """Say how many times a person was asked to play a case."""
    found = assignment_with(study, person, scenario_hash)
    return found.rooms if found else 1


def cases_left(study: Study, link: Invitation, had: Iterable[Run]) -> list[Loaded]:
    """List the cases that a chair has yet to play, in order, once for each room that is left."""
    runs = Counter(run.scenario for run in had)
    return [
        case
        for case in cases_of(study, link)
        for _ in range(runs[case.scenario.name], rooms_of(study, link.pseudonym, case.hash))
    ]


def assignment_with(study: Study, person: str, scenario_hash: str) -> Assignment | None:
    """Find the chair's assignment that has this scenario, in any edition."""
    wanted = name_of(study, scenario_hash)
    own = study.assignments.of(Role.CHAIR, person)
    return next((one for one in own if wanted in (name_of(study, c) for c in one.cases)), None)


def cases_of(study: Study, link: Invitation) -> list[Loaded]:
    """Give the cases that a chair's link leads to, with its own edition of the one it names."""
    named, found = str(link.scenario), assignment_with(study, link.pseudonym, str(link.scenario))
    cases: Sequence[str] = found.cases if found else [named]
    own = (named if name_of(study, one) == name_of(study, named) else one for one in cases)
    return list(map(study.snapshots.scenario, own))


def first_case(study: Study, frozen: Frozen, person: str | None) -> Loaded:
    """Choose a chair's first case: the one they have, or else by lot one of the least used."""
    cases = [study.snapshots.scenario(one) for one in frozen.case_hashes]
    named, links = {case.scenario.name: case for case in cases}, study.people.first_cases()
    names = {one: name_of(study, one) for one in {scenario for _, scenario in links}}
    firsts = {chair: names[scenario] for chair, scenario in links if names[scenario] in named}
    if person in firsts:
        return named[firsts[person]]
    taken = Counter(firsts.values())
    fewest = min(taken[name] for name in named)
    return secrets.choice([case for name, case in named.items() if taken[name] == fewest])
