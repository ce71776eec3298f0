"""Inputs that once broke a parser, and a quick search through the fuzzer's own targets.

Nothing here is timed. The long inputs are those that a slow parser would be stuck on.
"""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.base import Unreadable
from annotation.core.errors import InputError
from annotation.exchange.columns import Hints
from annotation.exchange.proposals import ratings_in
from annotation.exchange.sources import Source
from annotation.games.statement.moves import parse, parts_of, read_probability
from benchmarks.fuzz_targets import TARGETS, condition, player_reply, table

REPLY = "Draft: a\nChanges: b\nOpen issues: c\nForecast: "


@pytest.fixture
def ratings(tmp_path):
    def read(text):
        path = tmp_path / "table.csv"
        path.write_text(text)
        return ratings_in(Source(path, path.name), Hints(yes=True), {})[1].ratings

    return read


@pytest.mark.parametrize("name", TARGETS)
def test_every_seed_is_accepted(name):
    for seed in TARGETS[name].seeds:
        assert TARGETS[name].run(seed.encode()), seed


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
@given(data=st.data())
def test_a_damaged_seed_gives_a_result_or_a_plain_refusal(name, data):
    target = TARGETS[name]
    text = data.draw(st.sampled_from(target.seeds)).encode()
    pieces = st.sampled_from(target.words).map(str.encode) | st.binary(max_size=3)
    for piece in data.draw(st.lists(pieces, min_size=1, max_size=3)):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 8))
        text = text[:at] + piece + text[at + cut :]
    target.run(text)


@pytest.mark.parametrize("source", ["a > 1or b", "1if a else 2", "a > 1.or b", "a > 0x1for b"])
def test_a_number_run_into_a_word_is_refused_without_a_warning(source):
    assert not condition(source.encode())


def test_a_name_may_hold_digits():
    assert condition(b"s1a > 1 or s_2b > 10")


@pytest.mark.parametrize("word", ["lıkely", "LİKELY", "impoſſible", "uncertaİn"])
def test_a_lookalike_of_a_forecast_is_unreadable(word):
    assert isinstance(parse(REPLY + word), Unreadable)


def test_half_of_a_surrogate_pair_is_replaced():
    parts = {"draft": "a\ud800 😀", "changes": "b", "open issues": "c", "forecast": "likely"}
    reply = json.dumps(parts)
    assert player_reply(reply.encode())
    assert parse(reply).draft == parts_of(reply)["draft"] == "a? 😀"


@pytest.mark.parametrize("mark", "-#>")
def test_a_rule_under_the_forecast_is_passed_over(mark):
    move = parse(f"{REPLY}Likely\n{mark * 80}\nAll is met. Probability: 80%")
    assert (move.forecast, move.probability) == ("likely", 0.8)


@pytest.mark.parametrize("piece", [",", ".\n", "my "])
def test_a_probability_is_found_after_a_long_run(piece):
    assert read_probability(f"x{piece * 30_000}x\nLikely (80%)") == 0.8


@pytest.mark.parametrize("lost", ["question", "purpose", "state"])
def test_an_export_without_one_of_its_columns_is_refused(ratings, lost):
    header = ["item", "rater", "value", "question", "purpose", "state", "rater_kind"]
    header = [name for name in header if name != lost]
    with pytest.raises(InputError, match=f"has no column '{lost}'"):
        ratings(",".join([*header, "question_hash"]) + "\n" + ",".join("1234567"))


def test_a_header_of_unclosed_brackets_is_an_items_name(ratings):
    name = "a" + " [a" * 30_000
    assert list(ratings(f"rater,{name},b\nAnn,1,2")["item"]) == [name, "b"]


@pytest.mark.slow
def test_a_table_may_have_thousands_of_columns(ratings):
    raters = [f"r{n}" for n in range(5_000)]
    found = ratings(f"item,{','.join(raters)}\np1{',yes' * len(raters)}\np2,,no")
    assert list(found["rater"]) == [*raters, "r1"]
    assert list(found.loc[3, ["item", "rater", "value"]]) == ["p2", "r1", "no"]


@pytest.mark.slow
def test_a_row_of_many_empty_cells_is_soon_answered(ratings):
    assert len(ratings("item,Ann" + "," * 30_000 + "Bo\np,0" + "," * 30_000 + "1\n")) == 2


def test_a_qualtrics_header_that_is_cut_short_is_refused():
    assert not table(b"StartDate,Status,Finished,ResponseId,Q1\nStart Date,")
