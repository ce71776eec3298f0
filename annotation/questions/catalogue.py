"""Every question that can be asked, and those that one protocol asks."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from pydantic import ValidationError

from annotation.core.data import explain
from annotation.core.errors import InputError
from annotation.play.protocol import USUAL_CHAIRS, Protocol
from annotation.questions import asked
from annotation.questions.question import Evidence, ResearchQuestion
from annotation.questions.result import Result


@cache
def catalogue() -> dict[str, type[ResearchQuestion]]:
    """Return every research question's class by key, from the modules in `asked`."""
    found: dict[str, type[ResearchQuestion]] = {}
    for name in (f"{asked.__name__}.{one.name}" for one in iter_modules(asked.__path__)):
        if (question := getattr(import_module(name), "QUESTION", None)) is None:
            raise InputError(f"{name} must name its research question's class QUESTION.")
        if (first := found.setdefault(question.key, question)) is not question:
            raise InputError(f"{name} and {first.__module__} both have the key '{question.key}'.")
    return dict(sorted(found.items(), key=lambda pair: pair[1].place))


def questions_of(protocol: Protocol) -> list[ResearchQuestion]:
    """Parse a protocol's research questions. Raise InputError for an unknown or invalid one."""
    known, found = catalogue(), []
    if unknown := protocol.questions.keys() - known.keys():
        raise InputError(
            f"The protocol cannot be used: questions.{min(unknown)} is no question. Choose from: "
            f"{', '.join(known)}. If a colleague wrote that question, add their file for it."
        )
    for key in (key for key in known if key in protocol.questions):
        try:
            found.append(known[key].model_validate(protocol.questions[key]))
        except ValidationError as error:
            cause = f"questions.{key}: {explain(error)}"
            raise InputError(f"The protocol cannot be used: {cause}.") from error
    return found


def with_question_settings(protocol: Protocol, questions: Iterable[ResearchQuestion]) -> Protocol:
    """Give the protocol with these questions, each with its defaults written out."""
    settings = {one.key: one.model_dump(mode="json", exclude_none=True) for one in questions}
    return protocol.model_copy(update={"questions": settings})


def written_out(protocol: Protocol) -> Protocol:
    """Return the protocol with every question's default settings made explicit."""
    return with_question_settings(protocol, questions_of(protocol))


def needs_chairs(keys: Iterable[str]) -> bool:
    """Say whether any of these research questions needs people to play the game."""
    return any(catalogue()[key].needs_chairs for key in keys if key in catalogue())


def protocol_from(given: Mapping[str, Any]) -> Protocol:
    """Parse a protocol. By default it has chairs (human players) only if a question needs them."""
    protocol = Protocol.checked(given)
    usual = USUAL_CHAIRS if needs_chairs(protocol.questions) else 0
    return protocol if "chairs" in given else protocol.model_copy(update={"chairs": usual})


def with_questions(data: Mapping[str, Any], questions: Mapping[str, Any]) -> dict[str, Any]:
    """Return a draft protocol with other questions, resetting `chairs` if their need changes."""
    stay = needs_chairs(questions) == needs_chairs(data["questions"])
    return {key: own for key, own in data.items() if stay or key != "chairs"} | {
        "questions": questions
    }


def results(
    evidence: Evidence, measure: str | None = None
) -> Iterator[tuple[type[ResearchQuestion], Result]]:
    """Answer the protocol's questions by their own measures, or else those that the data allow."""
    frozen = evidence.frozen
    planned = {one.key: one for one in questions_of(frozen.protocol)} if frozen else {}
    for key, kind in catalogue().items():
        if frozen and key in planned:
            yield kind, planned[key].answer(evidence, frozen)
        else:
            found = kind.volunteer(evidence) if frozen else kind.explore(evidence, measure)
            yield from ((kind, one) for one in found)
