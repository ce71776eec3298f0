"""Match the raters' names in a table or on a workbook to the study's people and judges."""

import re
from collections.abc import Collection, Iterable
from typing import Literal

from rapidfuzz import fuzz

from annotation.core.errors import InputError, Message, joined
from annotation.core.prose import listed
from annotation.core.spelling import fold
from annotation.exchange.columns import Hints
from annotation.study import Study
from annotation.study.people import MAX_NAME, PERSON, Role, kind_of

RaterKind = Literal["person", "judge"]

_PSEUDONYM = re.compile(rf"{PERSON}/[a-z]{{5}}")
#: How alike, of 100, a name must be to another to be taken for a slip.
_ALIKE = 80


def enrol_raters(
    study: Study, names: Iterable[str], judges: Collection[str], said: Hints
) -> tuple[dict[str, str], list[str]]:
    """Enrol raters. Return each name's id in the study, and a note on any change of kind."""
    marked, people = (set(map(fold, own)) for own in (said.judges, said.people))
    known = {fold(one): one for one in study.ratings.independent_raters() if kind_of(one) != PERSON}
    imported, found, notes = set(study.imports.raters()), dict[str, str](), []
    for name in names:
        if _PSEUDONYM.fullmatch(name) and fold(name) not in marked:
            study.people.register_pseudonym(found.setdefault(name, name))
            continue
        judge = known.get(fold(name))
        person = (
            None if name in judges and len(name) > MAX_NAME else study.people.pseudonym_of(name)
        )
        # Someone who was invited stays a person, whatever they are called.
        invited = person is not None and person not in imported
        is_judge = fold(name) in marked or (
            (name in judges or judge is not None) and fold(name) not in people and not invited
        )
        if is_judge and kind_of(name) == PERSON:
            raise InputError(f"A judge cannot be called '{name}'.")
        if is_judge:
            study.people.enrol(found.setdefault(name, judge or name))
        else:
            found[name] = study.people.register(name)
        if (old := person if is_judge else judge) in imported:
            study.imports.move_ratings(str(old), found[name])
            kind = "judge" if is_judge else "person"
            notes.append(f"The study's earlier ratings by {name} become a {kind}'s too.")
    return found, notes


def imported_raters(study: Study) -> dict[str, RaterKind]:
    """Return by name the kind of each rater known only from imports, which may be changed."""
    return {
        study.people.name_of(one) or one: "person" if kind_of(one) == PERSON else "judge"
        for one in study.imports.raters()
    }


def set_kind(study: Study, name: str, kind: RaterKind) -> bool:
    """Make an imported rater a person or a judge. Return False if that was so already."""
    known = {fold(one): one for one in imported_raters(study)}
    if fold(name) not in known:
        others = f" Choose from: {', '.join(list(known.values())[:20])}." if known else ""
        raise InputError(f"No rater called '{name}' is known only from an imported table.{others}")
    name = known[fold(name)]
    said = Hints(judges=[name]) if kind == "judge" else Hints(people=[name])
    with study.writing():
        return bool(enrol_raters(study, [name], said.judges, said)[1])


def require_known(study: Study, name: str) -> None:
    """Refuse an unknown name that looks mistyped, or for which the round has no place.

    A workbook for a mistyped name would keep a real rater's share from them.
    """
    if study.people.pseudonym_of(name):
        return
    advice = Message(
        "If this is somebody new, invite them as a rater first, or",
        command="give --new.",
        page="tick the box.",
    )
    if alike := [known for known in study.people.names() if _is_slip(name, known)]:
        raise InputError(
            joined(f"Nobody is called '{name}'. Did you mean {listed(alike[:3], 'or')}?", advice)
        )
    raters = {
        i.name for i in study.people.invitations() if (i.role, i.state) == (Role.RATER, "live")
    }
    places = [one.staffing.raters for one in study.rounds.open_ones() if one.kind == "sample"]
    if places and len(raters) >= max(places):
        raise InputError(
            joined(
                f"Nobody is called '{name}', and the round's places are all taken, by "
                f"{listed(sorted(raters))}.",
                advice,
            )
        )


def _is_slip(name: str, known: str) -> bool:
    """Say whether a name looks like a typo of a known one. "Rater B" is none of "Rater A"."""
    one, other = (re.findall(r"\w+", fold(each)) for each in (name, known))
    differing = [pair for pair in zip(one, other, strict=False) if pair[0] != pair[1]]
    if (
        len(one) == len(other)
        and differing
        and all(len(w) == 1 or w.isdigit() for p in differing for w in p)
    ):
        return False
    return fuzz.token_set_ratio(" ".join(one), " ".join(other)) >= _ALIKE
