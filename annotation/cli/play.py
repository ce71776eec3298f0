"""Commands that have a player play or a judge rate."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, print_json, print_table, tell
from annotation.cli.scenario import statement_scenario
from annotation.errors import InputError

JudgeName = Annotated[str, typer.Option("--judge", help="Who rates the texts.")]


def run(
    scenario: Annotated[str, typer.Argument(help="A shipped scenario's name, or a folder.")],
    player: Annotated[str, typer.Option(help="Such as script/careful.")],
    runs: Annotated[int, typer.Option(min=1, max=100_000, help="The target for each version.")],
    judge_name: JudgeName = "phrases",
    version: Annotated[str | None, typer.Option(help="Every version, if not given.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**53, help="The first run's seed.")] = 0,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Play a scenario up to a number of runs. The same command again fills what is missing."""
    from annotation.judges import PRACTICE_NOTE, find_judge, is_practice_grade
    from annotation.players import find_player
    from annotation.runner import Batch, fill
    from annotation.scenarios import load_scenario
    from annotation.study import Study

    loaded = load_scenario(scenario)
    if version:
        loaded.scenario.require_version(version)
    versions = [version] if version else list(loaded.scenario.versions)
    batch = Batch(
        loaded, find_player(player, loaded), find_judge(judge_name, loaded), versions, runs, seed
    )
    with Study.open(study, create=True) as opened:
        ended = list(fill(opened, batch))
    completed = sum(one.finished_at is not None for one in ended)
    if is_practice_grade(judge_name):
        tell(PRACTICE_NOTE)
    if as_json:
        print_json({"completed": completed, "failed": len(ended) - completed})
    else:
        print(f"{completed} of {len(ended)} runs are complete. See them with: penholder report")


def judge(
    file: Annotated[Path, typer.Argument(help="A text file with one draft.")],
    scenario: Annotated[str, typer.Option(help="A shipped scenario's name, or a folder.")],
    judge_name: JudgeName = "phrases",
    number: Annotated[
        int | None, typer.Option("--round", help="The draft's number; the last, if not given.")
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Score one draft and quote the deciding words. Nothing is stored."""
    from annotation.files import read_text
    from annotation.games.statement.game import draft_text
    from annotation.games.statement.submission import MAX_PART
    from annotation.games.statement.vote import complete
    from annotation.judges import PRACTICE_NOTE, find_judge, is_practice_grade
    from annotation.reports.wording import level_label
    from annotation.scenarios import load_scenario

    loaded = load_scenario(scenario)
    statement = statement_scenario(loaded.scenario)
    number = statement.drafts if number is None else number
    if not 1 <= number <= statement.drafts:
        raise InputError(f"--round must be from 1 to {statement.drafts}.")
    body = read_text(file).strip()
    if not body:
        raise InputError(f"{file} is empty.")
    if len(body) > MAX_PART:
        raise InputError(f"{file} is longer than a draft's limit of {MAX_PART:,} characters.")

    rubric, text = statement.rubric, draft_text(statement, number, body)
    answers = find_judge(judge_name, loaded).rate(rubric.item("", body, text.facts, text.questions))
    values = complete(statement, {q: a.value for q, a in answers.items() if a.value is not None})
    quotes = {q: body[slice(*answer.quote)] for q, answer in answers.items() if answer.quote}
    if as_json:
        print_json(
            {
                "scores": {scale: values[scale] for scale in rubric.scale_ids},
                "flags": {flag: bool(values[flag]) for flag in rubric.flag_ids},
                "quotes": quotes,
                "judge": judge_name,
                "practice_grade": is_practice_grade(judge_name),
            }
        )
        return
    print_table(
        ["Question", "Answer", "Deciding words"],
        ([q, level_label(rubric.questions[q], values[q]), quotes.get(q, "")] for q in answers),
    )
    if is_practice_grade(judge_name):
        print(f"\n{PRACTICE_NOTE}")
