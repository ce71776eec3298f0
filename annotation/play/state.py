"""A run as it stands after its last event."""

from dataclasses import dataclass, replace
from typing import Any

from annotation.core.base import RATINGS, AnyGame, Event, Finished, Need, Ratings, RatingsNeeded
from annotation.core.data import Data
from annotation.scenarios import Loaded
from annotation.study.runs import Run


@dataclass(frozen=True)
class Play:
    """A run, replayed to its last event."""

    run: Run
    loaded: Loaded
    events: tuple[Event, ...]
    state: Any
    #: Why its judge failed just now, after the game had ended.
    unrated: str | None = None
    #: Its judge's ratings, where they are stored apart from its events.
    on_file: Ratings | None = None

    @property
    def game(self) -> AnyGame:
        return self.loaded.game

    @property
    def last(self) -> int:
        """The number of the last event, or 0 if there is none."""
        return len(self.events)

    @property
    def need(self) -> Need:
        """What the run waits for: a move, a text's ratings, or nothing."""
        need = self.game.needs(self.state)
        if (
            isinstance(need, Finished)
            and self.game.judging == "afterwards"
            and self.run.terms.judge
        ):
            rated = self.ratings
            unrated = (text for text in self.game.texts(self.state) if text.key not in rated)
            return next(map(RatingsNeeded, unrated), need)
        return need

    @property
    def over(self) -> bool:
        """Whether nothing is left to play, though the judge may still have texts to rate."""
        return isinstance(self.game.needs(self.state), Finished)

    @property
    def finished(self) -> bool:
        """Whether the run has its outcome, even if its judge failed after the game ended."""
        return self.over and (bool(self.run.finished_at) or self.rated)

    @property
    def rated(self) -> bool:
        """Whether the game is over and no text waits for its judge."""
        return isinstance(self.need, Finished)

    @property
    def ratings(self) -> Ratings:
        """The ratings that were used in play."""
        if self.on_file is not None:
            return self.on_file
        return {e.body["text"]: e.body["values"] for e in self.events if e.kind == RATINGS}

    @property
    def measures(self) -> dict[str, float | None]:
        """The run's measures by the ratings of play. Each is None until it is finished."""
        ratings = self.ratings if self.rated else {}
        found = self.game.measures(self.state, ratings) if self.finished else {}
        return {measure.name: found.get(measure.name) for measure in self.game.reported}

    def view(self, seat: str) -> Data:
        view: Data = self.game.view(self.state, seat)
        return view

    def after(self, event: Event) -> "Play":
        """Return the run with one more event applied. Nothing is stored."""
        unseen = event.kind == RATINGS and self.game.judging != "in play"
        state = self.state if unseen else self.game.apply(self.state, event)
        return replace(self, events=(*self.events, event), state=state)
