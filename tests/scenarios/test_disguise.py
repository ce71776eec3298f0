import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.core.base import MOVE, RATINGS, Event, Finished, MoveNeeded
from annotation.core.draws import Draws
from annotation.llm.model_judge import item_prompt
from annotation.llm.phrase_judge import phrase_judge
from annotation.people.baseline import family_of
from annotation.scenarios import load_scenario, shipped
from annotation.scenarios.disguise import Renaming, _disguise, disguise
from annotation.scenarios.files import write_folder, written_out
from tests.support import scripted_runs

STATEMENTS = [name for name in shipped() if load_scenario(name).scenario.game == "statement"]


def played(loaded, version, script, seed):
    """The scores and measures of a run, and all that a model would be sent as player or judge."""
    game, scenario, sent = loaded.game, loaded.scenario, []
    state = game.start(scenario, version, seed, {})
    while not isinstance(need := game.needs(state), Finished):
        if reply := game.reply(state):
            kind, body = reply.kind, reply.body
        elif isinstance(need, MoveNeeded):
            sent.append(game.prompt(view := game.view(state, need.seat)))
            kind, body = MOVE, game.scripts(scenario)[script].play(view, Draws(seed)).model_dump()
        else:
            item = scenario.rubric.item("", need.text.body, need.text.facts, need.text.questions)
            sent.append(item_prompt(item))
            values = {q: answer.value for q, answer in phrase_judge(loaded).read(item).items()}
            kind, body = RATINGS, {"values": values}
        state = game.apply(state, Event(0, "", kind, body))
    sent += [game.view(state, "chair"), game.debrief(state, "chair", {})]
    return (state.scores, game.measures(state, state.ratings)), repr(sent).replace("\\n", " ")


@pytest.mark.parametrize("name", [n for n in shipped() if n not in STATEMENTS])
def test_a_disguise_of_any_game_leaves_the_same_room(name):
    original = load_scenario(name)
    other, version = disguise(original, 7), next(iter(original.scenario.versions))
    assert other.game.outcomes(other.scenario, version) == original.game.outcomes(
        original.scenario, version
    )
    assert not [word for word in original.scenario.names if word in other.content]


@pytest.mark.slow
@pytest.mark.parametrize("name", STATEMENTS)
@settings(max_examples=8)
@given(data=st.data(), seed=st.integers(0, 10**6))
def test_a_disguise_plays_the_same_and_shows_no_original_name(name, data, seed):
    original = load_scenario(name)
    scenario = original.scenario
    version = data.draw(st.sampled_from(list(scenario.versions)))
    script = data.draw(st.sampled_from(list(scenario.scripts)))
    before, plain = played(original, version, script, seed)
    after, sent = played(disguise(original, 7), version, script, seed)
    assert after == before
    names = "|".join([*scenario.names, *(member.name for member in scenario.members)])
    assert re.search(names, plain)
    assert re.findall(rf"\b(?:{names})\b", sent) == []


@given(st.integers(0, 10**9))
def test_forms_of_a_name_follow_it_in_prose_and_patterns(seed):
    prose = (
        "An Arvenic from Arvenia told an RCU envoy of the Regional Cooperation Union that Sastos's "
        "calm Sastosian forces in Calmora went north. North and SASTOS blame Côte Verte."
    )
    names = ["Sastos", "Arvenic", "Regional Cooperation Union", "RCU", "Calmora", "North"]
    renaming = Renaming([*names, "Côte Verte"], prose, "", Draws(seed))
    text = renaming.text(prose)
    assert not re.search(r"(?i:\b(sasto|arven|rcu\b|regional|calmor|côte|verte))|North\b", text)
    shape = r"An ([AEIO]\w+)ic from \1ia told an ([FHLMNS])CU envoy of the \2\w+ Cooperation Union"
    assert re.match(shape, text)
    for pattern in [
        r"\bsastos's calm sasto\w+",
        r"(regional )+cooperation",
        r"north\. north",
        "rcu",
    ]:
        assert re.search(renaming.pattern(pattern), text.lower()), pattern


def test_a_disguise_does_not_depend_on_how_the_format_is_described(sastos, monkeypatch):
    before = load_scenario("sastos~7").hash
    names = " ".join(sastos.scenario.names).lower()
    schema = type(sastos.scenario).model_json_schema() | {"description": names}
    monkeypatch.setattr(type(sastos.scenario), "model_json_schema", lambda: schema)
    assert _disguise.__wrapped__(sastos.content, 7).hash == before


def test_a_disguise_is_its_own_condition_in_the_same_family(study, sastos, tmp_path):
    hidden = load_scenario("sastos~7")
    assert len({sastos.hash, hidden.hash, load_scenario("sastos~8").hash}) == 3
    motives = [[m.motive[:12] for m in one.scenario.members] for one in (sastos, hidden)]
    assert motives[0] != motives[1]
    names = [member.name for member in hidden.scenario.members]
    assert ", ".join(names[:-1]) in hidden.scenario.chair.mandate
    assert "published" not in json.loads(hidden.content)
    write_folder(tmp_path / "out", written_out(hidden))
    assert load_scenario(tmp_path / "out").hash == hidden.hash
    [play] = scripted_runs(study, hidden)
    assert (play.run.scenario, family_of(study, hidden.hash)) == ("sastos~7", "sastos")
