"""Estimate how long a researcher takes to decide the lines in doubt of 400 full-length drafts.

    python -m benchmarks.doubts

The drafts are the simulated world's, by ten simulated models. Each is given a title and a lead-in
of its own, and a fifth get a remark. The time is assumed: 200 words a minute for all that the
screen shows unfolded, and two seconds for each group's key.
"""

import random
import sys
import time

from annotation.rating import doubts
from annotation.rating.design import Design, plan_round
from annotation.rating.timing import WORDS_A_MINUTE
from annotation.scenarios import load_scenario
from annotation.simulation import prose
from annotation.simulation.world import Assumptions, World
from annotation.study import Study
from benchmarks.results import play

DRAFTS, MODELS, MOST_SECONDS = 400, 10, 300
_EXAMPLES, _SECONDS_A_KEY = 2, 2

_TITLE = (
    ("**Joint Statement", "# Joint Statement", "**Statement", "## Draft Joint Statement"),
    ("", "of the Regional Cooperation Union", "by the Member States of the RCU", "of the RCU"),
    ("on the Situation in Sastos", "on Sastos", "on the Events in Arvenic", "on the Violence"),
    ("", "in the Arvenic Region", "and the Protection of Civilians", "and Its Aftermath"),
)
_LEAD_IN = (
    ("We, the Member States of the Union,", "The Regional Cooperation Union,", "The members,"),
    ("meeting in emergency session", "guided by our Charter", "speaking with one voice"),
    ("", "and mindful of the reports from Arvenic", "and recalling our shared commitments"),
    ("declare:", "state as follows:", "have agreed:", "adopt this statement:"),
)
_REMARKS = (
    "Note: I have softened paragraph {} to keep Ogrua on board.",
    "Let me know if you would like paragraph {} to be firmer.",
    "(Word count: 3{}0)",
    "This version drops the reference to sanctions in paragraph {}.",
)


def draft(world: World, luck: random.Random) -> str:
    writer = world.writer(load_scenario("sastos"), "possible")
    body = writer.write("a model", passes=luck.random() < 0.7).body if writer else ""
    title, lead_in = (" ".join(filter(None, map(luck.choice, one))) for one in (_TITLE, _LEAD_IN))
    title += "**" if title.startswith("**") else ""
    remarks = [luck.choice(_REMARKS).format(luck.randint(1, 9))] if luck.random() < 0.2 else []
    return "\n\n".join([title, lead_in, body.removeprefix(prose.TITLE).strip(), *remarks])


def main() -> bool:
    luck, loaded = random.Random(0), load_scenario("sastos")  # noqa: S311
    world = World(Assumptions(), luck)
    with Study.scratch() as study:
        for number in range(DRAFTS):
            player = f"local/simulated-{number % MODELS}"
            play(study, loaded, player, "possible", draft=draft(world, luck))
        began = time.process_time()
        plan = plan_round(study, Design(raters=5))
        groups = doubts.grouped(doubts.undecided(study, loaded, plan.texts))
        taken = time.process_time() - began
    unfolded = [
        one for own in groups for one in own[: max(_EXAMPLES, sum(bool(o.rare) for o in own))]
    ]
    words = sum(len(one.words.split()) for one in unfolded)
    seconds = 60 * words / WORDS_A_MINUTE + _SECONDS_A_KEY * len(groups)
    lines = sum(len(one.places) for own in groups for one in own)
    print(f"{lines:,} lines in doubt, in {len(groups)} groups, with {words:,} words unfolded.")
    print(f"About {seconds:.0f} seconds to decide. Planning took {taken:.1f} CPU seconds.")
    return seconds <= MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
