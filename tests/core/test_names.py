import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.names import MARK, Names

COMMON = {"long", "hope", "the", "will"}


def left(name, text, address=None):
    """The text with each masked stretch as one mark."""
    masked = Names([name], filter(None, [address]), COMMON.__contains__).masked(text)
    assert len(masked) == len(text)
    while MARK * 2 in masked:
        masked = masked.replace(MARK * 2, MARK)
    return masked.replace(MARK, "#")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Amb. Ada Quill", "Thanks to Ada Quill.", "Thanks to #."),
        ("Ada Quill", "H.E. Ms. QUILL and A. Quill agree", "# and # agree"),
        ("Okafor, Ben", "Ben Okafor, or Okafor, Ben, or ben okafor", "#, or #, or #"),
        ("Éva Nagy (retired)", "Eva Nagy, or E\u0301va, retired", "#, or #, retired"),
        ("Ana de la Cruz", "texte de la nuit, par Ana de la Cruz", "texte de la nuit, par #"),
        ("Ada O'Neil-Smith", "Ada O’Neil-Smith's draft", "#'s draft"),
        ("王小明", "感谢王小明先生，以及王 小明", "感谢#先生，以及#"),
        ("Eve Marsh", "感谢Eve Marsh的帮助", "感谢#的帮助"),
        ("Иван Петров", "Спасибо, Петров Иван", "Спасибо, #"),
        ("Eve Marsh", r"by\nEve Marsh\nthe eve of the marsh", r"by\n#\nthe eve of the marsh"),
        ("Hope Long", "Hope fades. We long hope: Hope Long", "Hope fades. We long hope: #"),
        ("Hope Long", "Ambassador Long will speak", "# will speak"),
        ("He Wei", "He said that He Wei agrees", "He said that # agrees"),
        ("Rater 1", "1 rater gave 2 answers. Rater 1 did.", "1 rater gave 2 answers. Rater 1 did."),
    ],
)
def test_a_name_is_found_as_people_write_it_and_other_words_are_left(name, text, expected):
    assert left(name, text) == expected


def test_an_address_is_masked_whole():
    assert left("X", "Write to AQ.77@Example.org.", "aq.77@example.org") == "Write to #."


_WORDS = st.text("abcdefghéøž", min_size=3, max_size=8).map(lambda word: f"Q{word}")


@pytest.mark.slow
@given(st.lists(_WORDS, min_size=2, max_size=3, unique=True), st.text(max_size=30), st.randoms())
def test_no_word_of_a_name_is_left_in_any_order(words, around, luck):
    text = f"{around} ({' '.join(luck.sample(words, len(words)))}) {around}"
    masked = Names([" ".join(words)]).masked(text)
    assert len(masked) == len(text)
    assert not any(word in masked[len(around) : len(text) - len(around)] for word in words)
