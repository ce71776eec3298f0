import re

from playwright.sync_api import expect

from annotation.analysis.findings import findings
from annotation.rating import halves
from benchmarks.tuning import REASON, RULE, Models, audited
from tests.browser.harness import button, visit

JUDGE = "local/judge+samples=1"


def test_a_judge_is_mended_tested_adopted_and_set_beside_others(
    vendor, server, new_page, study, sastos
):
    vendor.script = Models()
    study.set("id", "seeded")
    audited(study, 60, JUDGE, prices={"local/judge": {"input": 1, "output": 1}})
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "judge")
    expect(page.get_by_text("it scores “Sanctions” too low")).to_be_visible()
    expect(page.get_by_text(REASON).first).to_be_visible()
    button(page, re.compile("Show more of the")).click()
    expect(page.get_by_text("It costs 1 outcome.")).to_have_count(8)
    sealed = " ".join(item.body for item in halves.halves(study, sastos)[1].items.values())
    shown = re.findall(r"number \d+ of", page.locator("body").inner_text())
    assert len(shown) >= 8
    assert not any(words in sealed for words in shown)

    page.get_by_text("Use as a precedent").first.click()
    expect(page.get_by_role("textbox", name="A precedent for 2")).to_have_value(
        re.compile("soon find")
    )
    page.get_by_role("textbox", name="A precedent for 2").fill("")
    page.get_by_role("textbox", name="Advice on Sanctions").fill("Read it <b>twice</b>.")
    button(page, "Save this guidance").dblclick()
    button(page, "Try it on the open half").click()
    expect(page.get_by_text("it mends 0 and breaks 0")).to_be_visible(timeout=90_000)

    page.get_by_role("tab", name="Ask for a proposal").click()
    button(page, "Ask for a proposal").click()
    expect(page.get_by_text("The proposal is guidance 2.")).to_be_visible(timeout=90_000)
    page.get_by_role("tab", name="Write or edit it").click()
    expect(page.get_by_role("textbox", name="Advice on Sanctions")).to_have_value(RULE)
    page.get_by_role("textbox", name=re.compile("A precedent for")).first.fill("")
    button(page, "Save as new guidance").click()
    button(page, "Try it on the open half").click()
    expect(page.get_by_text("and breaks 0; 0 stay wrong")).to_be_visible(timeout=90_000)
    assert [len(study.guides.get(n).questions["sanctions"].precedents) for n in (1, 2, 3)] == [
        0,
        3,
        2,
    ]

    button(page, "Run the sealed test").dblclick()
    expect(page.get_by_text("+guide=3 is better than")).to_be_visible(timeout=90_000)
    button(page, "Adopt it and rejudge").click()
    expect(page.get_by_text("The outcome moves in 24 of 60")).to_be_visible(timeout=90_000)
    assert len(study.halves.tests()) == 1

    for name in ("results", "agreement", "study", "judge"):
        visit(page, name)
        expect(page.get_by_text(f"judge in force is {JUDGE}+guide=3, adopted")).to_be_visible()
        if name == "agreement":
            expect(page.locator(".ph-verdict").first).to_contain_text("+guide=3")
    button(page, "Undo the adoption").click()
    expect(page.get_by_text(f"The judge in force is {JUDGE}.")).to_be_visible()
    assert findings(study).leagues[0].judge == JUDGE
    button(page, "Adopt it").click()
    expect(button(page, "Undo the adoption")).to_be_visible()

    expect(page.get_by_text("Find the cheapest")).to_have_count(1)
    page.get_by_text("Find the cheapest").click()
    page.get_by_role("textbox", name="Candidates").fill("local/wild+samples=1\nopenai/gpt-6.1-sol")
    page.get_by_role("textbox", name="Candidates").blur()
    button(page, "Compare them").click()
    expect(page.get_by_text("was dropped after").first).to_be_visible(timeout=90_000)
    expect(page.get_by_text("from one 95% bound to the other")).to_be_visible()
