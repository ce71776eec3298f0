"""Whatever is added to a clean table, it gives the same ratings or it is not read at once."""

import json
import random

import pytest

from annotation.core.errors import InputError
from annotation.exchange.proposals import ProposalError
from tests.exchange.test_tables import frame, write

WHEN = "2026-03-02 09:10:00"
WORDS = ["none", "notes", "regrets", "deplores", "condemns it in full"]

# Each layout takes the items, and each rater's answers to them. It gives a header and rows.


def by_item(items, table):
    return ["Annotator", *items], [[rater, *row] for rater, row in table.items()]


def by_rater(items, table):
    return ["Item", *table], [list(row) for row in zip(items, *table.values(), strict=True)]


def one_a_row(items, table):
    rows = [[i, r, v] for r, row in table.items() for i, v in zip(items, row, strict=True)]
    return ["item", "rater", "score"], rows


def by_question(items, table):
    return ["item", "rater", "firmness"], one_a_row(items, table)[1]


def google(items, table):
    rows = [["02.03.2026 09:10:00", *row] for row in by_item(items, table)[1]]
    return ["Zeitstempel", "Ihr Name", *items], rows


def google_grid(items, table):
    header, rows = google(items, table)
    return [*header[:2], *(f"How firm? [{item}]" for item in items)], rows


def microsoft(items, table):
    header = ["ID", "Heure de début", "Heure de fin", "Adresse de messagerie", "Nom", *items]
    rows = by_item(items, table)[1]
    return header, [[n, WHEN, WHEN, "anonymous", *row] for n, row in enumerate(rows, 1)]


def qualtrics(items, table):
    header = ["StartDate", "Status", "Finished", "ResponseId", "RecipientEmail", *items]
    rows = [[WHEN, 0, 1, f"R_{n}", *row] for n, row in enumerate(by_item(items, table)[1])]
    return header, [*rows, [WHEN, 1, 1, "R_x", "", *rows[0][5:]]]


def mturk(items, table):
    header = ["HITId", "Title", "WorkerId", "AssignmentStatus", "Answer.firmness"]
    rows = [[i, "Rate", r, "Approved", v] for i, r, v in one_a_row(items, table)[1]]
    return header, [*rows, [items[0], "Rate", "cheat", "Rejected", rows[0][-1]]]


def label_studio(items, table):
    rows = [[n, r, i, v] for n, (i, r, v) in enumerate(one_a_row(items, table)[1])]
    return ["annotation_id", "annotator", "id", "firmness"], rows


PLAIN = [by_item, by_rater, one_a_row, by_question]
LAYOUTS = [*PLAIN, google, google_grid, microsoft, qualtrics, mturk, label_studio]
#: Each takes a row's number, and an answer that is on the table's scale.
STRAYS = {
    "What is your age?": lambda n, _: 23 + 7 * n,
    "Gender": lambda n, _: 1 + n % 2,
    "Wie lange im Amt": lambda n, _: 12 + 9 * n,
    "Nummer": lambda n, _: 101 + n,
    "Zeile": lambda n, _: 1 + n,
    "Ward": lambda n, _: ["North", "South"][n % 2],
    "Elapsed": lambda n, _: 3.27 + n,
    "gold": lambda _, answer: answer,
    "confidence": lambda _, answer: answer,
    "label": lambda _, answer: answer,
    "extra": lambda _, answer: json.dumps({"amber": answer}),
    "tags": lambda _, answer: json.dumps([answer]),
    "Anything else?": lambda n, _: f"I found statement {n} rather hard to read.",
    "Blank": lambda *_: "",
}
#: These are no changes: one is the questions' wording, and the other a second question.
OWN = {(qualtrics, "second header"), (label_studio, "label")}
HARMLESS = {"Anything else?", "Blank", "title", "blank row"}
CHANGES = [*STRAYS, "title", "blank row", "header again", "second header", "column twice", "code"]


def changed(header, rows, change, luck, scale):
    """Give the rows above the header, the header and its rows, with one change."""
    at = luck.randrange(1, len(rows))
    if change in STRAYS:
        cells = [STRAYS[change](n, luck.choice(scale)) for n in range(len(rows))]
        return [], [*header, change], [[*row, c] for row, c in zip(rows, cells, strict=True)]
    more = {
        "title": ([["Panel ratings, June"], ["Rater:", "all of them"]], header, rows),
        "blank row": ([], header, [*rows[:at], [""] * len(header), *rows[at:]]),
        "header again": ([], header, [*rows[:at], header, *rows[at:]]),
        "second header": ([], header, [[f"About {'x' * n}" for n in range(len(header))], *rows]),
        "column twice": ([], [*header, header[-1]], [[*row, row[-1]] for row in rows]),
    }
    return more.get(change, ([], header, rows))


def nested(record):
    """Give a record whose cells of JSON are JSON itself."""
    return {k: json.loads(v) if str(v)[:1] in {"{", "["} else v for k, v in record.items()}


def outcome(path, **said):
    """Give the ratings, or the error."""
    try:
        found = frame(path, **said)
    except InputError as error:
        return error
    assert "question" not in found or found["question"].nunique() == 1
    return {(i, r): v for i, r, v in found[["item", "rater", "value"]].to_numpy()}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_changed_table_gives_its_ratings_or_waits(tmp_path, layout):
    luck, at_once, accepted = random.Random(layout.__name__), 0, 0
    for _ in range(30):
        scale = luck.choice([[1, 2, 3, 4, 5], [1, 2, 3, 4, 5], WORDS])
        items = [f"Statement {n}" for n in range(luck.randint(10, 12))]
        truth = [n % 5 for n in luck.sample(range(len(items)), len(items))]
        table = {
            rater: [scale[luck.choice([t] * 4 + [max(0, t - 1), min(4, t + 1)])] for t in truth]
            for rater in ["amber", "birch", "cedar", "dell", "elm"][: luck.randint(3, 5)]
        }
        known = {(i, r): str(v) for r in table for i, v in zip(items, table[r], strict=True)}
        changes = sorted(luck.sample(CHANGES, luck.randint(0, 3)), key=CHANGES.index)
        changes = [change for change in changes if (layout, change) not in OWN]
        if "code" in changes and scale != WORDS:
            table["birch"][1] = luck.choice([-999, 99, 45])
        above, (header, rows) = [], layout(items, table)
        for change in changes:
            more, header, rows = changed(header, rows, change, luck, scale)
            above += more
        path = tmp_path / luck.choice(["t.csv", "t.csv", "t.xlsx", "t.json"])
        if path.suffix == ".json" and layout in PLAIN and len({*header}) == len(header):
            records = [nested(dict(zip(header, row, strict=False))) for row in rows]
            path.write_text(json.dumps(records))
        else:
            path = write(
                path.with_suffix(path.suffix.replace("json", "csv")), [*above, header, *rows]
            )

        found = outcome(path)
        if not isinstance(found, InputError):
            assert found == known, changes
            at_once += 1
            continue
        assert not HARMLESS.issuperset(changes), found
        # Beside one question, a column called "label" or of a few words may well be another.
        clear = {*STRAYS, *HARMLESS} - ({"label", "Ward"} if "firmness" in header else set())
        if isinstance(found, ProposalError) and clear.issuperset(changes):
            assert outcome(path, yes=True) == known, changes
            accepted += 1
    assert at_once > 2
    assert accepted > 2 or layout is mturk
