"""Ask a model until its reply can be used."""

from collections.abc import Callable
from itertools import count
from typing import TypeVar

from annotation.games.base import Unreadable
from annotation.games.data import content_hash
from annotation.games.prompt import Prompt
from annotation.models.gateway import Gateway
from annotation.models.ledger import Call, Place
from annotation.models.names import Model

T = TypeVar("T")

#: How many unusable replies in a row make us give up.
ATTEMPTS = 3

_ENDINGS = {
    "refused": "the reply was refused or blocked",
    "cut": "the reply was cut off before its end",
    "empty": "the reply was empty",
}


async def ask_for(
    gateway: Gateway,
    model: Model,
    place: Place,
    prompt: Prompt,
    read: Callable[[str], T | Unreadable],
    attempts: int = ATTEMPTS,
) -> T | Unreadable:
    """What `read` makes of a reply. One that it cannot use is counted, and asked for again.

    Stored replies are gone through first. Giving up takes a new reply, so work that was given up
    on before gets another set of attempts.
    """
    name = model.name
    stem = content_hash([name, vars(place), prompt.digest])
    asked = prompt
    for attempt in count(1):
        call = Call(f"{stem}/{attempt}", place, name, asked)
        stored = gateway.ledger.reply_to(call.key)
        reply = stored or await gateway.ask(model, call)
        result = (
            read(reply.text) if reply.ending == "complete" else Unreadable(_ENDINGS[reply.ending])
        )
        if not isinstance(result, Unreadable):
            break
        gateway.ledger.unusable(call.key, result.reason)
        if attempt % attempts == 0 and not stored:
            break
        asked = prompt.with_note(
            f"Your last reply could not be used: {result.reason}. Reply again, as asked."
        )
    return result
