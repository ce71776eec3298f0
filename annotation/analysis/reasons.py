"""What judges and raters wrote beside their answers on some items."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from annotation.core.rubric import Answer
from annotation.study import Study
from annotation.study.people import PERSON, kind_of


class Reasons:
    """An index of judges' reasons and raters' notes by item and question, with names masked."""

    def __init__(self, study: Study, items: Iterable[str], aside: Collection[str] = ()) -> None:
        ids, self._mask = {q.hash: q.id for q in study.snapshots.questions()}, study.masking.typed()
        self._given = defaultdict[tuple[str, str], list[tuple[str, Answer]]](list)
        for one in study.ratings.of_items(items):
            rater = one.asking.rater
            if one.answer.comment and one.asking.purpose == "independent" and rater not in aside:
                self._given[one.item, ids[one.question]].append((rater, one.answer))

    def of_judge(self, item: str, question: str, judge: str | None, level: int) -> str:
        """Return a judge's latest reason for giving this level, or an empty string."""
        given = reversed(self._given[item, question])
        own = (one.comment for rater, one in given if (rater, one.value) == (judge, level))
        return self._mask(next(own, ""))

    def of_raters(self, item: str, question: str, levels: Collection[int]) -> list[str]:
        """List the notes of the people who gave any of these levels."""
        people = (one for rater, one in self._given[item, question] if kind_of(rater) == PERSON)
        return list(dict.fromkeys(self._mask(o.comment) for o in people if o.value in levels))
