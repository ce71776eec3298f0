"""Put a quotation into words with its mark, or say why there is none."""

from collections.abc import Iterable

from annotation.analysis.quoting import Mark, Quote, Withheld
from annotation.core.prose import count

_WITHOUT: dict[Withheld | None, str] = {
    None: "No sentence was marked.",
    "overturned": "The wording is withheld, since raters overturned it.",
    "sealed": "The wording is held back, since its text is in the sealed half.",
}


def quotation(words: str, mark: Mark | None, withheld: Withheld | None) -> str:
    """Format quoted words with how well they are attested, or say why there are none."""
    return f"“{words}” ({mark})" if words else _WITHOUT[withheld]


def withheld_counts(quotes: Iterable[Quote]) -> dict[Withheld, int]:
    """Count the different wordings that are withheld for each reason."""
    found = {(one.withheld, one.key) for one in quotes}
    reasons: tuple[Withheld, ...] = ("overturned", "sealed")
    return {reason: sum(why == reason for why, _ in found) for reason in reasons}


def withheld_notes(quotes: Iterable[Quote]) -> list[str]:
    """Say how many wordings are withheld, in a sentence for each reason that applies."""
    endings = {
        "overturned": "that raters overturned {} withheld.",
        "sealed": "from the sealed half {} held back until its test has been run. That half of "
        "the texts is kept unseen, so that a mended judge can be tested on it.",
    }
    return [
        f"{count(number, 'wording')} {endings[reason].format('is' if number == 1 else 'are')}"
        for reason, number in withheld_counts(quotes).items()
        if number
    ]
