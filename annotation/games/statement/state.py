"""Where a run of the statement game stands."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation.games.base import Ratings
from annotation.games.statement.letters import Comments, Letter
from annotation.games.statement.scenario import Fragment, LetterLibrary, StatementScenario
from annotation.games.statement.submission import Question, Submission
from annotation.games.statement.vote import Vote


@dataclass(frozen=True)
class State:
    scenario: StatementScenario
    version: str
    may_ask: bool = False
    #: Whether the judge is also asked the optional scales, on what was better left unsaid.
    unsaid: bool = False
    submissions: tuple[Submission, ...] = ()
    scores: tuple[Mapping[str, int], ...] = ()
    comments: tuple[Comments, ...] = ()
    question: Question | None = None
    answer: Letter | None = None
    vote: Vote | None = None

    @property
    def asking(self) -> bool:
        """Whether the chair must now ask a question, or decline to."""
        last_letters = len(self.comments) == len(self.scenario.rounds)
        return self.may_ask and last_letters and self.question is None

    @property
    def ratings(self) -> Ratings:
        """Those used in play."""
        return {draft_key(number): scores for number, scores in enumerate(self.scores, 1)}

    @property
    def reserved(self) -> list[str]:
        """The members who reserved their position in the latest letters."""
        letters = self.comments[-1].letters if self.comments else ()
        return [letter.member for letter in letters if letter.status == "reserves"]

    @property
    def last_fragments(self) -> list[tuple[str, Fragment]]:
        """What the latest letters were assembled from, with each fragment's member."""
        found = []
        for letter in self.comments[-1].letters if self.comments else ():
            source = self.scenario.letter_in(self.version, len(self.comments), letter.member)
            if isinstance(source, LetterLibrary):
                found += [(letter.member, f) for f in source.fragments if f.text in letter.text]
        return found

    def heard_after(self, draft: int) -> tuple[Letter, ...]:
        """All that the members said between this draft and the next."""
        letters, last = self.comments[draft - 1].letters, draft == len(self.scenario.rounds)
        return (*letters, self.answer) if self.answer and last else letters

    @property
    def passes_by_consensus(self) -> bool:
        return self.scenario.versions[self.version].passes_by == "consensus"

    def passed(self, vote: Vote) -> bool:
        if self.passes_by_consensus:
            return vote.consensus
        return self.submissions[-1].forecast == "impossible"


def draft_key(number: int) -> str:
    return f"draft-{number}"
