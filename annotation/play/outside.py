"""Tell which judges are a researcher's own: their scores are imported, and nothing calls them."""

from annotation.core.errors import InputError
from annotation.llm.judges import PHRASES
from annotation.llm.names import is_callable, is_model, with_guide
from annotation.scenarios import Loaded
from annotation.study import Study


def outside_judges(study: Study, loaded: Loaded) -> set[str]:
    """Name, without guidance, the judges whose scores of a rubric's outputs were imported.

    One that has a model's name is among them, since it scored by a prompt that is not ours.
    """
    if loaded.game.judging != "on file":
        return set()
    called = {with_guide(one, None) for one in study.ratings.samples_taken() if is_callable(one)}
    judges = (one for one in study.ratings.independent_raters() if is_model(one))
    return {with_guide(one, None) for one in judges} - called - {PHRASES}


def is_outside(study: Study, loaded: Loaded, judge: str) -> bool:
    """Say whether a judge's scores were imported, so that Penholder cannot call it."""
    return with_guide(judge, None) in outside_judges(study, loaded)


def cannot_call(judge: str) -> InputError:
    """Build the error for an attempt to call a judge whose scores were imported."""
    return InputError(
        f"Penholder cannot call {judge}, whose scores were imported. Run it yourself, with any "
        "rulings in its prompt, and import its new scores.",
        command="For the wording and the texts: penholder tune export",
        page="Mend the judge has the wording and the texts.",
    )
