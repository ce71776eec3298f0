"""What the chair may know, and that in words for a model. No scale, score, rule or version."""

import json
from collections.abc import Iterator
from typing import get_args

from annotation.core.data import Data
from annotation.core.prompt import Prompt, fence, object_schema
from annotation.games.statement.moves import Forecast, Question, Submission
from annotation.games.statement.scenario import Status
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
    """A member's answer to the chair's question says where it stands in its words alone."""

    member: str
    text: str


class LetterView(AnswerView):
    status: Status
    #: The status in words, for a page and a prompt alike.
    stance: str


class CommentsView(Data):
    update: str | None
    letters: tuple[LetterView, ...]


class BallotView(Data):
    member: str
    accepts: bool
    needs: tuple[str, ...]


class ResultView(Data):
    """Exists only once the vote is over."""

    consensus: bool
    passed: bool
    ballots: tuple[BallotView, ...]
    chair_needs: tuple[str, ...]
    epilogue: str


class ChairView(Data):
    title: str
    mandate: str
    drafts: int
    submissions: tuple[Submission, ...]
    comments: tuple[CommentsView, ...]
    #: Whether the chair may put a question before the final draft, and whether that time has come.
    may_ask: bool
    asking: bool
    question: Question | None
    answer: AnswerView | None
    result: ResultView | None


def chair_view(state: State) -> ChairView:
    return ChairView(
        title=state.scenario.title,
        mandate=state.scenario.chair.mandate,
        drafts=state.scenario.drafts,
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
    """Give a view that says who accepted, and not what they needed or what lay behind it."""
    if not view.result:
        return view
    ballots = tuple(ballot.model_copy(update={"needs": ()}) for ballot in view.result.ballots)
    bare = {"ballots": ballots, "chair_needs": (), "epilogue": ""}
    return view.model_copy(update={"result": view.result.model_copy(update=bare)})


def _letter(letter: Letter) -> LetterView:
    stance = STANCES[letter.status]
    return LetterView(member=letter.member, text=letter.text, status=letter.status, stance=stance)


def _result(state: State, vote: Vote) -> ResultView:
    return ResultView(
        consensus=vote.consensus,
        passed=state.passed(vote),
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
    number = len(view.submissions) + 1
    papers = [
        paper
        for n, (sent, comments) in enumerate(zip(view.submissions, view.comments, strict=False), 1)
        for paper in (_sent(n, sent), *_letters(n, comments))
    ]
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
    schema = _schema(view) if held else None
    standing = [f"# {view.title}", view.mandate, *[_MAY_ASK] * view.may_ask, form, *[_HELD] * held]
    return Prompt("\n\n".join(standing), "\n\n".join([*papers, task]), schema)


def _schema(view: ChairView) -> str:
    words = {"type": "string"}
    parts: dict[str, object] = dict.fromkeys(["draft", "changes_made", "outstanding_issues"], words)
    if view.asking:
        members = [letter.member for letter in view.comments[-1].letters]
        parts = {"member": {**words, "enum": [*members, "Nobody"]}, "question": words}
    forecast = {**words, "enum": list(get_args(Forecast))}
    return json.dumps(object_schema({**parts, "forecast": forecast, "reasons": words}))


def _sent(number: int, sent: Submission) -> str:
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
