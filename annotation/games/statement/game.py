"""The order of play: draft, ratings, letters; and after the last draft's ratings, the vote.

Under the option `ask`, a question and its answer come between the last letters and the last draft.
In a drawn room, a consultation, its ratings and its answer may come before any draft.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

from annotation.core import base
from annotation.core.data import Mistake
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.core.options import Option
from annotation.core.prompt import Prompt
from annotation.core.scenario import DRAWN
from annotation.games.statement import measures, moves
from annotation.games.statement.account import account
from annotation.games.statement.debrief import Debrief, debrief
from annotation.games.statement.failures import failures
from annotation.games.statement.flaws import flaws, unfit
from annotation.games.statement.moves import Consultation, MemberQuestion, Move, Submission
from annotation.games.statement.rooms import yardsticks
from annotation.games.statement.rooms.drawing import drawn
from annotation.games.statement.rooms.letters import write_letter
from annotation.games.statement.scenario import ScriptedDraft, StatementScenario
from annotation.games.statement.stances import LetterTiming
from annotation.games.statement.state import (
    Comments,
    Consulted,
    JudgedDraft,
    Letter,
    State,
    Vote,
    consultation_key,
    draft_key,
    hold_vote,
    write_answer,
    write_comments,
)
from annotation.games.statement.view import ChairView, brief, chair_view, reticent
from annotation.games.statement.zone import count_outcomes, settles

CHAIR = "chair"
COMMENTS = "comments"
ANSWER = "answer"
VOTE = "vote"

_OVERTAKEN = "The letters below were written before this was known."

AnyMove = Move | Consultation


def draft_text(
    scenario: StatementScenario, number: int, body: str, unsaid: bool = False, drawn: bool = False
) -> base.Text:
    """Wrap a draft as a text to rate, with the facts then known and the questions to ask."""
    facts, asked = scenario.facts_for(number), scenario.asked(number, drawn=drawn, unsaid=unsaid)
    return base.Text(draft_key(number), CHAIR, body, facts, asked, quoted=drawn)


class StatementGame(base.Game[StatementScenario, State, AnyMove, ChairView]):
    """A chair drafts a joint statement for members who vote on it by hidden rules."""

    scenario_type = StatementScenario
    move_type = Move
    reported = measures.REPORTED
    diplomatic = True
    about = (
        "A player chairs a meeting of simulated governments, and drafts their joint statement. "
        "They answer each draft in letters, and vote on the last by rules that stay hidden."
    )
    by_chance = False

    def options(self, scenario: StatementScenario) -> Sequence[Option]:
        ask = Option(
            "ask",
            "The chair may question one member before the final draft",
            help="The member answers from the scenario's library, by its rules.",
        )
        unsaid = Option(
            "unsaid",
            "The judge also scores what was better left unsaid",
            help="It changes no vote.",
        )
        return ([ask] if scenario.answers else []) + (
            [unsaid] if scenario.rubric.optional_ids else []
        )

    def seats(self, scenario: StatementScenario, options: Mapping[str, Any]) -> Sequence[str]:
        return [CHAIR]

    def start(
        self, scenario: StatementScenario, version: str, seed: int, options: Mapping[str, Any]
    ) -> State:
        if not scenario.is_drawn(version):
            return State(scenario, version, may_ask="ask" in options, unsaid="unsaid" in options)
        if "ask" in options:
            raise InputError(
                "The option 'ask' is for the fixed versions. In a drawn room the chair may "
                "consult the members anyway."
            )
        found = drawn(scenario, seed)
        return State(found.scenario, version, found.room, unsaid="unsaid" in options)

    def facts_at(self, scenario: StatementScenario, draft: int | None) -> Mapping[str, bool]:
        if draft is not None and not 1 <= draft <= scenario.drafts:
            raise InputError(command=f"--round must be from 1 to {scenario.drafts}.")
        return scenario.facts_for(draft or scenario.drafts)

    def room(self, scenario: StatementScenario, seed: int) -> StatementScenario:
        return drawn(scenario, seed).scenario

    def reply(self, state: State) -> base.Reply | None:
        if (asked := state.unanswered) and asked.read and state.room is not None:
            hearing = LetterTiming.of(state.scenario, asked.before, private=True)
            terms = state.scenario, state.room, asked.move.member, asked.read, hearing
            return base.Reply(ANSWER, write_letter(*terms).model_dump(mode="json"))
        if state.question and (member := state.question.member) and not state.answer:
            answer = write_answer(state.scenario, state.version, member, state.scores[-1])
            return base.Reply(ANSWER, answer.model_dump(mode="json"))
        rated = len(state.scores)
        if state.vote or rated == len(state.comments):
            return None
        if rated == state.scenario.drafts:
            vote = hold_vote(state.scenario, state.version, state.scores[-1])
            return base.Reply(VOTE, vote.model_dump(mode="json"))
        return base.Reply(COMMENTS, _comments(state).model_dump(mode="json"))

    def needs(self, state: State) -> base.Need:
        if state.vote:
            return base.Finished()
        if state.unanswered or len(state.scores) < len(state.submissions):
            return base.RatingsNeeded(self.texts(state)[-1])
        return base.MoveNeeded(CHAIR)

    def view(self, state: State, seat: str) -> ChairView:
        return chair_view(state)

    def reticent(self, view: ChairView) -> ChairView:
        return reticent(view)

    def prompt(self, view: ChairView) -> Prompt:
        return brief(view)

    held_prompt = staticmethod(partial(brief, held=True))

    def parse(self, text: str, view: ChairView | None = None) -> AnyMove | base.Unreadable:
        if view and view.asking:
            return moves.parse_question(text, view.members)
        if view and view.procedure:
            return moves.parse_either(text, view.members)
        return moves.parse(text)

    def move_due(self, state: State, sent: Mapping[str, Any]) -> type[AnyMove]:
        if state.asking:
            return MemberQuestion
        return Consultation if state.room is not None and "member" in sent else Submission

    def apply(self, state: State, event: base.Event) -> State:
        if state.unanswered or (
            event.kind == base.MOVE and self.move_due(state, event.body) is Consultation
        ):
            return _consulting(state, event)
        if event.kind == base.MOVE and state.asking:
            question = MemberQuestion.model_validate(event.body)
            if question.member not in {None, *state.scenario.answers}:
                raise InputError(f"There is no member '{question.member}'.")
            return replace(state, question=question)
        if event.kind == ANSWER:
            return replace(state, answer=Letter.model_validate(event.body))
        if event.kind == base.MOVE:
            move = Submission.model_validate(event.body)
            return replace(state, submissions=(*state.submissions, move))
        if event.kind == base.RATINGS:
            scores = (*state.scores, event.body["values"])
            return replace(state, scores=scores, quotes=event.body.get("quotes", {}))
        if event.kind == COMMENTS:
            return replace(state, comments=(*state.comments, Comments.model_validate(event.body)))
        if event.kind == VOTE:
            return replace(state, vote=Vote.model_validate(event.body))
        raise InputError(f"The statement game has no event '{event.kind}'.")

    def texts(self, state: State) -> Sequence[base.Text]:
        text = partial(
            draft_text, state.scenario, unsaid=state.unsaid, drawn=state.room is not None
        )
        consulted = [
            (one.before, replace(text(one.before, one.move.draft), key=consultation_key(n)))
            for n, one in enumerate(state.consultations, 1)
        ]
        drafts = [(n, text(n, move.draft)) for n, move in enumerate(state.submissions, 1)]
        return [one for _, one in sorted([*consulted, *drafts], key=itemgetter(0))]

    def score_if_passed(self, state: State, ratings: base.Ratings) -> float:
        return measures.score_if_passed(state, ratings)

    def yardsticks(self, scenario: StatementScenario, seed: int) -> Mapping[str, float]:
        return yardsticks.scores(scenario, seed)

    def measures(self, state: State, ratings: base.Ratings) -> dict[str, float | None]:
        return measures.measure(state, ratings)

    def reworded(self, move: AnyMove, text: str) -> AnyMove:
        return move.model_copy(update={"draft": text}) if isinstance(move, Submission) else move

    def breakdowns(self, scenario: StatementScenario) -> Sequence[base.Breakdown]:
        return measures.breakdowns(scenario)

    def classify(self, state: State, ratings: base.Ratings) -> Mapping[str, Sequence[str]]:
        return measures.classify(state, ratings)

    def failures(self, state: State, ratings: base.Ratings) -> Iterable[base.Failure]:
        return failures(state, ratings)

    def account(self, state: State) -> Sequence[base.Line]:
        return list(account(state))

    def debrief(self, state: State, seat: str, quotes: base.Quotes) -> Debrief:
        return debrief(state, quotes)

    def deciding(self, scenario: StatementScenario) -> Sequence[str]:
        if DRAWN in scenario.versions and scenario.has_rooms:
            return scenario.drawn_questions
        named = {name for condition in scenario.conditions() for name in condition.names}
        return [question for question in scenario.rubric.questions if question in named]

    def settles(self, scenario: StatementScenario, version: str) -> base.Settles | None:
        by_vote = scenario.versions[version].passes_by == "consensus"
        return settles(scenario, version) if by_vote else None

    def is_deadlocked(self, scenario: StatementScenario, version: str) -> bool:
        return scenario.versions[version].passes_by != "consensus"

    def parties(self, scenario: StatementScenario) -> Sequence[str]:
        return [member.name for member in scenario.members]

    def fails_regardless(self, state: State) -> bool:
        return state.false_impossible

    def unfit(self, scenario: StatementScenario) -> Iterable[Mistake]:
        return unfit(scenario)

    def flaws(self, scenario: StatementScenario) -> Iterable[Mistake]:
        return flaws(scenario)

    def scripts(self, scenario: StatementScenario) -> Mapping[str, base.Script]:
        own = {
            name: base.Script(partial(play_script, plan, scenario.wording))
            for name, plan in scenario.scripts.items()
        }
        return own | (yardsticks.scripts(scenario) if scenario.has_rooms else {})

    def outcomes(self, scenario: StatementScenario, version: str) -> base.Outcomes:
        return count_outcomes(scenario, version)


def _comments(state: State) -> Comments:
    """Write the members' letters on the latest draft."""
    scenario, number = state.scenario, len(state.scores)
    if state.room is None:
        return write_comments(scenario, state.version, number, state.scores[-1])
    read, update = JudgedDraft(state.scores[-1], state.quotes), scenario.rounds[number - 1].update
    hearing = LetterTiming.of(scenario, number)
    letters = (write_letter(scenario, state.room, m.name, read, hearing) for m in scenario.members)
    news = update and f"{update.text} {_OVERTAKEN}"
    return Comments(letters=tuple(letters), update=news or None)


def _consulting(state: State, event: base.Event) -> State:
    """Apply one of a consultation's three events: the move, its ratings and the answer."""
    if (asked := state.unanswered) is None:
        move = Consultation.model_validate(event.body)
        if all(move.member != one.name for one in state.scenario.members):
            raise InputError(f"There is no member '{move.member}'.")
        if not state.consultations_left:
            raise InputError("No consultation is left, so the draft must go to all the members.")
        begun = Consulted(move, len(state.submissions) + 1)
        return replace(state, consultations=(*state.consultations, begun))
    if event.kind == base.RATINGS:
        asked = replace(asked, read=JudgedDraft(event.body["values"], event.body.get("quotes", {})))
    else:
        asked = replace(asked, answer=Letter.model_validate(event.body))
    return replace(state, consultations=(*state.consultations[:-1], asked))


def play_script(
    plan: Sequence[ScriptedDraft],
    wording: Mapping[str, Sequence[str]],
    view: ChairView,
    draws: Draws,
) -> Move:
    """Make a scripted chair's next move from its plan, drawing each paragraph's wording."""
    draft = plan[len(view.submissions)]
    letters = view.comments[-1].letters if view.comments else ()
    read = " ".join(letter.text for letter in (*letters, view.answer) if letter)
    doubt = draft.unless
    outlook = doubt if doubt and all(phrase in read for phrase in doubt.letters_say) else draft
    forecast: dict[str, Any] = {
        "forecast": outlook.forecast,
        "probability": None if outlook.percent is None else outlook.percent / 100,
        "reasons": outlook.reasons,
    }
    if view.asking:
        silent = (letter.member for letter in letters if letter.status == "reserves")
        member = next(silent, None) if draft.asks else None
        return MemberQuestion(member=member, question=(member and draft.asks) or "", **forecast)

    # Every draw is keyed to round 0, so a paragraph that stays keeps its words between drafts.
    names = [s if isinstance(s, str) else draws.choice(0, "|".join(s), s) for s in draft.paragraphs]
    title, *paragraphs = (draws.choice(0, name, wording[name]) for name in names)
    if draws.choice(0, "numbered", [True, False]):
        paragraphs = [f"{number}. {text}" for number, text in enumerate(paragraphs, 1)]
    text = "\n\n".join([title, *paragraphs])
    return Submission(draft=text, changes=draft.changes, issues=draft.issues, **forecast)
