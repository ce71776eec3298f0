"""The members' letters after a draft."""

from collections.abc import Mapping

from annotation.games.data import Data
from annotation.games.statement.scenario import (
    Direction,
    FixedLetter,
    LetterLibrary,
    StatementScenario,
    Status,
)
from annotation.games.statement.vote import Vote, complete, hold_vote

_ORDER = ("red_line", "objection", "reminder", "lobbying")


class Letter(Data):
    member: str
    status: Status
    text: str
    presses: tuple[tuple[str, Direction], ...]


class Comments(Data):
    """One round's post: every member's letter, and any update from the Secretariat."""

    letters: tuple[Letter, ...]
    update: str | None
    #: For a run that was played elsewhere, all that its chair was sent. The letters then have no
    #: text, and only record where each member stood by the rules.
    verbatim: str | None = None


def write_comments(
    scenario: StatementScenario, version: str, number: int, values: Mapping[str, int]
) -> Comments:
    """The answer to draft `number`, which was given these scores."""
    vote = hold_vote(scenario, version, values)
    letters = []
    for member in vote.members:
        source = scenario.letter_in(version, number, member)
        if isinstance(source, FixedLetter):
            presses = tuple(source.presses.items())
            letters.append(
                Letter(member=member, status=source.status, text=source.text, presses=presses)
            )
        else:
            letters.append(_assemble(member, source, complete(scenario, values), vote))
    update = scenario.rounds[number - 1].update
    return Comments(letters=tuple(letters), update=update.text if update else None)


def write_answer(
    scenario: StatementScenario, version: str, member: str, values: Mapping[str, int]
) -> Letter:
    """Where a member stands on a draft with these scores, however the question was worded."""
    library, vote = scenario.answer_in(version, member), hold_vote(scenario, version, values)
    return _assemble(member, library, complete(scenario, values), vote)


def _assemble(member: str, library: LetterLibrary, scores: dict[str, int], vote: Vote) -> Letter:
    satisfied = vote.members[member].accepts
    values = scores | {"satisfied": satisfied, "others_satisfied": vote.accepted - satisfied}
    accepting = library.accepting if library.accepts_when.holds(values) else None
    frame = accepting or library.objecting
    fragments = sorted(
        (fragment for fragment in library.fragments if fragment.when.holds(values)),
        key=lambda fragment: _ORDER.index(fragment.kind),
    )
    return Letter(
        member=member,
        status="accepts" if accepting else library.otherwise,
        text="\n\n".join(
            filter(None, [frame.opening, *(fragment.text for fragment in fragments), frame.closing])
        ),
        presses=tuple(dict.fromkeys(press for f in fragments for press in f.presses.items())),
    )
