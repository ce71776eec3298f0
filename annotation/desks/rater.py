"""A person on the panel."""

from typing import Literal

from pydantic import Field

from annotation.desks.access import Desk, Role
from annotation.errors import InputError
from annotation.games.data import Data
from annotation.games.rubric import Answer, Item
from annotation.study import Study
from annotation.study.items import Queued
from annotation.study.ratings import Asking

#: How many items a browser is given from the one it asks for onwards, to work on without waiting.
WINDOW = 12


class Place(Data):
    """One item in the rater's queue."""

    id: str
    done: bool


class Sheet(Data):
    """An item with this rater's own answers, and nobody else's."""

    item: Item
    answers: dict[str, Answer]


class Worklist(Data):
    """All that a rater's browser is sent."""

    places: tuple[Place, ...]
    sheets: tuple[Sheet, ...]


class Given(Answer):
    state: Literal["value", "cant_tell"] = "value"
    item: str
    question: str
    #: The browser's own id for this act of answering, so that sending it again changes nothing.
    submission: str = Field(min_length=1, max_length=64)


class RaterDesk(Desk):
    role = Role.RATER

    def worklist(self, around: str | None = None) -> Worklist:
        """The queue, with the items near `around`, or else near the first that is not done."""
        with self._open() as (study, invitation):
            asking = Asking(invitation.pseudonym)
            # Items keep their place once begun. The rest come in one order for everyone, so that
            # raters overlap wherever they stop.
            begun = {item: n for n, item in enumerate(study.ratings.first_answered(asking.rater))}
            queue = [q for q in study.items.queue() if q.item.author != asking.rater]
            queue.sort(key=lambda queued: begun.get(queued.item.id, len(begun)))

            def sheet(queued: Queued) -> Sheet:
                item = _blind(study, queued)
                return Sheet(item=item, answers=study.ratings.answers(asking, item))

            places = tuple(
                Place(
                    id=queued.item.id,
                    done=queued.item.id in begun
                    and len(sheet(queued).answers) == len(queued.questions),
                )
                for queued in queue
            )
            wanted = [n for n, place in enumerate(places) if place.id == around]
            open_ones = [n for n, place in enumerate(places) if not place.done]
            at = [*wanted, *open_ones, len(places)][0]
            return Worklist(
                places=places, sheets=tuple(map(sheet, queue[max(0, at - 2) : at + WINDOW]))
            )

    def answer(self, given: Given) -> None:
        """Returns only once the answer is committed."""
        with self._open() as (study, invitation):
            queued = study.items.queued(given.item)
            if queued is None or queued.item.author == invitation.pseudonym:
                raise InputError("This item is not in your queue.")
            item = _blind(study, queued)
            question = next((q for q in item.questions if q.id == given.question), None)
            if question is None:
                raise InputError("This item does not ask that question.")
            answer = Answer(**given.model_dump(include=set(Answer.model_fields)))
            study.ratings.add(
                Asking(invitation.pseudonym), item, question, answer, given.submission
            )


def _blind(study: Study, queued: Queued) -> Item:
    return queued.item.blind(study.snapshots.rubric(queued.rubric_id), queued.questions)
