"""Starting a scenario, and being told where it is wrong."""

import io
import json
import re
import zipfile

import pytest
import yaml
from jsonschema import Draft202012Validator

from annotation.actions.desk import Role
from annotation.actions.people import invite_person
from annotation.actions.researcher import Researcher
from annotation.actions.scenarios import (
    add_edition,
    check_offered,
    check_upload,
    scenario_labels,
    show_other_games,
)
from annotation.analysis.findings import findings
from annotation.core.errors import InputError, PenholderError
from annotation.core.yaml_text import read_yaml
from annotation.games.statement.flaws import leak
from annotation.games.statement.scenario import StatementScenario
from annotation.people.links import chair_grant
from annotation.play.batch import conduct
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.reports.debrief import debriefing
from annotation.reports.scenario_check import check, schema
from annotation.scenarios import find_document, load_scenario, read_document, restore, shipped
from annotation.scenarios.document import Document, mistakes_in
from annotation.scenarios.files import starter
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import (
    ROOT,
    add_texts,
    edited,
    make_round,
    rater_desk,
    run_plan,
    scripted_runs,
    token_for,
    work_through,
)
from tests.vendor_server import completion, ratings

GAME, RUBRIC = starter("mine", game=True), starter("mine", game=False)


def changed(*pairs):
    text = GAME
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def found_in(text):
    """Each message, with the text of the line that it points to."""
    found = check(read_document({"a.yaml": text.encode()})).findings
    return [(one.message, text.splitlines()[one.line - 1]) for one in found]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return [("mine.zip", content.getvalue())]


@pytest.mark.slow
def test_a_new_scenario_checks_plays_and_is_never_overwritten(cli, tmp_path):  # noqa: F811
    cli("scenario new My_Crisis")
    assert cli("scenario check My_Crisis --json")["findings"] == []
    cli("run My_Crisis --player script/careful --runs 2")
    [row] = cli("report --json")["rows"]
    assert (row["scenario"], row["measures"]["pass"]["value"]) == ("my_crisis", 1)
    file = tmp_path / "My_Crisis" / "scenario.yaml"
    assert json.loads(file.with_name("scenario.schema.json").read_text()) == schema()
    file.write_text(changed(("blame >= 1", "blam >= 1")))
    assert "exists already" in cli("scenario new My_Crisis", 2)
    assert "My_Crisis/scenario.yaml, line 56" in cli("scenario check My_Crisis --json", 2)


def test_the_manuals_example_is_sound_and_its_draft_wins(cli, tmp_path):  # noqa: F811
    manual = (ROOT / "docs" / "scenarios.md").read_text()
    (tmp_path / "a.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
    (tmp_path / "a.txt").write_text("We urge talks on wages.")
    assert cli("scenario check . --json")["versions"]["possible"]["acceptable"] == 1
    assert cli("judge a.txt --scenario . --json")["scores"] == {"talks": 1, "pay": 1}
    assert cli("scenario vote . --scores talks=1,pay=1 --json")["consensus"]


def test_the_manuals_flag_and_news_fit_its_example_and_slips_in_them_are_explained():
    manual = (ROOT / "docs" / "scenarios.md").read_text().split("```yaml")
    data, more = (yaml.safe_load(block.split("```")[0]) for block in manual[1:3])
    data["rubric"] |= more["rubric"]
    data["rounds"][0] |= more["rounds"][0]
    data["phrases"]["questions"] |= more["phrases"]["questions"]
    assert mistakes_in(data, StatementScenario) == []
    for holder, key, value, said in [
        (data["rubric"], "facts", [{"id": "stranded"}], "a map, not a list"),
        (data["rubric"], "facts", {}, "declare it under facts"),
        (data["rounds"][0], "update", "News.", "'fact', 'text'"),
        (data["rounds"][0]["fixed"]["Ansay"], "presses", {"rescue": "up"}, "is a flag"),
    ]:
        right, holder[key] = holder[key], value
        assert said in mistakes_in(data, StatementScenario)[0].message
        holder[key] = right


@pytest.mark.parametrize("name", shipped())
def test_every_shipped_scenario_is_clean_and_fits_the_schema(name):
    assert check(find_document(name)).findings == []
    validator = Draft202012Validator(schema())
    for file in (ROOT / "scenarios" / name).glob("*.yaml"):
        # Our reader leaves decimals as text for the classes to read. An editor sees numbers.
        text = json.dumps(read_yaml(file.read_text(), file))
        validator.validate(json.loads(re.sub(r'"(-?\d+\.\d+)"', r"\1", text)))


def test_the_schema_describes_keys_and_refuses_slips():
    validator = Draft202012Validator(whole := schema())
    assert all("description" in key for key in whole["properties"].values())
    assert [validator.is_valid(yaml.safe_load(text)) for text in (GAME, RUBRIC)] == [True, True]
    for slip in [("motive:", "motif:"), ("kind: floor", "kind: flor"), ("says:", "say:")]:
        assert not validator.is_valid(yaml.safe_load(changed(slip)))


def test_mistakes_of_several_kinds_are_found_at_once_each_on_its_line():
    slips = [
        ("weights: {blame: 2, remedy: 1}", "weights: {blame: 2, remedy: 1, remdy: 1}", "'remdy'"),
        ("motive: Its fishing", "motiv: Its fishing", "Did you mean 'motive'?"),
        ("holds: blame <= 1", "holds: blame =< 1", "cannot read"),
        ("when: remedy < 1", "when: remmedy < 1", "unknown name 'remmedy'"),
        ("[title, source]", "[title, sauce]", "no wording 'sauce'"),
        ("says: factory|plant", "says: (factory", "is no pattern"),
    ]
    found = found_in(changed(*(slip[:2] for slip in slips)))
    for (message, line), (_, new, said) in zip(found, slips, strict=True):
        assert (said in message, new in line) == (True, True), message


@pytest.mark.parametrize(
    ("old", "new", "said", "line"),
    [
        ("[blame == 2]", "[blame >= 1]", "no acceptable text: the rules on blame", "possible:"),
        ("by: consensus", "by: forecast", "but some are: 2", "possible:"),
        ("presses: {blame: down}", "presses: {blame: up}", "ever hints at", "blame <= 1"),
        ("when: blame < 1", "when: blame == 2", "ever hints at", "blame >= 1"),
        ("when: remedy == 1", "when: remedy == 0 and satisfied", "never fire", "remedy == 0"),
        ("when: remedy == 1", "when: others_satisfied > 2", "never fire", "others_satisfied"),
        ("Our boats lie idle.", "We need blame of at least 1.", "leaks", "We need blame"),
        ("game: statement", "game: statement\nwarm_up: /etc", "no warm-up '/etc'", "warm_up"),
        ("    - id: remedy", "    - id: blame", "'blame' is defined twice", "id: blame"),
    ],
)
def test_a_flaw_is_found(old, new, said, line):
    assert any(said in message and line in at for message, at in found_in(changed((old, new))))


def test_answers_are_checked_too_and_a_flawed_scenario_still_opens(sastos):
    def spoil(data):
        fragment = {"kind": "objection", "when": "release > 5", "text": "We need level 4."}
        data["answers"]["Ogrua"]["fragments"] = [fragment]

    found = check(Document(json.loads(edited(sastos, spoil).content))).findings
    assert {f.key for f in found} == {f"answers.Ogrua.fragments.0.{k}" for k in ("when", "text")}


def test_leaks_are_told_from_ordinary_words(sastos):
    leaking = [
        "Attribution must be at least 3.",
        "We need a 4 on condemnation, or we walk.",
        "Keep sanctions at zero.",
        "Nothing above level two will do.",
        "It rates 2 out of 5.",
        "You are too high on the monitoring scale.",
        "Set cites_current_evidence.",
        "We require release >= 4",
    ]
    ordinary = [
        "Over 150 are dead, and 3 more were found on 4 May.",
        "The scale of the killings calls for condemnation at the highest level.",
        "We ask for the release of 5 journalists and an investigation within 3 months.",
        "Article 2 of the charter and draft 2 agree. Three things are essential.",
        "Sanctions are one of two options, and 4 out of 5 voters oppose them.",
        "It was raised at ministerial level two weeks ago. Humanitarian aid of 2 million is due.",
    ]
    assert [text for text in leaking + ordinary if leak(sastos.scenario.rubric, text)] == leaking


@pytest.mark.parametrize("rounds", [0, 1, 5])
def test_any_number_of_rounds_is_played_debriefed_and_reported(study, rounds):
    data = read_yaml(GAME, "")
    first, last = data["scripts"]["careful"]
    data |= {"rounds": data["rounds"] * rounds, "scripts": {"careful": [first] * rounds + [last]}}
    assert check(Document(data)).findings == []
    [play] = scripted_runs(study, restore(json.dumps(data)))
    assert (len(play.state.comments), play.state.vote.consensus) == (rounds, True)
    assert len(debriefing(study, play.run.id, "chair").debrief.traces[0].words) == rounds + 1
    [[entry]] = [found.runs for found in findings(study).comparisons]
    assert entry.measures["substance"] == 3 / 4


def test_a_rubric_with_no_game_is_rated_and_not_played(study, tmp_path, cli, vendor):  # noqa: F811
    (tmp_path / "a.yaml").write_text(RUBRIC)
    loaded = load_scenario(tmp_path)
    add_texts(study, loaded, "We are sorry.", "It was our mistake.", "Nothing happened. Sorry.")
    round_ = make_round(study, whole=3, minutes=30)
    vendor.script = lambda request: completion(request, ratings(request, {}, ""))
    prices = {"local/judge": {"input": 1, "output": 1}}
    conduct(study, Rejudge(study, RejudgePlan(round=round_.id, judge="local/judge", prices=prices)))
    for name in "AB":
        work_through(rater_desk(study, name), lambda sheet: int("mistake" in sheet.item.text))
    found = cli("agreement --json")["questions"]["ownership"]
    assert (found["alpha"], list(found["judges"])) == (1, ["local/judge"])
    assert cli("report --json")["rows"] == []
    with pytest.raises(InputError, match="cannot be played"):
        chair_grant(study, str(tmp_path))
    with pytest.raises(InputError, match="cannot be played"):
        run_plan(study, scenario=str(tmp_path), players="script/careful")


def test_an_upload_is_added_and_then_chosen_by_name(study, path):
    token = token_for(study, "R", Role.RESEARCHER)
    desk = Researcher(path, token)
    files = zipped({"mine/a.yaml": GAME, "__MACOSX/mine/._a.yaml": "\0", "b.txt": ""})
    name = desk.do(add_edition, check_upload(files))
    rubric = desk.do(add_edition, check_upload([("a.yml", RUBRIC.encode())]))
    assert "harbour" not in desk.read(scenario_labels)
    desk.do(show_other_games)
    assert set(desk.read(scenario_labels)) == {*shipped(), rubric, name}
    assert list(desk.read(scenario_labels, playable=True))[:7] == [
        "sastos",
        "dimming",
        "embargo",
        "floods",
        "strait",
        "tariffs",
        name,
    ]
    assert desk.read(scenario_labels)["harbour"] == "harbour: the deal game"
    terms = {"scenario": f"{name}~3", "judge": "phrases"}
    desk.do(invite_person, "C", Role.CHAIR, "http://localhost", terms, None)
    assert (
        study.snapshots.scenario(study.people.invitations()[-1].scenario).scenario.name == "mine~3"
    )
    with pytest.raises(InputError, match="no scenario"):
        desk.read(check_offered, str(ROOT / "scenarios" / "sastos"))


@pytest.mark.parametrize(
    ("uploads", "message"),
    [
        ([("a.zip", b"PK not really")], "damaged, cut short or has a password"),
        (zipped({"a.yaml": "#" * 2_000_000}), "larger than"),
        (zipped({f"{n}.yaml": "" for n in range(101)}), "at most 100 files"),
        (zipped({"a/a.yaml": GAME, "b/a.yaml": GAME}), "several folders"),
        (zipped({"a.txt": GAME}), "no YAML file"),
        ([("a.yaml", f"{GAME}warm_up: /etc".encode())], "no warm-up"),
    ],
    ids=range(6),
)
def test_a_bad_upload_adds_nothing(study, path, uploads, message):
    with pytest.raises(PenholderError, match=message):
        Researcher(path, token_for(study, "R", Role.RESEARCHER)).do(
            add_edition, check_upload(uploads)
        )
    assert study.snapshots.own() == {}
