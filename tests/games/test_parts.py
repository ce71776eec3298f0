import subprocess
import sys

import pytest

from annotation.exchange.counts import Importers
from annotation.games.registry import part_of
from annotation.web.game_pages import GamePages

PROGRAM = """
import sys
from annotation.games.registry import GAMES
assert len(list(GAMES.values())) == len(GAMES)
print(*sys.modules)
"""


@pytest.mark.slow
def test_the_rules_load_no_part_and_no_framework():
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()
    ours = {name.rpartition(".")[2] for name in loaded if name.startswith("annotation.games.")}
    assert "game" in ours
    assert not ours & {"formats", "importers", "pages", "studio", "commands"}
    assert not {"streamlit", "typer", "sqlite3", "yaml"} & set(loaded)


def test_a_part_that_a_game_lacks_is_none():
    assert part_of("deal", Importers).runs.label == "a log of the deal game"
    assert part_of("deal", Importers).with_products is None
    assert part_of("price", GamePages) is None
    assert part_of("none", GamePages) is None
