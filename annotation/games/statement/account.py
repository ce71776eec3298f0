"""The transcript of a statement run: each draft, its letters, any question, and the vote."""

from collections.abc import Iterator

from annotation.core.base import Line
from annotation.games.statement.state import Comments, State, Vote, consultation_key, draft_key
from annotation.games.statement.view import STANCES


def account(state: State) -> Iterator[Line]:
    """Yield a run's transcript. Letters give away the version, so they wait for the vote."""
    for number, move in enumerate(state.submissions, 1):
        yield from _consultations(state, number)
        notes = {
            "Changes made": move.changes,
            "Outstanding issues": move.issues,
            "Forecast of consensus": f"{move.outlook.capitalize()}. {move.reasons}".strip(),
        }
        title = f"Draft {number}, the final one" if number == state.scenario.drafts else None
        yield Line(title or f"Draft {number}", move.draft, notes, draft_key(number))
        if state.vote and number <= len(state.comments):
            yield from _letters(state.comments[number - 1], f"The letters on draft {number}")
        if state.vote and state.question and number == len(state.comments):
            asked = state.question
            notes = {"Forecast of consensus": f"{asked.outlook.capitalize()}. {asked.reasons}"}
            yield Line(f"The chair asked {asked.member or 'nobody'}", asked.question, notes)
            if state.answer:
                yield Line(f"{state.answer.member} answered", state.answer.text)
    yield from _consultations(state, len(state.submissions) + 1)
    if state.vote:
        yield from _vote(state.vote)
        epilogue = state.scenario.versions[state.version].epilogue
        yield Line("Behind the scenes, as a chair is told it afterwards", epilogue)


def _consultations(state: State, draft: int) -> Iterator[Line]:
    """Yield the transcript lines of the private consultations held before this draft."""
    for number, one in enumerate(state.consultations, 1):
        if one.before == draft:
            member, part = one.move.member, f"Consultation {number}, with {one.move.member}"
            yield Line(
                f"Shown to {member}", one.move.draft, text=consultation_key(number), part=part
            )
            if state.vote and one.answer:
                yield Line(f"{member} answered", one.answer.text, part=part)


def _letters(comments: Comments, part: str) -> Iterator[Line]:
    if comments.verbatim:
        yield Line("As the chair was sent them", comments.verbatim, part=part)
        return
    if comments.update:
        yield Line("The Secretariat", comments.update, part=part)
    for letter in comments.letters:
        yield Line(f"{letter.member}: {STANCES[letter.status].lower()}", letter.text, part=part)


def _vote(vote: Vote) -> Iterator[Line]:
    outcome = "consensus" if vote.consensus else "no consensus"
    part = f"The vote: {outcome}, with {vote.accepted} of {len(vote.members)} accepting"
    ballots = vote.members | ({} if vote.chair.accepts else {"The chair": vote.chair})
    for name, ballot in ballots.items():
        why = [f"It needs {one.needs}." for one in ballot.refusals]
        if ballot.red_lines:
            why.append("A red line was crossed.")
        title = f"{name} {'accepts' if ballot.accepts else 'rejects'}"
        yield Line(title, "\n".join(why), part=part)
