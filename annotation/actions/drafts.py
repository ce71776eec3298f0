"""Write a scenario in the browser: its draft, a model's help with it, and its editions."""

import json
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeVar

from annotation.actions.scenarios import Uploads, add_edition
from annotation.core.base import Unreadable
from annotation.core.errors import InputError, ModelError
from annotation.core.prompt import Prompt
from annotation.core.waiting import wait
from annotation.llm import providers
from annotation.llm.costs import Prices
from annotation.llm.gateway import Gateway, HaltedError, Limits, NoAnswerError, ask_for, together
from annotation.llm.names import Model, parse_model
from annotation.llm.offered import offered_models
from annotation.llm.wire import Place
from annotation.play.work import likely_cost
from annotation.reports.scenario_check import check
from annotation.scenarios import Loaded, read_document, shipped
from annotation.scenarios.document import Document
from annotation.scenarios.files import read_uploads
from annotation.scenarios.loaded import load_document
from annotation.study import Study
from annotation.study.drafts import StoredDraft

T = TypeVar("T")

#: A scenario as its YAML reads.
Content = dict[str, Any]

#: Of a draft's JSON, so that it can always be downloaded as one file and brought back.
MAX_CHARACTERS, _MAX_BYTES = 500_000, 900_000


def drafts_of(study: Study) -> list[StoredDraft]:
    return study.drafts.all()


def scenario_draft(study: Study, draft: str) -> StoredDraft:
    return study.drafts.get(draft)


def draft_before(study: Study, stored: StoredDraft) -> str | None:
    """Return a draft's content as it was one revision earlier, if that is kept."""
    return study.drafts.content_at(stored.id, stored.revision - 1)


def loaded_from(content: str) -> Loaded:
    """Load a scenario from a draft's JSON."""
    return load_document(Document(json.loads(content)))


def begin_draft(study: Study, by: str, content: Content, *, new: bool = False) -> str:
    """Store a scenario draft and return its id. A `new` scenario is given an unused name."""
    study.require_real("write a scenario")
    with study.writing():
        if new:
            taken = {*shipped(), *(one.scenario for one in study.snapshots.editions().values())}
            names = (content["name"] + (f"-{n}" if n > 1 else "") for n in count(1))
            content = content | {"name": next(name for name in names if name not in taken)}
        text = _as_kept(content)
        if same := next((one for one in study.drafts.all() if one.content == text), None):
            return same.id
        study.actions.add(by, f"began a draft of {content['name']}")
        return study.drafts.begin(text)


def change_draft(
    study: Study, by: str, draft: str, change: Callable[[Content], T], continues: int | None = None
) -> T:
    """Apply `change` to a draft's current content, without holding the study's write lock.

    It is retried if the draft changes meanwhile. If the current revision is the one that the change
    `continues`, the two are one step to undo.
    """
    while True:
        earlier = study.drafts.get(draft)
        result = change(content := json.loads(earlier.content))
        if study.drafts.revise(earlier, _as_kept(content), in_place=earlier.revision == continues):
            return result


def replace_from_upload(study: Study, by: str, draft: str, uploads: Uploads) -> None:
    """Replace a draft's content with uploaded files. This can be undone, like any change."""
    document = read_document(read_uploads(uploads))
    game = load_document(document).scenario.game

    def replace(content: Content) -> None:
        if game != content["game"]:
            raise InputError(f"That is no scenario of the {content['game']} game.")
        content.clear()
        content |= document.data

    change_draft(study, by, draft, replace)


def step_draft(study: Study, by: str, draft: str, revision: int, *, back: bool) -> None:
    """Undo a change to a draft that is at `revision` if `back`, and otherwise redo one."""
    study.drafts.step(draft, revision, back=back)


def discard_draft(study: Study, by: str, draft: str) -> None:
    with study.writing():
        for one in (one for one in study.drafts.all() if one.id == draft):
            study.drafts.discard(draft)
            study.actions.add(by, f"discarded a draft of {json.loads(one.content)['name']}")


def use_draft(study: Study, by: str, draft: str, edition: str) -> str:
    """Add a draft to the study as a scenario edition, and return the name that selects it."""
    checked = check(Document(json.loads(study.drafts.get(draft).content)))
    return add_edition(study, by, checked, edition)


def _as_kept(content: Content) -> str:
    """Return a draft as JSON to store, refusing one that is too large or cannot be loaded."""
    text = json.dumps(content)
    plain = json.dumps(content, ensure_ascii=False)
    if len(plain) > MAX_CHARACTERS:
        raise InputError(f"A draft may have at most {MAX_CHARACTERS:,} characters.")
    if len(plain.encode(errors="replace")) > _MAX_BYTES:
        raise InputError(f"A draft may have at most {_MAX_BYTES:,} bytes, or it could be no file.")
    loaded_from(text)
    return text


def writers(study: Study) -> list[str]:
    """List the models that can help write a scenario: those whose provider has a key."""
    return [one for one in offered_models() if not providers.lacking(one.partition("/")[0])]


def cost_of_asking(writer: str, prompts: Sequence[Prompt]) -> float | None:
    """Estimate the dollars for sending the prompts to `writer`. None if its price is unknown."""
    prices, model = Prices({}), parse_model(writer)
    costs = [likely_cost(prices, model, prompt) for prompt in prompts]
    return None if None in costs else sum(filter(None, costs))


def ask_writer(
    study: Study,
    by: str,
    writer: str,
    asks: Sequence[tuple[Prompt, Callable[[str], T | Unreadable]]],
) -> list[T]:
    """Send each prompt to the model `writer`, and return each reply as its parser reads it.

    Replies are stored, so a second try pays for none.
    """
    study.require_real("ask a model")
    Limits().require_ready([model := parse_model(writer)])
    try:
        return wait(_replies(study, by, model, asks))
    except (HaltedError, NoAnswerError) as error:
        raise ModelError(str(error)) from error


async def _replies(
    study: Study,
    by: str,
    model: Model,
    asks: Sequence[tuple[Prompt, Callable[[str], T | Unreadable]]],
) -> list[T]:
    async def reply(prompt: Prompt, read: Callable[[str], T | Unreadable]) -> T:
        if isinstance(found := await ask_for(gateway, model, Place(), prompt, read), Unreadable):
            raise ModelError(f"{model.name} wrote nothing that could be used: {found.reason}.")
        return found

    async with Gateway(study.calls, Limits()) as gateway:
        try:
            return await together(reply(*one) for one in asks)
        finally:
            if gateway.fresh:
                study.actions.add(by, f"had {model.name} help with a scenario")
