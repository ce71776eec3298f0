"""Set what a study is for, and edit the rubric of its imported outputs as a draft."""

import json
from dataclasses import dataclass

from annotation.actions.drafts import begin_draft, change_draft, loaded_from
from annotation.core.errors import InputError
from annotation.core.rubric_editing import Draft, at, key_of
from annotation.play.outputs import use_rubric
from annotation.reports.scenario_check import check
from annotation.scenarios import Loaded
from annotation.scenarios.document import Document, UnsoundError
from annotation.scenarios.outputs import Outputs
from annotation.study import Study
from annotation.study.file import FOR_NEGOTIATION, FOR_OUTPUTS, PURPOSE


def set_purpose(study: Study, by: str, *, outputs: bool) -> None:
    """Record whether the study is for checking a judge on outputs, or for a negotiation."""
    purpose = FOR_OUTPUTS if outputs else FOR_NEGOTIATION
    with study.writing():
        if study.setting(PURPOSE) != purpose:
            study.set(PURPOSE, purpose)
            what = "checking a judge on imported outputs" if outputs else "a negotiation"
            study.actions.add(by, f"said that the study is for {what}")


def rubrics_of_outputs(study: Study) -> dict[str, Loaded]:
    """Return by name each scenario that has imported outputs."""
    editions = study.outputs.editions()
    return {name: study.snapshots.scenario(edition) for name, edition in editions.items()}


def is_rubric_frozen(study: Study, name: str) -> bool:
    """Say whether the rubric of imported outputs is frozen, since a round has drawn on them."""
    return study.outputs.are_drawn(name)


def rubric_draft(study: Study, by: str, name: str) -> str:
    """Return the id of a rubric's draft, with any question that an import has added since."""
    with study.writing():
        loaded, (draft, base) = rubrics_of_outputs(study)[name], study.outputs.draft(name)
        kept = next((one for one in study.drafts.all() if one.id == draft), None)
        earlier = study.snapshots.editions().get(base) and study.snapshots.scenario(base)
        if kept and base == loaded.hash:
            return draft
        if kept and earlier and kept.content != earlier.content:
            change_draft(study, by, draft, lambda own: _add_new(own, earlier, loaded))
        else:
            study.drafts.discard(draft)
            draft = begin_draft(study, by, json.loads(loaded.content))
        study.outputs.set_draft(name, draft, loaded.hash)
    return draft


def _add_new(draft: Draft, earlier: Loaded, now: Loaded) -> None:
    """Add to the draft the questions that `now` has, and neither it nor `earlier` has."""
    rubric, data = now.scenario.rubric, json.loads(now.content)
    had = {
        *earlier.scenario.rubric.questions,
        *loaded_from(json.dumps(draft)).scenario.rubric.questions,
    }
    for key in (key_of(rubric, name) for name in rubric.questions if name not in had):
        draft["rubric"].setdefault(key[1], []).append(at(data, key))


def use_rubric_draft(study: Study, by: str, name: str) -> None:
    """Check the draft of imported outputs' rubric, and make it their rubric."""
    with study.writing():
        draft, before = rubric_draft(study, by, name), study.outputs.editions()[name]
        checked = check(Document(json.loads(study.drafts.get(draft).content)))
        if not (checked.loaded and checked.usable):
            raise UnsoundError(checked.mistakes)
        if checked.loaded.scenario.name != name:
            raise InputError(f"This is no rubric of '{name}'.")
        use_rubric(study, checked.loaded)
        study.outputs.set_draft(name, draft, checked.loaded.hash)
        if checked.loaded.hash != before:
            study.actions.add(by, f"changed the rubric of {name}")


@dataclass(frozen=True)
class PassCount:
    """How many of the outputs that a judge scored would pass."""

    judge: str
    passed: int
    scored: int


def would_pass(study: Study, name: str, draft: Loaded) -> PassCount | None:
    """Count the outputs that would pass by a draft rubric's rule, on their judge's scores."""
    judge, game = study.outputs.judge(name), draft.game
    rule = next((game.settles(draft.scenario, one) for one in draft.scenario.versions), None)
    if not (judge and rule and isinstance(game, Outputs)):
        return None
    ids = {q.hash: q.id for q in rubrics_of_outputs(study)[name].scenario.rubric.questions.values()}
    each = (
        {ids[q]: v for q, v in own.items()}
        for own in study.outputs.judged(name, ids)[judge].values()
    )
    found = [rule({q: (v, v) for q, v in own.items()}) for own in each if game.is_scored(own)]
    return PassCount(judge, sum(map(bool, found)), len(found))
