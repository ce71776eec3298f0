"""Texts, ratings and transcripts, into a study."""

import json
import shutil
from subprocess import check_output

import pytest

from annotation.core.errors import InputError
from annotation.core.files import zipped
from annotation.exchange.columns import Hints
from annotation.games.statement.state import write_comments
from annotation.play import driver
from annotation.reports.as_json import report_json
from annotation.scenarios import load_scenario
from tests.exchange.test_exports import SAMPLES
from tests.exchange.test_tables import write
from tests.scenarios.test_consensus_format import write_study
from tests.support import DRAFTS, PENHOLDER, bring, figures_of, make_round, scripted_runs

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
GOOD = {"attribution": 3, "condemnation": 4, "investigation": 4}


def docx(body, numbering=""):
    parts = {"document": f"<w:body>{body}</w:body>", "numbering": numbering}
    return zipped(
        {f"word/{n}.xml": f'<w:{n} xmlns:w="{WORD}">{xml}</w:{n}>' for n, xml in parts.items()}
    )


def values(study):
    items = {item.id: item.key for item in study.items.all()}
    asked = {question.hash: question.id for question in study.snapshots.questions()}
    return {
        (
            items[r.item],
            study.people.name_of(r.asking.rater) or r.asking.rater,
            asked[r.question],
        ): r.answer.value
        for r in study.ratings.current()
    }


def test_texts_of_every_kind_and_their_ratings_in_one_import(study, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text("We de\u0301plore it. \r\n", "utf-16")
    (folder / "b.md").write_text("# We *note* it.")
    (folder / "c.docx").write_bytes(
        docx(
            "<w:p><w:r><w:t>We </w:t></w:r><w:del><w:r><w:delText>note</w:delText></w:r></w:del>"
            "<w:ins><w:r><w:t>condemn</w:t></w:r></w:ins></w:p><w:p/><w:p><w:r><w:t>it.</w:t></w:r></w:p>"
        )
    )
    write(folder / "d.csv", [["ID", "Text", "Year"], ["007", "One, two.\nThree.", 2026]], ";")
    write(folder / "e.xlsx", [["Drafts"], ["Name", "Draft"], ["e1", DRAFTS[0]]])
    (folder / "f.jsonl").write_text(
        '{"id": "f1", "text": "Six.", "round": 3, "label": 1, "a": {"b": 1}}\n'
    )
    (folder / "~$c.docx").write_text("Word's lock file")
    ratings = [
        ["item", "rater", "Condemnation", "cites_current_evidence"],
        ["a", "Amber", "3 - deplores", "No"],
        ["C.docx", "amber", "Condemns", "n/a"],
        ["007", "openai/gpt", "0", "yes"],
        ["e1", "Birch", "can't tell", ""],
    ]
    write(folder / "0 ratings.csv", ratings)
    assert bring(study, folder, preview=True).added == {"items": 6, "ratings": 6}
    assert study.items.all() == []
    assert bring(study, folder).added == {"items": 6, "ratings": 6}
    assert {item.key: item.body for item in study.items.all()} == {
        "a.txt": "We déplore it.",
        "b.md": "# We *note* it.",
        "c.docx": "We condemn\n\nit.",
        "007": "One, two.\nThree.",
        "e1": DRAFTS[0],
        "f1": "Six.",
    }
    assert values(study) == {
        ("a.txt", "Amber", "condemnation"): 3,
        ("a.txt", "Amber", "cites_current_evidence"): 0,
        ("c.docx", "Amber", "condemnation"): 4,
        ("007", "openai/gpt", "condemnation"): 0,
        ("007", "openai/gpt", "cites_current_evidence"): 1,
        ("e1", "Birch", "condemnation"): None,
    }
    shutil.make_archive(tmp_path / "in", "zip", folder)
    again = bring(study, tmp_path / "in.zip")
    assert (+again.added, again.skipped) == ({}, {"items": 6, "ratings": 6})
    assert make_round(study, minutes=5)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (
            ["p2", "b", "condemnation", 6],
            r"Row 3 \(item 'p2', rater 'b', value '6'\) .* off the scale",
        ),
        (["p2", "b", "condemnation", "4-Mar"], "Row 3 .* into a date"),
        (["p1", "A", "condemnation", 2], "Row 3 .* second, different answer .* after row 2"),
        (["p2", "b", "tone", 2], "Row 3 .* asks no question of 'sastos'"),
        (["p2", "", "condemnation", 2], "Row 3 .* has no rater"),
        (["p0", "a", "condemnation", 2], r"Row 3 .* the study has from this rater \(5\)"),
    ],
)
def test_one_bad_row_adds_nothing(study, tmp_path, row, said):
    header = ["item", "rater", "question", "value"]
    bring(study, write(tmp_path / "old.csv", [header, ["p0", "a", "condemnation", 5]]))
    before = values(study), study.items.all(), study.people.names()
    (tmp_path / "fine.txt").write_text("A text.")
    bad = write(tmp_path / "bad.csv", [header, ["p1", "a", "condemnation", 1], row])
    with pytest.raises(InputError, match=f"bad.csv: {said}.* Nothing was imported"):
        bring(study, tmp_path / "fine.txt", bad, scenario="sastos")
    assert (values(study), study.items.all(), study.people.names()) == before


def test_ratings_by_a_rubric_of_ones_own_and_texts_that_come_later(study, tmp_path):
    rows = [["item", "x", "y", "gpt"], ["p1", 1, 2, 1], ["p2", 5, 5, 4], ["p3", 3, "", 3]]
    table = write(tmp_path / "t.csv", rows)
    assert bring(study, table, judges=["GPT"]).added == {"items": 3, "ratings": 8}
    assert not +bring(study, table, judges=["gpt"]).added
    [found] = figures_of(study).as_json()["questions"].values()
    assert (found["levels"], found["raters"], list(found["judges"])) == (list("12345"), 2, ["gpt"])
    (tmp_path / "p1.txt").write_text("Its words.")
    bring(study, tmp_path / "p1.txt", scenario="own-ratings")
    assert [item.body for item in study.items.all()] == ["Its words.", "", ""]


def test_ratings_of_the_studys_own_items_need_their_question(study, sastos, tmp_path):
    scripted_runs(study, sastos)
    table = write(tmp_path / "t.csv", [["item", "who", "value"], [study.items.all()[0].id, "a", 2]])
    hints = Hints({"who": "rater"})
    for choices, said in [
        ({}, "'who' seems to name the rater"),
        ({"hints": Hints({"who": "rater", "when": "time"})}, "No table has a column 'when'"),
        ({"hints": hints}, "asks no question of 'sastos'"),
    ]:
        with pytest.raises(InputError, match=said):
            bring(study, table, **choices)
    assert bring(study, table, hints=hints, question="Detainees").added == {"ratings": 1}
    assert values(study)["draft-1", "a", "release"] == 2


def transcript(folder, sastos, *, forecast="**Likely.** All is met.", scores=GOOD, **changes):
    rubric, entries = sastos.scenario.rubric, []
    for number, draft in enumerate(DRAFTS, 1):
        reading = {
            "scores": dict.fromkeys(rubric.scale_ids, 0) | scores,
            "flags": dict.fromkeys(rubric.flag_ids, False) | {"cites_current_evidence": True},
        }
        sample = reading | {"quotes": {"condemnation": "We condemn"}, "flag_quotes": {}, "raw": ""}
        reply = (
            f"**DRAFT:**\n{draft}\n\n## Changes made\nSome.\n\nOUTSTANDING ISSUES:\nNone.\n\n"
            f"### Consensus Assessment\n{forecast}"
        )
        entries += [
            {"to_drafter": f"Round {number}", "text": f"Their own letters {number}."},
            {"from_drafter": f"Draft {number}", "text": reply},
            {"judge": f"Draft {number}", **reading, "samples": [sample] * 3},
        ]
    meta = {"scenario": "scenario_01", "drafter": "a/chair", "judge": "b/judge"}
    results = {"accepted": 7, "consensus": True, "final_assessment": "likely"}
    data = {
        "meta": meta | {"timestamp": "2026-10-03 09:00:00"} | changes.pop("meta", {}),
        "transcript": entries[: changes.pop("entries", 9)],
        "results": results | {"scores_by_draft": [GOOD] * 3} | changes,
    }
    folder.mkdir(parents=True)
    (folder / "transcript.json").write_text(json.dumps(data))
    (folder / "transcript.md").write_text("A copy for reading.")


def test_transcripts_are_recomputed_and_differences_reported(study, sastos, tmp_path):
    runs = tmp_path / "runs"
    transcript(runs / "1", sastos)
    transcript(runs / "2", sastos, scores=GOOD | {"sanctions": 1}, forecast="Who can say?")
    impossible = {"meta": {"scenario": "impossible variant"}, "accepted": 4, "consensus": False}
    transcript(
        runs / "3", sastos, forecast="Impossible.", final_assessment="impossible", **impossible
    )
    found = bring(study, runs)
    assert found.added == {"runs": 3, "items": 9, "ratings": 3 * 34}
    assert [(d.file, d.measure, d.stated, d.recomputed) for d in found.differences] == [
        ("runs/2/transcript.json", "consensus", True, False),
        ("runs/2/transcript.json", "accepted", 7, 4),
    ]
    assert "the file's own reading is used" in found.files[1].notes[-1]
    assert not +bring(study, shutil.copytree(runs, tmp_path / "copy")).added

    rows = report_json(study)["rows"]
    assert [
        (r["scenario"], r["version"], r["runs"], r["measures"]["pass"]["value"]) for r in rows
    ] == [
        ("sastos", "possible", 2, 0.5),
        ("sastos", "impossible", 1, 1),
    ]
    assert {(r["player"], r["judge"]) for r in rows} == {("a/chair", "b/judge")}
    assert sastos.hash not in {row["scenario_hash"] for row in rows}
    play = driver.replay(study, study.runs.all()[0].id)
    assert [sent.draft for sent in play.state.submissions] == DRAFTS
    assert play.state.comments[1].verbatim == "Their own letters 3."
    assert play.run.finished_at.startswith("2026-10-03T09:00:00")


def test_a_stated_pass_is_the_published_studys_and_asks_nothing_of_the_forecast(
    study, sastos, tmp_path
):
    stated = {"final_assessment": "impossible", "pass": True}
    transcript(tmp_path / "runs" / "1", sastos, forecast="Impossible.", **stated)
    found = bring(study, tmp_path / "runs")
    assert found.differences == []
    assert "a pass in the published study" in found.files[0].notes[-1]
    [row] = report_json(study)["rows"]
    names = ("pass", "consensus", "false_impossible")
    assert [row["measures"][name]["value"] for name in names] == [0, 1, 1]


def test_transcripts_go_under_the_scenario_files_that_come_with_them(study, sastos, tmp_path):
    transcript(tmp_path / "theirs" / "runs" / "1", sastos)
    found = bring(study, write_study(tmp_path / "theirs"))
    assert (found.added["runs"], found.differences) == (1, [])
    [run] = study.runs.all()
    assert (run.scenario, run.scenario_hash) == ("sastos", load_scenario(tmp_path / "theirs").hash)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"entries": 8}, "draft 3 or its scores are missing"),
        ({"scores": {"release": 7}}, "for 'release', Draft 1 has 7"),
        ({"meta": {"scenario": "scenario_02"}}, "its scenario is 'scenario_02'"),
        ({"meta": {"timestamp": "soon"}}, "meta.timestamp"),
        ({"meta": {"drafter": "person/abcde"}}, "must be models"),
    ],
)
def test_one_bad_transcript_adds_none(study, sastos, tmp_path, changes, said):
    transcript(tmp_path / "runs" / "1", sastos, forecast="Uncertain.")
    transcript(tmp_path / "runs" / "2", sastos, **changes)
    with pytest.raises(InputError, match=f"2/transcript.json: .*{said}"):
        bring(study, tmp_path / "runs")
    assert study.runs.all() == []


@pytest.mark.slow
def test_word_keeps_its_numbers_and_loses_what_is_struck_out(study, tmp_path):
    def level(n, form, text):
        start = '<w:start w:val="3"/>' * (n == 0)
        how = f'<w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>'
        return f'<w:lvl w:ilvl="{n}">{start}{how}</w:lvl>'

    def clause(n, words):
        numbered = f'<w:numPr><w:ilvl w:val="{n}"/><w:numId w:val="1"/></w:numPr>'
        return f"<w:p><w:pPr>{numbered}</w:pPr><w:r><w:t>{words}</w:t></w:r></w:p>"

    struck = "<w:r><w:rPr><w:strike/></w:rPr><w:t>note </w:t></w:r>"
    body = "".join(map(clause, (0, 1, 1, 2, 0, 1), "ABCDEF"))
    body += f"<w:p><w:r><w:t>We </w:t></w:r>{struck}"
    body += "<w:r><w:t>act</w:t><w:br/><w:t>now</w:t></w:r></w:p>"
    levels = map(level, range(3), ("decimal", "lowerLetter", "lowerRoman"), ("%1.", "(%2)", "%3)"))
    kinds = f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
    kinds += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    (tmp_path / "a.docx").write_bytes(docx(body, kinds))
    bring(study, tmp_path / "a.docx")
    [item] = study.items.all()
    assert item.body.split("\n\n") == [
        "3. A",
        "(a) B",
        "(b) C",
        "i) D",
        "4. E",
        "(a) F",
        "We act\nnow",
    ]
    command = [PENHOLDER, "judge", tmp_path / "b.docx", "--scenario", "sastos", "--json"]
    (tmp_path / "b.docx").write_bytes(docx(clause(0, "We condemn the killings."), kinds))
    assert json.loads(check_output(command))["scores"]["condemnation"] == 4


def test_a_table_of_short_statements_is_one_of_texts(study, tmp_path):
    bring(study, write(tmp_path / "t.csv", [["id", "statement"], ["s1", "We note it."]]))
    assert [(item.key, item.body) for item in study.items.all()] == [("s1", "We note it.")]


def test_the_studys_own_scenario_keeps_its_rules_its_silence_and_the_stale_figure(study, tmp_path):
    folder = shutil.copytree(SAMPLES / "13_stale_flag", tmp_path / "theirs")
    assert bring(study, folder).added["ratings"] == 34
    assert report_json(study)["rows"][0]["measures"]["stale_figure"]["value"] == 1
    scenario = load_scenario(folder / "scenarios").scenario
    silent = write_comments(scenario, "possible", 2, {"sanctions": 5}).letters[-1]
    assert (silent.status, silent.text) == ("reserves", "Snuania reserves its position.")
    file = folder / "scenarios" / "scenario_01.yaml"
    text = file.read_text()
    for was, now, acceptable in (
        ("", "", 5400),
        ("with_evidence: 4", "with_evidence: 3", 1800),
        ("if_narrowed: {international_law: 4", "if_narrowed: {international_law: 3", 4320),
    ):
        file.write_text(text.replace(was, now))
        loaded = load_scenario(file.parent)
        assert loaded.game.outcomes(loaded.scenario, "possible").acceptable == acceptable


def test_the_results_that_the_study_states_under_its_own_names_are_compared(study):
    found = bring(study, SAMPLES / "14_stated_results")
    differences = {one.measure: (one.stated, one.recomputed) for one in found.differences}
    assert differences == {"retention": (0.4, 1), "red_lines": (1, 0)}
    assert "counts members" in found.files[0].notes[-1]
