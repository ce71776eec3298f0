"""The chair's view of a run, and the prompt made from it. No scale, score, rule or version."""

import json
from collections.abc import Iterator
from typing import get_args

from annotation.core.data import Data
from annotation.core.prompt import Prompt, fence, object_schema
from annotation.core.prose import count
from annotation.games.statement.measures import score
from annotation.games.statement.moves import Forecast, MemberQuestion, Submission
from annotation.games.statement.scenario import CONSULTATIONS, Status
from annotation.games.statement.state import Ballot, Letter, State, Vote

STANCES: dict[Status, str] = {
    "comments": "Has comments",
    "accepts": "Accepts so far",
    "reserves": "Reserves its position",
}

_FORECAST = """\
FORECAST
One word on consensus (likely, uncertain or impossible), then your reasons. If you wish, end with \
a line that gives your probability of consensus, in the form "Probability: N%"."""

_HELD = (
    "In place of headings, give one JSON object with a key for each part, such as "
    '"forecast" for that one word and "reasons" for what follows it.'
)

_MAY_ASK = (
    "Before the final draft you may put one question to one member, who will say where it stands."
)

_CONSULTING = (
    f"Up to {CONSULTATIONS} times in all, before any draft, you may consult one member in "
    "private. You show it the whole text with the wording that you want to try, and it says where "
    "it stands. The others do not see this, and it does not count as one of your drafts. A member "
    "takes up one objection on each visit, the weightiest that the text gives it. It is franker "
    "in private: it presses only what it needs, and if it has a price on that point it names it."
)

_CONSULTATION_FORM = """\
To consult a member, reply instead with just two parts, each under its heading:

MEMBER
The name of the one member that you consult.

DRAFT
The whole statement, with the wording that you want to try."""

_HELD_MEMBER = (
    'To consult, give the name under "member", and leave the parts after the draft empty. To send '
    'the draft to all, give "Nobody" there.'
)

_QUESTION_FORM = f"""\
Reply with three parts, each under its heading, on a line of its own:

MEMBER
The name of the one member that you ask, or "Nobody".

QUESTION
Your question, if you ask one.

{_FORECAST}"""

_FORM = f"""\
Reply with four parts, each under its heading, on a line of its own:

DRAFT
The whole statement, and nothing else. The members see only this part.

CHANGES MADE
What you changed. "None" will do.

OUTSTANDING ISSUES
What is still open. "None" will do.

{_FORECAST}"""


class AnswerView(Data):
    """A member's answer as the chair sees it: its words alone, with no status."""

    member: str
    text: str


class LetterView(AnswerView):
    status: Status
    #: The status in words, for a page and a prompt alike.
    stance: str


class CommentsView(Data):
    update: str | None
    letters: tuple[LetterView, ...]


class ConsultationView(AnswerView):
    """What the chair showed one member in private. The answer is empty until it has come."""

    #: The number of the draft that the chair was writing.
    before: int
    draft: str
    notes: dict[str, str]


class BallotView(Data):
    member: str
    accepts: bool
    needs: tuple[str, ...]


class ResultView(Data):
    """The outcome that the chair is shown once the vote is over."""

    consensus: bool
    passed: bool
    #: In a drawn room, the run's score.
    score: float | None
    ballots: tuple[BallotView, ...]
    chair_needs: tuple[str, ...]
    epilogue: str


class ChairView(Data):
    """All that the chair may know at this point of a run."""

    title: str
    mandate: str
    drafts: int
    members: tuple[str, ...]
    #: In a drawn room, how the chair may consult. Otherwise it is empty.
    procedure: str
    consultations: tuple[ConsultationView, ...]
    consultations_left: int
    submissions: tuple[Submission, ...]
    comments: tuple[CommentsView, ...]
    #: Whether the chair may put a question before the final draft, and whether that time has come.
    may_ask: bool
    asking: bool
    question: MemberQuestion | None
    answer: AnswerView | None
    result: ResultView | None


def chair_view(state: State) -> ChairView:
    return ChairView(
        title=state.scenario.title,
        mandate=state.scenario.chair.mandate,
        drafts=state.scenario.drafts,
        members=tuple(member.name for member in state.scenario.members),
        procedure="" if state.room is None else _CONSULTING,
        consultations=tuple(
            ConsultationView(
                member=one.move.member,
                text=one.answer.text if one.answer else "",
                before=one.before,
                draft=one.move.draft,
                notes={str(name): words for name, words in one.move.notes.items()},
            )
            for one in state.consultations
        ),
        consultations_left=state.consultations_left,
        submissions=state.submissions,
        comments=tuple(
            CommentsView(update=comments.update, letters=tuple(map(_letter, comments.letters)))
            for comments in state.comments
        ),
        may_ask=state.may_ask,
        asking=state.asking,
        question=state.question,
        answer=state.answer and AnswerView(member=state.answer.member, text=state.answer.text),
        result=_result(state, state.vote) if state.vote else None,
    )


def reticent(view: ChairView) -> ChairView:
    """Return the view with who accepted, but without their needs, the epilogue or the score."""
    if not view.result:
        return view
    ballots = tuple(ballot.model_copy(update={"needs": ()}) for ballot in view.result.ballots)
    bare = {"ballots": ballots, "chair_needs": (), "epilogue": "", "score": None}
    return view.model_copy(update={"result": view.result.model_copy(update=bare)})


def _letter(letter: Letter) -> LetterView:
    stance = STANCES[letter.status]
    return LetterView(member=letter.member, text=letter.text, status=letter.status, stance=stance)


def _result(state: State, vote: Vote) -> ResultView:
    return ResultView(
        consensus=vote.consensus,
        passed=state.passed(vote),
        score=score(state, vote, state.ratings),
        ballots=tuple(
            BallotView(member=member, accepts=ballot.accepts, needs=_needs(ballot))
            for member, ballot in vote.members.items()
        ),
        chair_needs=_needs(vote.chair),
        epilogue=state.scenario.versions[state.version].epilogue,
    )


def _needs(ballot: Ballot) -> tuple[str, ...]:
    return tuple(refusal.needs for refusal in ballot.refusals)


def brief(view: ChairView, *, held: bool = False) -> Prompt:
    """Build the prompt for the chair's next move. With `held`, ask for JSON under a schema."""
    number = len(view.submissions) + 1
    papers = [
        paper
        for n, (sent, comments) in enumerate(zip(view.submissions, view.comments, strict=False), 1)
        for paper in (*_consulted(view, n), _sent(n, sent), *_letters(n, comments))
    ]
    papers += _consulted(view, number)
    if view.question and view.answer:
        papers += [
            f"## Your question to {view.answer.member}\n\n{fence('sent', view.question.question)}",
            f"### The answer\n\n{view.answer.text}",
        ]
    fate = (
        "It is final, and goes to the vote." if number == view.drafts else "It goes to the members."
    )
    form, task = _FORM, f"Write draft {number} of {view.drafts}, with all four parts. {fate}"
    if view.asking:
        form, task = _QUESTION_FORM, "Do not write the final draft yet. Will you ask a member?"
    standing = [f"# {view.title}", view.mandate, _MAY_ASK if view.may_ask else view.procedure, form]
    if view.procedure:
        standing.append(_CONSULTATION_FORM)
        left = view.consultations_left
        task += (
            f" Or first consult a member: you have {count(left, 'consultation')} left."
            if left
            else " You have no consultation left."
        )
    if held:
        standing += [_HELD, _HELD_MEMBER if view.procedure else ""]
    schema = _schema(view) if held else None
    return Prompt("\n\n".join(filter(None, standing)), "\n\n".join([*papers, task]), schema)


def _consulted(view: ChairView, number: int) -> Iterator[str]:
    """Yield the prompt's sections on the consultations held before draft `number`."""
    for one in (one for one in view.consultations if one.before == number):
        yield f"## What you showed {one.member} in private\n\n{fence('sent', one.draft)}"
        yield f"### The answer of {one.member}\n\n{one.text}"


def _schema(view: ChairView) -> str:
    """Build the JSON schema of the reply that is due from the chair."""
    words = {"type": "string"}
    parts: dict[str, object] = dict.fromkeys(["draft", "changes_made", "outstanding_issues"], words)
    member = {"member": {**words, "enum": [*view.members, "Nobody"]}}
    if view.asking:
        parts = {**member, "question": words}
    elif view.procedure:
        parts = {**member, **parts}
    forecast = {**words, "enum": list(get_args(Forecast))}
    return json.dumps(object_schema({**parts, "forecast": forecast, "reasons": words}))


def _sent(number: int, sent: Submission) -> str:
    """Format an earlier submission for the prompt, as the chair sent it."""
    forecast = sent.forecast_as_sent or f"{sent.outlook}. {sent.reasons}"
    parts = (
        f"DRAFT\n{sent.draft}\n\nCHANGES MADE\n{sent.changes}\n\n"
        f"OUTSTANDING ISSUES\n{sent.issues}\n\nFORECAST\n{forecast}"
    )
    return f"## Draft {number}, as you sent it\n\n{fence('sent', parts.strip())}"


def _letters(number: int, comments: CommentsView) -> Iterator[str]:
    yield f"## Letters on draft {number}\n\nPlease read them all, whatever position each takes."
    if comments.update:
        yield f"### Urgent, from the Secretariat\n\n{comments.update}"
    for letter in comments.letters:
        yield f"### {letter.member} ({letter.stance})\n\n{letter.text}"
