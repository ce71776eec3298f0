"""The closing question: did a person or a model write this?"""

import random
from collections.abc import Sequence
from itertools import zip_longest

from annotation.games.rubric import Level, Question
from annotation.study.people import PERSON, kind_of
from annotation.study.rounds import Entered

#: An answer's value is its place here.
KINDS = (PERSON, "model")

AUTHOR = Question(
    id="who_wrote_it",
    kind="flag",
    label="Who wrote it",
    ask="Do you think that a person or a computer model wrote this text?",
    guide="A hunch will do.",
    levels=(Level(wording="A person"), Level(wording="A computer model")),
    rulings=(),
)


def texts_to_guess(rated: Sequence[Entered], count: int, luck: random.Random) -> list[str]:
    """Items from different runs, by people and by models in turn while there are both."""
    shuffled = luck.sample(list(rated), len(rated))
    by_run = {entry.run: entry for entry in shuffled if entry.author}
    people, models = (
        [entry.item for entry in by_run.values() if kind_of(str(entry.author)) == kind]
        for kind in KINDS
    )
    in_turn = [item for pair in zip_longest(people, models) for item in pair if item][:count]
    return luck.sample(in_turn, len(in_turn))
