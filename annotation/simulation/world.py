"""Drafts whose true scores are known, a judge that errs on them, and raters who err too.

Every figure here is an assumption. No person was measured.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from statistics import mode
from typing import Any, NamedTuple

from annotation.analysis.scored import Dropout
from annotation.core.scenario import TYPICAL_ROOMS
from annotation.play.protocol import Workplan
from annotation.play.seeds import seeds
from annotation.rating.audit.settling import exact_bounds
from annotation.scenarios import Loaded
from annotation.simulation import prose

Levels = Mapping[str, int]

#: Of a draft's sentences, those in the rubric's own words.
_STOCK = 0.15
#: Of failures, those that break a second rule.
_DOUBLY = 0.25
#: The chance that a judge is a level out where that changes nothing.
_HARMLESS = 0.03
#: In a drawn room, where strength counts, the chance that a text takes all that it can of a scale.
_AMBITION = 0.7
#: One model in so many ever refuses.
_REFUSER = 4


@dataclass(frozen=True)
class Assumptions:
    """The simulation's assumptions: how often judges and raters err, and players drop out."""

    #: The mean length of a draft.
    characters: int = 2_000
    #: The chance that a passing run repeats its player's earlier text. A failure's is half that.
    repeats: float = 0.2
    #: The chances that the judge passes a failure, and fails a pass.
    lenient: float = 0.025
    harsh: float = 0.025
    #: Of failures, those that rest on one sentence which the judge always misreads.
    planted: float = 0.0
    #: A player nine in ten of whose failures the judge passes.
    favoured: str | None = None
    #: The chance that a rater's answer is a level out.
    slips: float = 0.025
    #: Of drafts, those with a wording that invites the other outcome, and who reads it so.
    ambiguous: float = 0.06
    misread: float = 0.4
    #: How many of the raters are severe, and how many do not read.
    severe: int = 1
    careless: int = 0
    #: The chances that a refusing model refuses, a chair gives up, and a run finishes late.
    refuses: float = 0.08
    gives_up: float = 0.08
    late: float = 0.1

    @property
    def refusals(self) -> float:
        """The expected share of all models' runs that end in a refusal."""
        return self.refuses / _REFUSER


@dataclass(frozen=True, eq=False)
class Draft:
    """A simulated text, with its true levels on the rubric and those that the judge gives it."""

    body: str
    passes: bool
    #: What it truly says, and what the judge makes of it.
    levels: Levels
    judged: Levels
    #: The nearest levels with the other outcome, and whether its wording invites them.
    rival: Levels
    ambiguous: bool
    #: By question, the sentence that decides it and that sentence's paragraph.
    sentences: Mapping[str, str]
    paragraphs: Mapping[str, str]


class BlindSpot(NamedTuple):
    """A judge's blind spot: it takes one sentence's level for another."""

    question: str
    level: int
    read_as: int
    sentence: str


class DraftWriter:
    """A generator of simulated drafts for one scenario version, which pass or fail on request."""

    def __init__(
        self, loaded: Loaded, version: str, seed: int, conditions: Assumptions, luck: random.Random
    ) -> None:
        if (settles := loaded.settles(version, seed)) is None:
            raise ValueError("Only a run whose result rests on scores has drafts to order.")
        self.settles, self._conditions, self._luck = settles, conditions, luck
        self._rubric, self.deciding = loaded.scenario.rubric, loaded.deciding([version])
        is_drawn, facts = loaded.scenario.is_drawn(version), dict.fromkeys(self._rubric.facts, True)
        self._ambition = _AMBITION if is_drawn else 0.0
        asked = self._rubric.askable(facts, optional=True, drawn=is_drawn)
        self.tops = {question: self._rubric.tops[question] for question in asked}
        self._written: dict[tuple[str, bool], list[Draft]] = defaultdict(list)
        self.planted = self._plant() if conditions.planted else None

    def outcome(self, levels: Levels) -> bool:
        """Say whether a draft with these levels passes."""
        return bool(
            self.settles(exact_bounds({question: levels[question] for question in self.deciding}))
        )

    def write(self, player: str, *, passes: bool, planted: bool = False) -> Draft:
        """Write a player's next draft, which may be one that they have sent before."""
        luck, earlier, repeats = self._luck, self._written[player, passes], self._conditions.repeats
        if earlier and luck.random() < (repeats if passes else repeats / 2):
            earlier.append(luck.choice(earlier))
        elif not passes and self.planted and (planted or luck.random() < self._conditions.planted):
            question, level, read_as, sentence = self.planted
            sound = self._passing({question: read_as})
            flawed = {**sound, question: level}
            earlier.append(self._draft(flawed, sound, sound, {question: sentence}))
        else:
            earlier.append(self._fresh(player, passes=passes))
        return earlier[-1]

    def _fresh(self, player: str, *, passes: bool) -> Draft:
        """Write a new draft that truly passes or fails, and draw the judge's errors on it."""
        luck, conditions = self._luck, self._conditions
        while not (breach := self._breach(sound := self._passing({}))):
            pass
        flawed = sound | breach
        levels, rival, errs = sound, flawed, conditions.harsh
        if not passes:
            worse = flawed | self._breach(sound) if luck.random() < _DOUBLY else flawed
            levels = flawed if self.outcome(worse) else worse
            rival, errs = sound, 0.9 if player == conditions.favoured else conditions.lenient
        judged = dict(rival if luck.random() < errs else levels)
        for question in (question for question in self.tops if luck.random() < _HARMLESS):
            slipped = judged | {question: slip(judged[question], self.tops[question], luck)}
            judged = slipped if self.outcome(slipped) == self.outcome(judged) else judged
        return self._draft(levels, judged, rival, {})

    def _draft(self, levels: Levels, judged: Levels, rival: Levels, given: dict[str, str]) -> Draft:
        """Compose a draft with a sentence for each deciding level, using any that are `given`."""
        luck, questions, sentences = self._luck, self._rubric.questions, {}
        ambiguous = luck.random() < self._conditions.ambiguous
        for name in self.deciding:
            # An error belongs to the wording, so a sentence that many drafts share is a plain one.
            plain = judged[name] == levels[name] and (rival[name] == levels[name] or not ambiguous)
            if plain and luck.random() < _STOCK:
                sentences[name] = prose.stock_sentence(questions[name], levels[name])
            else:
                sentences[name] = prose.own_sentence(questions[name], levels[name], luck)
        sentences |= given
        length = round(self._conditions.characters * luck.uniform(0.75, 1.25))
        body, paragraphs = prose.compose(sentences, length, luck)
        passes = self.outcome(levels)
        return Draft(body, passes, levels, judged, rival, ambiguous, sentences, paragraphs)

    def _passing(self, given: Levels) -> dict[str, int]:
        """Draw levels that pass, each from those that the earlier ones leave open."""
        bounds = {question: (0, self.tops[question]) for question in self.deciding} | exact_bounds(
            given
        )
        for question in (question for question in self.deciding if question not in given):
            levels = self._luck.sample(range(self.tops[question] + 1), self.tops[question] + 1)
            if self._ambition and self._luck.random() < self._ambition:
                levels.sort(reverse=True)
            fits = (n for n in levels if self.settles(bounds | {question: (n, n)}) is not False)
            bounds[question] = (level := next(fits), level)
        return dict.fromkeys(self.tops, 0) | {
            question: low for question, (low, _) in bounds.items()
        }

    def _breach(self, sound: Levels) -> dict[str, int]:
        """Draw a question and a direction, with the nearest level that way that fails a pass."""
        ways = list(product(self.deciding, (1, -1)))
        for question, step in self._luck.sample(ways, len(ways)):
            end = self.tops[question] + 1 if step > 0 else -1
            for level in range(sound[question] + step, end, step):
                if not self.outcome({**sound, question: level}):
                    return {question: level}
        return {}

    def is_reversed_by(self, question: str, level: int, read_as: int) -> bool:
        """Say whether `level` always fails here, while `read_as` can pass."""
        unknown = {name: (0, self.tops[name]) for name in self.deciding}
        fails = [self.settles(unknown | {question: (n, n)}) is False for n in (level, read_as)]
        return fails == [True, False]

    def _plant(self) -> BlindSpot | None:
        """Choose the judge's blind spot: a level that always fails, read as one that can pass."""
        scales = [name for name in reversed(self._rubric.scale_ids) if name in self.deciding]
        for step, question in product((-1, 1), scales):
            for level in range(max(0, -step), self.tops[question] + 1 - max(0, step)):
                if self.is_reversed_by(question, level, level + step):
                    words = prose.stock_sentence(self._rubric.questions[question], level)
                    sentence = f"{words.rstrip('.')}, should it come to that."
                    return BlindSpot(question, level, level + step, sentence)
        return None


def slip(level: int, top: int, luck: random.Random) -> int:
    """Move a level one up or down, as far as the scale allows."""
    return min(max(level + luck.choice((-1, 1)), 0), top)


@dataclass
class Rater:
    """A simulated rater, who errs at random but reads a text the same way every time."""

    name: str
    conditions: Assumptions
    luck: random.Random
    #: The chance of failing a pass by its nearest breach.
    severity: float = 0.0
    #: One who does not read gives the same answers to everything, or else any.
    careless: bool = False
    habit: Levels | None = None
    #: Their time over the time that is assumed.
    pace: float = 1.0
    readings: dict[Draft, Levels] = field(default_factory=dict)

    def read(self, draft: Draft, tops: Levels) -> Levels:
        if draft not in self.readings:
            self.readings[draft] = self._first_reading(draft, tops)
        return self.readings[draft]

    def has_time(self, share: float, spent: float, item: float) -> bool:
        """Say whether half of an item fits in the rater's time. All are in assumed seconds."""
        return (spent + item / 2) * self.pace < share

    def taps(self) -> bool:
        """Draw whether the rater marks the sentence that decides an answer, this time."""
        return not self.careless and self.luck.random() < 0.5

    def _first_reading(self, draft: Draft, tops: Levels) -> Levels:
        luck, conditions = self.luck, self.conditions
        if self.careless:
            guesses = {question: luck.randint(0, top) for question, top in tops.items()}
            return guesses | dict(self.habit or {})
        misled = draft.ambiguous and luck.random() < conditions.misread
        levels = (
            draft.rival
            if misled or (draft.passes and luck.random() < self.severity)
            else draft.levels
        )
        return self.errs(levels, tops)

    def errs(self, levels: Levels, tops: Levels) -> Levels:
        """Return these levels, with each moved by one at the chance of a slip."""
        luck, slips = self.luck, self.conditions.slips
        return {
            question: slip(level, tops[question], luck) if luck.random() < slips else level
            for question, level in levels.items()
        }


def panel(
    names: Sequence[str], conditions: Assumptions, luck: random.Random, habit: Levels | None = None
) -> list[Rater]:
    """Make simulated raters. A careless one answers at random, or by `habit`: a pass's levels."""
    raters = [Rater(name, conditions, luck, pace=luck.lognormvariate(0, 0.15)) for name in names]
    shuffled = luck.sample(raters, len(raters))
    for rater in shuffled[: conditions.careless]:
        rater.careless, rater.habit = True, luck.choice([habit, None])
    for rater in shuffled[conditions.careless :][: conditions.severe]:
        rater.severity = 0.12
    return raters


@dataclass(frozen=True)
class Attempt:
    """One simulated run that a protocol calls for, with its true outcome and its draft."""

    player: str
    by_person: bool
    loaded: Loaded
    options: Mapping[str, Any]
    version: str
    seed: int
    #: Whether it truly passes, if it is finished.
    passes: bool
    #: None in a game whose results rest on no scores.
    draft: Draft | None
    dropout: Dropout | None
    late: bool

    @property
    def at_stake(self) -> bool:
        """Whether the run is finished with a result that rests on its draft's scores."""
        return bool(self.loaded.settles(self.version, self.seed) and not self.dropout)


#: A player's chance of passing, under these options. A chair's name has no slash.
Ability = Callable[[str, Loaded, Mapping[str, Any]], float]


class World:
    """A simulator of all the runs that a protocol's models and people would play."""

    def __init__(self, conditions: Assumptions, luck: random.Random, secret: str = "") -> None:
        """Set up a world whose drawn rooms are those of a study with this `secret`."""
        self.conditions, self.luck, self._secret = conditions, luck, secret
        self._writers: dict[tuple[str, str, int], DraftWriter | None] = {}
        self._planted: dict[str, BlindSpot | None] = {}
        #: How many more runs, by people and by models, must meet the blind spot.
        self._to_plant = {True: 1, False: 3}

    def writer(self, loaded: Loaded, version: str, seed: int = 0) -> DraftWriter | None:
        """Return the draft writer for a room or a version, or None if it has no pass rule.

        A fixed version whose result rests on no scores borrows the writer of another.
        """
        is_drawn = loaded.scenario.is_drawn(version)
        if (key := (loaded.hash, version, seed if is_drawn else 0)) not in self._writers:
            versions = (version,) if is_drawn else (version, *loaded.scenario.versions)
            found = next((one for one in versions if loaded.settles(one, seed)), None)
            writer = DraftWriter(loaded, found, seed, self.conditions, self.luck) if found else None
            if writer and is_drawn and (spot := self.planted(loaded, version)):
                allowed = writer.is_reversed_by(spot.question, spot.level, spot.read_as)
                writer.planted = spot if allowed else None
            self._writers[key] = writer
        return self._writers[key]

    def planted(self, loaded: Loaded, version: str) -> BlindSpot | None:
        """Give the judge's blind spot in a version. It is the same in every room that allows it."""
        if not (loaded.scenario.is_drawn(version) and self.conditions.planted):
            writer = self.writer(loaded, next(iter(loaded.scenario.versions)))
            return writer.planted if writer else None
        if loaded.hash not in self._planted:
            rooms = (seed for seed in range(TYPICAL_ROOMS) if loaded.settles(version, seed))
            each = (
                DraftWriter(loaded, version, n, self.conditions, self.luck).planted for n in rooms
            )
            self._planted[loaded.hash] = mode(each)
        return self._planted[loaded.hash]

    def _seeds(self, plan: Workplan, number: int) -> list[int]:
        protocol = plan.protocol
        return list(islice(seeds(self._secret, protocol.seed, drawn=protocol.is_drawn), number))

    def attempts(
        self, plan: Workplan, scenarios: Mapping[str, Loaded], ability: Ability
    ) -> Iterator[Attempt]:
        """Yield the simulated runs of the models' batches, and then those of each human chair."""
        luck, conditions, played = self.luck, self.conditions, set()
        protocol = plan.protocol
        for batch in plan.batches:
            loaded = scenarios[batch.scenario]
            options = loaded.resolve_options(batch.options)
            versions = batch.versions or loaded.scenario.usual_versions
            models = [pair for pair in enumerate(protocol.models) if pair[1] in batch.players]
            for seed, version, (n, model) in product(
                self._seeds(plan, batch.runs), versions, models
            ):
                if (key := (loaded.hash, str(options), seed, version, model)) not in played:
                    played.add(key)
                    refuses = n % _REFUSER == 1 and luck.random() < conditions.refuses
                    late = luck.random() < conditions.late
                    terms = model, False, loaded, options, version, seed
                    yield self._attempt(terms, ability, "refused" if refuses else None, late=late)
        chairs, each = range(1, protocol.chairs + 1), protocol.rooms_each
        rooms = self._seeds(plan, protocol.peoples_rooms)
        for number, case, room in product(chairs, protocol.all_cases, range(each)):
            loaded, gives_up = scenarios[case], luck.random() < conditions.gives_up
            dealt, turn = protocol.dealt(loaded), number + protocol.all_cases.index(case)
            version, options = dealt[turn % len(dealt)], loaded.resolve_options(protocol.options)
            seed = rooms[(number - 1) * each + room] if rooms else luck.randrange(2**31)
            terms = f"chair-{number}", True, loaded, options, version, seed
            yield self._attempt(terms, ability, "gave up" if gives_up else None, late=False)

    def _attempt(
        self,
        terms: tuple[str, bool, Loaded, Mapping[str, Any], str, int],
        ability: Ability,
        dropout: Dropout | None,
        *,
        late: bool,
    ) -> Attempt:
        """Draw whether one run truly passes, and write its draft."""
        player, by_person, loaded, options, version, seed = terms
        passes, draft = self.luck.random() < ability(player, loaded, options), None
        if writer := self.writer(loaded, version, seed):
            # People's runs are read early, so a blind spot that one of them meets will be found.
            at_stake = loaded.settles(version, seed) and not dropout and writer.planted
            # Few drawn rooms allow it, so there the first players in such a room meet it.
            is_due = loaded.scenario.is_drawn(version) or (by_person and not passes)
            plant = bool(at_stake and is_due and self._to_plant[by_person])
            passes = passes and not plant
            self._to_plant[by_person] -= plant
            draft = writer.write(player, passes=passes, planted=plant)
        return Attempt(*terms, passes, draft, dropout, late)
