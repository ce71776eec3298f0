"""Put an item in a rater's language, as far as its rubric has a translation."""

from collections.abc import Callable

from annotation.core.catalogue import catalogue, primary
from annotation.core.rubric import Item, Level, Question
from annotation.rating.dealing import AUTHOR
from annotation.study import Study
from annotation.study.rounds import Task


class Translator:
    """A translator of one task's words, which notes those that it had to leave as written.

    Its output is only for showing. Answers are stored under the question as it was written.
    """

    def __init__(self, study: Study, task: Task, language: str) -> None:
        scenario_hash = study.rounds.get(task.round).scenario_hash
        #: The language of the scenario's texts and of its rubric.
        self.source = study.snapshots.scenario(scenario_hash).scenario.language
        found = None
        if primary(language) != primary(self.source):
            translations = study.snapshots.translations(scenario_hash)
            found = translations.get(language) or translations.get(primary(language))
        self._translation, self._catalogue = found, catalogue(language)
        #: The language of all that it gives, but for what is in `as_written`.
        self.language = language if found or task.asking.purpose == "guess" else self.source
        self.as_written: list[str] = []

    @property
    def by_model(self) -> bool:
        """Whether the translation in use was made by a model."""
        return self._translation is not None and self._translation.by == "model"

    def words(self, words: str) -> str:
        """Translate a string, or return it as written if it has no translation."""
        found = self._translation.of(words) if self._translation else None
        return found or self._leave(words)

    def item(self, item: Item) -> Item:
        """Translate all but the text, which is what is rated."""
        return item.model_copy(
            update={
                "background": self.words(item.background),
                "known": tuple(map(self.words, item.known)),
                "questions": tuple(map(self.question, item.questions)),
            }
        )

    def practice(self, item: Item) -> Item | None:
        """Translate a practice item's text, if its passage can be found again in that."""
        if not self._translation or not (text := self._translation.of(item.text)):
            return None
        passage = self._translation.of(item.text[item.start : item.stop])
        if not passage or (start := text.find(passage)) < 0:
            return None
        return item.model_copy(update={"text": text, "start": start, "stop": start + len(passage)})

    def language_of(self, question: Question) -> str:
        """Give the language in which a question, as it was written, is read."""
        if question == AUTHOR:
            return self._catalogue.language
        return self.language if self._covers(question) else self.source

    def question(self, question: Question) -> Question:
        """Translate a question with all of its answers, or else not at all."""
        say: Callable[[str], str] = self.words if self._covers(question) else self._leave
        if question == AUTHOR:
            say = self._catalogue.gettext
        levels = (
            Level(wording=say(one.wording), example=one.example and say(one.example))
            for one in question.levels
        )
        return Question(
            id=question.id,
            kind=question.kind,
            label=say(question.label),
            ask=say(question.ask),
            guide=say(question.guide),
            levels=tuple(levels),
            rulings=tuple(map(say, question.rulings)),
            precedents=question.precedents,
            first=question.first,
        )

    def _covers(self, question: Question) -> bool:
        """Say whether the translation has a question's prompt and all of its levels."""
        found = self._translation
        needed = [question.ask, *(level.wording for level in question.levels)]
        return found is not None and all(found.of(words) for words in needed)

    def _leave(self, words: str) -> str:
        """Return words untranslated, and note them in `as_written` if the rest is translated."""
        if words and self.language != self.source:
            self.as_written.append(words)
        return words
