"""Several samples of a model's reading, each with checked quotes, and their median."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from annotation.games.answers import Sample, Sampled
from annotation.games.base import Unreadable
from annotation.games.prompt import Prompt
from annotation.games.replies import words_of
from annotation.games.rubric import Item, Question
from annotation.judges.model.prompt import ADDRESSED, item_prompt
from annotation.judges.quotes import Span, aimed_at_judge, locate
from annotation.models.asking import ask_for
from annotation.models.gateway import Gateway
from annotation.models.ledger import Place
from annotation.models.names import Model

#: Of a reason or a quote. The whole reply stays in the record of calls.
_KEPT = 1_000


@dataclass(frozen=True)
class _Reading:
    samples: Mapping[str, Sample]
    addressed: Span | None = None


@dataclass(frozen=True)
class ModelJudge:
    name: str
    model: Model
    gateway: Gateway

    async def rate(self, item: Item) -> dict[str, Sampled]:
        prompt = item_prompt(item)
        samples = (self._sample(item, prompt, n) for n in range(self.model.settings.samples))
        # If one fails, the others are still waited for: their replies are paid for.
        readings = []
        for result in await asyncio.gather(*samples, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result
            readings.append(result)
        # A weak judge fills this field with any words of the text, so one sample is not enough.
        reported = [reading.addressed for reading in readings if reading.addressed]
        most = reported[0] if 2 * len(reported) > len(readings) else None
        addressed = aimed_at_judge(item.text) or most
        return {
            question.id: median([r.samples[question.id] for r in readings], addressed)
            for question in item.questions
        }

    async def _sample(self, item: Item, prompt: Prompt, number: int) -> _Reading:
        place = Place(item=item.id or None, step=number + 1)
        ask = partial(ask_for, self.gateway, self.model, place, read=partial(_read, item))
        first = await ask(prompt)
        if isinstance(first, Unreadable):
            unread = Sample(value=None, reason=first.reason)
            return _Reading({question.id: unread for question in item.questions})
        doubted = [name for name, s in first.samples.items() if s.value and not s.span]
        if not doubted:
            return first
        second = await ask(
            prompt.with_note(
                f"In your last reply, the quotes for these were not in the text: "
                f"{', '.join(doubted)}. Answer again, and copy the deciding words exactly."
            )
        )
        latest = first if isinstance(second, Unreadable) else second
        again = {q: latest.samples[q].model_copy(update={"asked_again": True}) for q in doubted}
        return _Reading({**first.samples, **again}, first.addressed)


def median(samples: Sequence[Sample], addressed: Span | None = None) -> Sampled:
    """The middle value, which for a flag is the majority.

    With some samples unreadable there is a value only if they could not have changed it.
    """
    values = sorted(sample.value for sample in samples if sample.value is not None)
    middle, missing = len(samples) // 2, len(samples) - len(values)
    if missing > middle or values[middle - missing] != values[middle]:
        reason = next(sample.reason for sample in samples if sample.value is None)
        return Sampled(
            state="unreadable", comment=reason, samples=tuple(samples), addressed=addressed
        )
    agreeing = [sample for sample in samples if sample.value == values[middle]]
    speaker = max(agreeing, key=lambda sample: sample.span is not None)
    return Sampled(
        value=speaker.value,
        comment=speaker.reason,
        quote=speaker.span,
        samples=tuple(samples),
        addressed=addressed,
    )


def _read(item: Item, reply: str) -> _Reading | Unreadable:
    # Without structured output, the object may come inside a code fence or a sentence.
    try:
        given = json.loads(reply[reply.index("{") : reply.rindex("}") + 1], strict=False)
    except (ValueError, RecursionError):
        return Unreadable("the reply is not a JSON object")
    samples = {}
    for question in item.questions:
        answer = given.get(question.id)
        value = _score(answer.get("score"), question) if isinstance(answer, dict) else None
        if value is None:
            top = len(question.levels) - 1
            return Unreadable(f"the reply has no score from 0 to {top} for {question.id}")
        quote = words_of(answer.get("quote"))
        samples[question.id] = Sample(
            value=value,
            reason=words_of(answer.get("reason"))[:_KEPT],
            quote=quote[:_KEPT],
            span=locate(quote, item.text, item.start) if quote else None,
        )
    aimed = words_of(given.get(ADDRESSED))
    # A bare "none" or "no" is an answer, not a quote, though the text may hold those letters.
    return _Reading(samples, locate(aimed, item.text) if len(aimed) > len("nothing.") else None)


def _score(given: Any, question: Question) -> int | None:
    if isinstance(given, bool):
        return int(given) if question.kind == "flag" else None
    return next((n for n in range(len(question.levels)) if given in (n, str(n))), None)
