"""Export guidance to a judge that runs outside Penholder, and test it on imported scores."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotation.actions.tuning import (
    OutsideReadings,
    end_test,
    imported_readings,
    require_ratings,
    sealed_power,
    split_ratings,
)
from annotation.core.errors import InputError
from annotation.core.prose import count, listed
from annotation.exchange.formats import ExportTable, as_csv
from annotation.llm.model_judge import prompt_fragment
from annotation.llm.names import guides_in, with_guide
from annotation.play.outside import is_outside
from annotation.rating import halves
from annotation.rating.design import choose_scenario
from annotation.rating.rulings import rubric_in_force
from annotation.reports.tuning import EVERY, FRAGMENT, OPEN, SEALED, import_step
from annotation.study import Study
from annotation.study.items import StoredItem

#: Of the texts that lack scores, how many are named.
_NAMED = 5


@dataclass(frozen=True)
class Handover:
    """The prompt fragment and texts for a researcher's own judge, with no answers or authors."""

    fragment: str
    #: By a file's name, its texts. Empty for a judge that Penholder calls itself.
    tables: dict[str, ExportTable]
    #: The ids of the questions that the judge scored before.
    questions: Sequence[str]

    def files(self) -> dict[str, bytes]:
        tables = {name: as_csv(table) for name, table in self.tables.items()}
        return {FRAGMENT: self.fragment.encode(), **tables}


def handover(study: Study, scenario: str | None, judge: str) -> Handover:
    """Gather a judge's guidance and the rulings as a prompt fragment, and the texts to score."""
    loaded = choose_scenario(study, scenario)
    rubric, guide = (
        rubric_in_force(study, loaded),
        next(map(study.guides.get, guides_in(judge)), None),
    )
    if not (fragment := prompt_fragment(rubric, guide)):
        raise InputError(
            "There is no guidance to export yet.",
            command="Write some: penholder tune write FILE",
        )
    if not is_outside(study, loaded, judge):
        return Handover(fragment, {}, [])
    open_, sealed = halves.halves(study, loaded)
    texts = _texts(study, loaded.scenario.name)
    parts = {SEALED: set(sealed.needed), OPEN: set(open_.needed), EVERY: set(texts)}
    rows = {
        item: {"id": name, "source": text.source, "text": text.body}
        for item, (name, text) in texts.items()
    }
    tables = {
        name: ExportTable(
            name, ["id", "source", "text"], [rows[item] for item in rows if item in own]
        )
        for name, own in parts.items()
    }
    ids, asking = {one.hash: one.id for one in study.snapshots.questions()}, with_guide(judge, None)
    given = study.ratings.of_items([*open_.items, *sealed.items])
    scored = {ids[one.question] for one in given if one.asking.rater == asking}
    return Handover(
        fragment,
        {name: table for name, table in tables.items() if table.rows},
        [name for name in rubric.questions if name in scored or not scored],
    )


def _texts(study: Study, scenario: str) -> dict[str, tuple[str, StoredItem]]:
    """Map each whole item's id to a name and the item.

    The name is the id from the item's file, or the item's own id where others share that.
    """
    texts = [
        one
        for one in study.items.of_scenario(scenario)
        if one.whole and one.origin in {"run", "import"}
    ]
    uses = Counter(one.key for one in texts)
    return {one.id: (one.key if uses[one.key] == 1 else one.id, one) for one in texts}


def lacking_scores(study: Study, scenario: str | None, judge: str, *, sealed: bool) -> str | None:
    """Say what must be imported before a guided outside judge can be compared on one half."""
    loaded = choose_scenario(study, scenario)
    open_half, sealed_half = halves.halves(study, loaded)
    ratings, half = (sealed_half, "sealed") if sealed else (open_half, "open")
    require_ratings(ratings, half)
    found, name = imported_readings(study, ratings, judge), loaded.scenario.name
    file = SEALED if sealed else OPEN
    guided = {question for n in guides_in(judge) for question in study.guides.get(n).questions}
    rated = {one.question.id for one in ratings.labels}
    unscored = sorted(guided & rated - {question for _, question in found.before})
    if unscored or not found.before:
        plain, which = with_guide(judge, None), f" of {listed(unscored)}" if unscored else ""
        said = (
            f"{plain} has no scores{which} on the {half} half under the present wording, so there "
            "is nothing to compare with. Leave the guidance out of its prompt for these."
        )
        return import_step(said, file, name, plain)
    if not found.lacking:
        return None
    said = _in_words(found, judge, half, _texts(study, name))
    return import_step(said, file, name, judge)


def _in_words(
    found: OutsideReadings, judge: str, half: str, texts: dict[str, tuple[str, StoredItem]]
) -> str:
    """Say which texts and questions of one half a guided judge has no scores for."""
    every, items = {item for item, _ in found.before}, {item for item, _ in found.lacking}
    rated = f"{count(len(every), f'{half} text')} that the panel rated"
    if len(found.lacking) == len(found.before):
        return f"{judge} has no scores yet for the {rated}."
    questions = listed(sorted({question for _, question in found.lacking}))
    names = _some(name for item, (name, _) in texts.items() if item in items)
    return f"{judge} lacks scores of {questions} for {len(items):,} of the {rated}: {names}."


def _some(names: Iterable[str]) -> str:
    """List the first few names in words, and count the rest."""
    every = list(names)
    rest = [f"{len(every) - _NAMED:,} more"] if len(every) > _NAMED else []
    return listed([*every[:_NAMED], *rest])


def is_tested(study: Study, scenario: str | None, judge: str) -> bool:
    """Say whether a sealed test has ended on just the present scores and ratings."""
    sealed = halves.halves(study, choose_scenario(study, scenario))[1]
    wanted = judge, imported_readings(study, sealed, judge).evidence
    return any(one.result and (one.judge, one.evidence) == wanted for one in study.halves.tests())


def run_imported_test(study: Study, by: str, scenario: str | None, judge: str) -> int:
    """Compare an outside judge's scores with guidance and without, and give the test's number.

    Every score must be there, or the texts could be picked. The same scores are the same test.
    """
    split_ratings(study, by, scenario)
    loaded = choose_scenario(study, scenario)
    power = sealed_power(study, scenario, judge)
    with study.writing():
        if lacking := lacking_scores(study, scenario, judge, sealed=True):
            raise InputError(lacking)
        sealed = halves.halves(study, loaded)[1]
        found = imported_readings(study, sealed, judge)
        test = study.halves.begin_test(loaded.scenario.name, judge, found.evidence)
        if not test.result:
            end_test(study, test, sealed, (found.before, found.after), power, afresh=found.afresh)
            study.actions.add(by, f"tested {judge} on the sealed half")
    return test.number
