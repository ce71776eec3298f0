"""Make runs of imported outputs, and keep their terms in step with their rubric and their scores.

Outputs, scores and the rubric may arrive in any order. So until a round has drawn them, the runs
follow the latest rubric, and the first judge to score them stands where a judge in play would.
"""

from collections.abc import Sequence

from annotation.core.errors import InputError
from annotation.core.rubric import Rubric
from annotation.llm.names import shared_company
from annotation.scenarios import Loaded
from annotation.scenarios.outputs import Outputs
from annotation.study import Study
from annotation.study.outputs import NewOutput
from annotation.study.people import MAX_NAME, kind_of
from annotation.study.runs import Rejudging


def add_outputs(
    study: Study, loaded: Loaded, outputs: Sequence[NewOutput]
) -> list[tuple[str, bool]]:
    """Store outputs as finished runs, and return each one's run id and whether it is new."""
    name = loaded.scenario.name
    for author in {one.author for one in outputs}:
        require_author(author)
    with study.writing():
        rubric_id = use_rubric(study, loaded)
        had, ids = set(study.runs.ids()), [one.run_id(name) for one in outputs]
        new = {run: one for run, one in zip(ids, outputs, strict=True) if run not in had}
        for author in dict.fromkeys(one.author for one in new.values()):
            study.people.enrol(author)
        judge = study.outputs.judge(name)
        study.outputs.add((name, loaded.hash), rubric_id, list(new.values()))
        study.outputs.set_judge(name, judge)
    return [(run, new.pop(run, None) is not None) for run in ids]


def require_author(name: str) -> None:
    """Refuse an author's name that is too long, unprintable or reserved."""
    if len(name) > MAX_NAME or not name.isprintable():
        raise InputError(f"An author's name has at most {MAX_NAME} characters, on one line.")
    if kind_of(name) not in {"model", "script"}:
        raise InputError(f"An author cannot be called '{name}', which Penholder uses itself.")


def use_rubric(study: Study, loaded: Loaded) -> int:
    """Put a scenario's imported outputs under this edition, and return its rubric's id."""
    name, rubric = loaded.scenario.name, loaded.scenario.rubric
    with study.writing():
        if not isinstance(loaded.game, Outputs):
            raise InputError(f"'{name}' is the name of imported outputs, so a game cannot have it.")
        before = study.outputs.editions().get(name)
        if before not in {None, loaded.hash} and study.outputs.are_drawn(name):
            raise InputError(
                f"Raters have been given '{name}' as it was, so its rubric and its pass rule "
                "cannot change. To settle a doubtful wording, make a ruling. To start afresh, "
                "import the outputs under another name."
            )
        study.snapshots.keep_scenario(loaded)
        if before == loaded.hash and (own := study.outputs.rubric_id(name)):
            return own
        rubric_id = study.snapshots.keep_rubric(name, rubric)
        if before:
            wordings = _rewordings(study, name, rubric)
            study.outputs.move(name, loaded.hash, rubric_id, wordings)
            follow_scores(study)
    return rubric_id


def _rewordings(study: Study, name: str, rubric: Rubric) -> dict[str, str]:
    """Give the new hash of each question that a table has scored, by its old one."""
    known, found = {one.hash: one for one in study.snapshots.questions()}, {}
    for wording, value in study.outputs.imported_values(name):
        if (new := rubric.questions.get(known[wording].id)) and new.hash != wording:
            if value not in new.numbers:
                raise InputError(
                    f"The imported scores of “{new.label}” include {value}, which is not one of "
                    f"its levels, {new.numbers[0]} to {new.top}."
                )
            found[wording] = new.hash
    return found


def follow_scores(study: Study) -> None:
    """Give the outputs their judge, and note each other judge's scores as a rejudging."""
    with study.writing():
        for name, edition in study.outputs.editions().items():
            game, rubric_id = study.snapshots.scenario(edition).game, study.outputs.rubric_id(name)
            if isinstance(game, Outputs) and rubric_id:
                _follow(study, name, game, rubric_id)
                _follow_rulings(study, name, game, rubric_id)


def _follow(study: Study, name: str, game: Outputs, rubric_id: int) -> None:
    """Choose the outputs' own judge, and record every other judge's scores as rejudgings."""
    ids = {q.hash: q.id for q in study.snapshots.rubric(rubric_id).questions.values()}
    scored = {
        judge: [run for run, own in runs.items() if game.is_scored({ids[q]: own[q] for q in own})]
        for judge, runs in study.outputs.judged(name, ids).items()
    }
    first = study.outputs.judge(name)
    if not (first and (scored.get(first) or study.outputs.are_drawn(name))):
        first = max(filter(scored.get, scored), key=lambda one: len(scored[one]), default=None)
        study.outputs.set_judge(name, first)
    wanted = {(run, judge) for judge in scored.keys() - {first} for run in scored[judge]}
    _note_rejudgings(study, name, rubric_id, wanted)


def _note_rejudgings(study: Study, name: str, rubric_id: int, wanted: set[tuple[str, str]]) -> None:
    """Make a rubric's stored rejudgings match the `wanted` pairs of run and judge."""
    authors = {run.id: run.player for run in study.runs.all() if run.scenario == name}
    stored = {
        (one.run, one.judge)
        for one in study.runs.rejudgings()
        if one.run in authors and one.rubric_id == rubric_id
    }
    for run, judge in stored - wanted:
        study.outputs.drop_rejudging(run, judge, rubric_id)
    for run, judge in sorted(wanted - stored):
        same = bool(shared_company(authors[run], judge))
        study.runs.add_rejudging(Rejudging(run, judge, rubric_id, same))


def _follow_rulings(study: Study, name: str, game: Outputs, first: int) -> None:
    """Note scores that were given under a ruling's wording as a rejudging by its rubric."""
    ruled = [one.rubric_id for one in study.proposals.all() if one.scenario == name]
    before = {one.hash for one in study.snapshots.rubric(first).questions.values()}
    for rubric_id in sorted(set(filter(None, ruled))):
        ids = {q.hash: q.id for q in study.snapshots.rubric(rubric_id).questions.values()}
        wanted = {
            (run, judge)
            for judge, runs in study.outputs.judged(name, ids).items()
            for run, own in runs.items()
            if own.keys() - before and game.is_scored({ids[q]: own[q] for q in own})
        }
        _note_rejudgings(study, name, rubric_id, wanted)
        before = set(ids)
