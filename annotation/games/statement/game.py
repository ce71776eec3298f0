"""The order of play: draft, ratings, letters; and after the last draft's ratings, the vote."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from annotation.errors import InputError
from annotation.games.base import (
    MOVE,
    RATINGS,
    Event,
    Finished,
    Game,
    MoveNeeded,
    Need,
    Outcomes,
    Ratings,
    RatingsNeeded,
    Reply,
    Script,
    Text,
    Unreadable,
)
from annotation.games.prompt import Prompt
from annotation.games.statement import measures, reading
from annotation.games.statement.briefing import brief
from annotation.games.statement.letters import Comments, write_comments
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.scripts import play_script
from annotation.games.statement.state import State, draft_key
from annotation.games.statement.submission import Submission
from annotation.games.statement.view import ChairView, chair_view
from annotation.games.statement.vote import Vote, hold_vote
from annotation.games.statement.zone import count_outcomes

CHAIR = "chair"
COMMENTS = "comments"
VOTE = "vote"


def draft_text(scenario: StatementScenario, number: int, body: str) -> Text:
    facts = scenario.facts_for(number)
    return Text(draft_key(number), CHAIR, body, facts, scenario.rubric.askable(facts))


class StatementGame(Game[StatementScenario, State, Submission]):
    scenario_type = StatementScenario
    move_type = Submission
    reported = measures.REPORTED

    def seats(self, scenario: StatementScenario) -> Sequence[str]:
        return [CHAIR]

    def start(
        self, scenario: StatementScenario, version: str, seed: int, options: Mapping[str, Any]
    ) -> State:
        if options:
            raise InputError(f"The statement game has no option '{next(iter(options))}'.")
        return State(scenario, version)

    def reply(self, state: State) -> Reply | None:
        rated = len(state.scores)
        if state.vote or rated == len(state.comments):
            return None
        if rated == state.scenario.drafts:
            vote = hold_vote(state.scenario, state.version, state.scores[-1])
            return Reply(VOTE, vote.model_dump(mode="json"))
        comments = write_comments(state.scenario, state.version, rated, state.scores[-1])
        return Reply(COMMENTS, comments.model_dump(mode="json"))

    def needs(self, state: State) -> Need:
        if state.vote:
            return Finished()
        if len(state.scores) < len(state.submissions):
            return RatingsNeeded(self.texts(state)[-1])
        return MoveNeeded(CHAIR)

    def view(self, state: State, seat: str) -> ChairView:
        return chair_view(state)

    def prompt(self, view: ChairView) -> Prompt:
        return brief(view)

    def parse(self, text: str) -> Submission | Unreadable:
        return reading.parse(text)

    def apply(self, state: State, event: Event) -> State:
        if event.kind == MOVE:
            move = Submission.model_validate(event.body)
            return replace(state, submissions=(*state.submissions, move))
        if event.kind == RATINGS:
            return replace(state, scores=(*state.scores, event.body["values"]))
        if event.kind == COMMENTS:
            return replace(state, comments=(*state.comments, Comments.model_validate(event.body)))
        if event.kind == VOTE:
            return replace(state, vote=Vote.model_validate(event.body))
        raise InputError(f"The statement game has no event '{event.kind}'.")

    def texts(self, state: State) -> Sequence[Text]:
        return [
            draft_text(state.scenario, number, move.draft)
            for number, move in enumerate(state.submissions, 1)
        ]

    def measures(self, state: State, ratings: Ratings) -> dict[str, float | None]:
        return measures.measure(state, ratings)

    def deciding(self, scenario: StatementScenario) -> Sequence[str]:
        named = {name for condition in scenario.conditions() for name in condition.names}
        return [question for question in scenario.rubric.questions if question in named]

    def scripts(self, scenario: StatementScenario) -> Mapping[str, Script]:
        return {
            name: Script(partial(play_script, plan, scenario.wording))
            for name, plan in scenario.scripts.items()
        }

    def outcomes(self, scenario: StatementScenario, version: str) -> Outcomes:
        return count_outcomes(scenario, version)
