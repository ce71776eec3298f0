"""Put a finished run before the panel."""

import random

from annotation import driver
from annotation.errors import InputError
from annotation.judges.phrases.judge import PHRASES, phrase_judge
from annotation.rating.passages import passages
from annotation.study import Study
from annotation.waiting import wait


def queue_run(study: Study, play: driver.Play) -> None:
    """Queue the run's last text whole, and one passage, drawn at random, from each other text.

    A run's drafts resemble each other, so asking for all of them whole would waste the panel's
    time. The phrase judge rates the same items of its own runs; a model costs money, so it waits
    for `rejudge`. Queueing again adds nothing.
    """
    if not play.finished:
        raise InputError("Only a finished run can be rated.")
    rubric = study.snapshots.rubric(play.run.rubric_id)
    texts = play.game.texts(play.state)
    draw = random.Random(play.run.id)  # noqa: S311
    entries = [(driver.keep_item(study, play, text), text.questions) for text in texts[-1:]]
    for text in texts[:-1]:
        if cut := passages(text.body, rubric, text.questions):
            passage = draw.choice(cut)
            item = driver.keep_item(study, play, text, (passage.start, passage.stop))
            entries.append((item, passage.questions))
    if play.run.terms.judge == PHRASES:
        for item, questions in entries:
            wait(driver.judge_item(study, phrase_judge(play.loaded), item.blind(rubric, questions)))
    with study.writing():
        for item, questions in entries:
            study.items.enqueue(item.id, play.run.rubric_id, questions)
