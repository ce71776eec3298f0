"""The researcher's view of a study."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotation import driver
from annotation.desks.access import Desk, Role, invite
from annotation.errors import InputError
from annotation.exchange.export import TABLES
from annotation.games.rubric import Answer, Question
from annotation.judges import find_judge
from annotation.rating.queue import queue_run
from annotation.reports.agreement import Agreement, agreement
from annotation.reports.results import Measured, measure_runs, measured
from annotation.study.people import Invitation
from annotation.study.ratings import Asking


@dataclass(frozen=True)
class Overview:
    demo: bool
    runs: list[Measured]
    queued_items: int
    #: Finished runs that the panel has not been given.
    unqueued: list[str]


@dataclass(frozen=True)
class Guest:
    invitation: Invitation
    answers: int
    runs: int


@dataclass(frozen=True)
class RunReading:
    play: driver.Play
    measured: Measured
    #: The run's judge on each whole text, by the text's key.
    judged: dict[str, list[tuple[Question, Answer]]]


class ResearcherDesk(Desk):
    role = Role.RESEARCHER

    def overview(self) -> Overview:
        with self._open() as (study, _), study.reading():
            runs, queued = measure_runs(study), study.items.queued_runs()
            unqueued = [m.run.id for m in runs if m.run.finished_at and m.run.id not in queued]
            return Overview(study.is_demo, runs, len(study.items.queue()), unqueued)

    def read_run(self, run_id: str) -> RunReading:
        with self._open() as (study, _), study.reading():
            play = driver.replay(study, run_id)
            rubric = study.snapshots.rubric(play.run.rubric_id)
            judged = {}
            for stored in study.items.of_run(run_id):
                if stored.whole and play.run.terms.judge:
                    item = stored.blind(rubric, rubric.questions)
                    answers = study.ratings.answers(Asking(play.run.terms.judge), item)
                    judged[stored.key] = [(rubric.questions[q], a) for q, a in answers.items()]
            return RunReading(play, measured(play), judged)

    def queue(self, run_ids: Iterable[str]) -> None:
        with self._open() as (study, _):
            for run_id in run_ids:
                play = driver.replay(study, run_id)
                judge = play.run.terms.judge
                queue_run(study, play, find_judge(judge, play.loaded) if judge else None)

    def agreement(self) -> Agreement:
        with self._open() as (study, _), study.reading():
            return agreement(study)

    def latest_rating(self) -> int:
        """A number that changes whenever anything is rated."""
        with self._open() as (study, _):
            return study.ratings.latest()

    def table(self, name: str) -> bytes:
        """One of the export's tables, as CSV."""
        with self._open() as (study, _), study.reading():
            return TABLES[name](study)

    def guests(self) -> list[Guest]:
        with self._open() as (study, _):
            answers = study.ratings.counts()
            return [
                Guest(
                    invitation,
                    answers.get(invitation.pseudonym, 0),
                    sum(
                        bool(run.finished_at) for run in study.runs.played_by(invitation.pseudonym)
                    ),
                )
                for invitation in study.people.invitations()
            ]

    def knows(self, name: str) -> bool:
        with self._open() as (study, _):
            return study.people.pseudonym_of(name) is not None

    def invite(self, name: str, role: Role, url: str) -> str:
        with self._open() as (study, _):
            return invite(study, name, role, url)

    def revoke(self, invitation: int) -> None:
        with self._open() as (study, own):
            if invitation == own.id:
                raise InputError("You cannot revoke the link that you are using.")
            study.people.revoke(invitation)
