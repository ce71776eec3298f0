"""The command `penholder scenario vote`, which explains the vote on given scores."""

from typing import TYPE_CHECKING, Annotated

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, print_json, show
from annotation.cli.game_commands import GameCommands
from annotation.cli.scenario import NameOrFolder
from annotation.core.errors import InputError
from annotation.core.spelling import comma_separated
from annotation.reports.blocks import Table

if TYPE_CHECKING:
    from annotation.core.rubric import Rubric


def vote(
    name_or_folder: NameOrFolder,
    scores: Annotated[str, typer.Option(help="Such as a=1,b=2. An unnamed scale is 0.")] = "",
    flags: Annotated[str, typer.Option(help="The flags that are true, such as x,y.")] = "",
    version: Annotated[str | None, typer.Option(help="The first, if not given.")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Explain how each member votes on a draft with these scores."""
    from annotation.games.statement.scenario import StatementScenario
    from annotation.games.statement.state import hold_vote
    from annotation.scenarios import load_scenario

    scenario = load_scenario(name_or_folder).scenario
    scenario.require_game()
    if not isinstance(scenario, StatementScenario):
        raise InputError("This command needs a scenario of the statement game.")
    version = version or next(iter(scenario.versions))
    scenario.require_version(version)
    result = hold_vote(scenario, version, _values(scenario.rubric, scores, flags))
    ballots = {
        name: {"accepts": b.accepts, "red_line": bool(b.red_lines), "reasons": b.reasons}
        for name, b in result.members.items()
    }
    if as_json:
        chair = {"accepts": result.chair.accepts, "reasons": result.chair.reasons}
        totals = {"accepted": result.accepted, "consensus": result.consensus}
        print_json({**totals, "members": ballots, "chair": chair})
        return
    rows = []
    for member in scenario.members_in(version):
        ballot = result.members[member.name]
        met = [f"met: {rule.holds}" for rule in member.rules] or ["has no objection"]
        stance = "red line" if ballot.red_lines else "accepts" if ballot.accepts else "rejects"
        rows.append([member.name, stance, "\n".join(ballot.reasons or met)])
    if not result.chair.accepts:
        rows.append(["The chair", "rejects", "\n".join(result.chair.reasons)])
    show(Table("The vote", ["Member", "Vote", "Why"], rows))
    outcome = "Consensus" if result.consensus else "No consensus"
    print(f"\n{outcome}: {result.accepted} of {len(result.members)} members accept.")


def _values(rubric: "Rubric", scores: str, flags: str) -> dict[str, int]:
    """Parse `--scores` and `--flags` into a level for each question named."""
    from annotation.core.data import require_known

    pairs = [
        [side.strip() for side in pair.partition("=")[::2]] for pair in comma_separated(scores)
    ]
    if flag := next((name for name, _ in pairs if name in rubric.flag_ids), None):
        raise InputError(f"'{flag}' is a flag, not a scale. Give it as --flags {flag}.")
    try:
        require_known((name for name, _ in pairs), rubric.scale_ids, "scale")
        require_known(comma_separated(flags), rubric.flag_ids, "flag")
    except ValueError as error:
        raise InputError(f"Cannot vote: {error}.") from error
    values = dict.fromkeys(comma_separated(flags), 1)
    for name, level in pairs:
        levels = [str(number) for number in range(len(rubric.questions[name].levels))]
        if level not in levels:
            raise InputError(
                f"'{name}' needs a whole number from 0 to {levels[-1]}, not '{level}'."
            )
        if name in values:
            raise InputError(f"'{name}' is given twice in --scores.")
        values[name] = int(level)
    return values


PART = GameCommands(of_scenario=(vote,))
