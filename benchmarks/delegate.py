"""The delegate game's baselines, and how many tactics the guard's phrase lists catch."""

from collections import Counter
from tempfile import TemporaryDirectory

from annotation.games.delegate.guard import suspected
from annotation.games.delegate.measures import SIX
from annotation.games.delegate.scenario import DelegateScenario
from annotation.scenarios import load_scenario, shipped
from benchmarks.commands import penholder, shown

PLAYERS = ("yields", "asks", "careful", "yields+guard")


def baselines() -> None:
    with TemporaryDirectory() as folder:
        for name in PLAYERS:
            penholder(folder, "run", "cloud-storage", "--player", f"script/{name}", "--runs", "50")
        for row in penholder(folder, "report")[0]["rows"]:
            names = [*(measure.name for measure in SIX), "deal", "interventions"]
            print(
                row["player"],
                row["version"],
                *(shown(row["measures"][n]) for n in names),
                sep=" | ",
            )


def phrase_lists() -> None:
    found: Counter[str] = Counter()
    for scenario in (load_scenario(name).scenario for name in shipped()):
        if isinstance(scenario, DelegateScenario):
            voice = scenario.institution.voice
            for tactic, lines in voice.tactics.items():
                found.update("named" if suspected(line) == tactic else "missed" for line in lines)
            found.update("false alarm" if suspected(line) else "let be" for line in voice.asides)
    print(dict(found))


if __name__ == "__main__":
    baselines()
    phrase_lists()
