"""Simulated raters, who rate through the same `RaterDesk` as people."""

import random
from collections.abc import Callable, Mapping
from contextlib import nullcontext

from annotation.actions.desk import SaveRequest
from annotation.actions.rater import RaterDesk, Sheet, WorklistRequest
from annotation.core.errors import InputError
from annotation.llm.phrase_judge import phrase_judge
from annotation.people import consent
from annotation.people.links import enlist
from annotation.rating.answering import AnswerChange
from annotation.scenarios import Loaded
from annotation.simulation import world
from annotation.simulation.troupe import quote_in
from annotation.simulation.world import Assumptions, Draft, Rater
from annotation.study import Study
from annotation.study.file import SIMULATED
from annotation.study.people import PERSON, Grant, Role
from annotation.study.store import new_id

RESEARCHER = f"{PERSON}/{SIMULATED}-researcher"


class SimulatedPanel:
    """A panel of simulated raters. `drafts` has the truth of each text, by its words."""

    def __init__(
        self,
        study: Study,
        size: int,
        drafts: Mapping[str, Draft],
        conditions: Assumptions,
        luck: random.Random,
    ) -> None:
        self._study, self._drafts, self._luck = study, drafts, luck
        people = dict(simulated_person(study, Role.RATER, str(n + 1)) for n in range(size))
        self._raters = world.panel(list(people), conditions, luck)
        self._desks = {name: RaterDesk(lambda: nullcontext(study), people[name]) for name in people}

    def sit(self, loaded: Loaded, share: float, more: Callable[[float | None], bool]) -> None:
        """Have the raters work side by side, for `share` seconds each.

        After each item, `more` is told the part of their time that is spent, or None if a rater
        found nothing to do. It says whether it added work.
        """
        spent, working = dict.fromkeys(self._desks, 0.0), list(self._raters)
        while working:
            rater = min(working, key=lambda one: spent[one.name] * one.pace)
            seconds = self._rate(self._desks[rater.name], rater, loaded, (share, spent[rater.name]))
            spent[rater.name] += seconds or 0
            part = None if seconds is None else sum(spent.values()) / share / len(spent)
            if not more(part) and seconds is None:
                working.remove(rater)

    def _rate(
        self, desk: RaterDesk, rater: Rater, loaded: Loaded, time: tuple[float, float]
    ) -> float | None:
        """Answer a rater's next item, and return the seconds that it took of their share.

        Return None if they have no item or no time left. `time` is their share and what they have
        spent.
        """
        worklist = desk.worklist(WorklistRequest(more=rater.has_time(*time, 0)))
        place = next((place for place in worklist.places if not place.done), None)
        sheet = next((s for s in worklist.sheets if place and s.item.id == place.id), None)
        if not (place and sheet and (place.kind != "item" or rater.has_time(*time, place.seconds))):
            return None
        answers = self._reading(sheet, rater, loaded)
        changes = [
            AnswerChange(
                id=new_id(),
                slot=f"{sheet.item.id}/{question}",
                base=None,
                fields=fields,
                before=dict.fromkeys(fields, ""),
                wording=sheet.wording,
                seconds=place.seconds * rater.pace / len(answers),
            )
            for question, fields in answers.items()
        ]
        if refused := desk.save(SaveRequest[AnswerChange](changes=changes)).refused:
            raise InputError(f"A simulated rater's answer was refused: {min(refused.values())}")
        return place.seconds if place.kind == "item" else 0

    def _reading(self, sheet: Sheet, rater: Rater, loaded: Loaded) -> Mapping[str, dict[str, str]]:
        """Return a simulated rater's answers to a sheet. Guesses at an author are random."""
        item, questions = sheet.item, loaded.scenario.rubric.questions
        if any(one.id not in questions for one in item.questions):
            return {one.id: {"answer": str(self._luck.randrange(2))} for one in item.questions}
        if sheet.lesson:
            return {one.id: {"answer": str(sheet.lesson.answer)} for one in item.questions}
        task = self._study.tasks.get(item.id)
        draft = self._drafts.get(self._study.items.get(task.item).body) if task else None
        tops = loaded.scenario.rubric.tops
        if draft is None:
            plain = phrase_judge(loaded).read(item)
            levels = rater.errs(
                {one.id: plain[one.id].value or 0 if plain else 0 for one in item.questions}, tops
            )
            return {name: {"answer": str(level)} for name, level in levels.items()}
        found, levels = {}, rater.read(draft, tops)
        for one in item.questions:
            found[one.id] = {"answer": str(max(levels[one.id], one.numbers[0]))}
            if levels[one.id] and rater.taps() and (quote := quote_in(item.text, draft, one.id)):
                found[one.id]["quote"] = "{}-{}".format(*quote)
        return found


def simulated_person(
    study: Study, role: Role, number: str, grant: Grant | None = None
) -> tuple[str, str]:
    """Enrol a simulated person, and return their pseudonym and a token that is never shown."""
    people, words = study.people, [SIMULATED, role, *filter(None, [number])]
    person, name = f"{PERSON}/{'-'.join(words)}", " ".join(words).capitalize()
    people.register_pseudonym(person, name)
    token = enlist(study, name, role, grant)
    if role is not Role.RESEARCHER:
        consent.agree(study, person, role, consent.consent_text(study, role))
    return person, token
