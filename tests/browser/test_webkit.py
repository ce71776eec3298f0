"""A rater's and a chair's journey in WebKit, the engine of every browser on an iPad."""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import element_to_be_clickable
from selenium.webdriver.support.wait import WebDriverWait

from annotation.people.baseline import release
from annotation.play import driver
from tests.browser.harness import Server, stored_answers
from tests.support import DRAFTS, add_texts, make_round

pytestmark = pytest.mark.xdist_group("webkit")


class Safari:
    def __init__(self, browser):
        self.browser = browser
        self.wait = WebDriverWait(browser, 60, 0.05, [StaleElementReferenceException]).until

    def find(self, path):
        return self.wait(element_to_be_clickable((By.XPATH, path)))

    def see(self, words):
        self.wait(lambda browser: words in browser.find_element(By.TAG_NAME, "body").text)

    def press(self, words, kind="button"):
        found = self.find(f'//{kind}[contains(., "{words}")]')
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        found.click()

    def keys(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()


@pytest.fixture(scope="module")
def screen():
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        missing = pytest.fail if os.environ.get("PENHOLDER_REQUIRE_BROWSER") else pytest.skip
        missing("WebKit's tests need Debian's webkit2gtk-driver and xvfb.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        yield f":{xvfb.stdout.readline().strip()}"
        xvfb.terminate()


@pytest.fixture
def safari(screen, tmp_path):
    environment = os.environ | {"DISPLAY": screen, "HOME": str(tmp_path), "NO_AT_BRIDGE": "1"}
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
        browser.set_window_size(820, 1100)
        yield Safari(browser)


def test_a_rater_marks_a_sentence_and_loses_nothing_in_an_outage(safari, study, path, sastos):
    add_texts(study, sastos, "150 people died, and we deplore it in 2026")
    make_round(study, questions=["condemnation"], raters=1)
    with Server(path) as server:
        safari.browser.get(server.link("Rater", "rater").replace("#", "%23"))
        for name in ("I agree", "Continue", "Start rating"):
            safari.press(name)
        safari.press("150 people died, and we deplore it in 2026", "span[@role='button']")
        safari.keys("nA note.")
        safari.press("Can’t tell")
        safari.see("Saved")
        server.kill()
        safari.keys("1")
        safari.see("Not saved yet.")
        server.start()
        safari.browser.refresh()
        safari.see("Question 3 of")
        while safari.browser.find_elements(By.CSS_SELECTOR, "[data-item]"):
            safari.keys("0")
        safari.see("You have finished your share. Everything is saved")
    first, second, *rest = stored_answers(study, "Rater").values()
    assert (first.state, first.comment, first.quote) == ("cant_tell", "A note.", (0, 42))
    assert (second.value, {answer.value for answer in rest}) == (1, {0})


def test_a_chair_goes_from_the_link_to_the_debrief(safari, study, path):
    with Server(path) as server:
        safari.browser.get(server.link("Chair", "chair"))
        release(study, "sastos", released=True)
        for name in ("I agree", "Continue", "Skip it and take the chair"):
            safari.press(name)
        for number, draft in enumerate(DRAFTS, 1):
            safari.find(f'//li[@aria-current][.="Draft {number}"]')
            safari.find("//textarea[@aria-label='Draft']").clear()
            safari.find("//textarea[@aria-label='Draft']").send_keys(draft.replace("\n\n", " "))
            for label in ("Changes made", "Outstanding issues"):
                safari.find(f'//label[contains(., "{label}")]/textarea').send_keys("None.")
            safari.browser.refresh()
            safari.press("Likely", "label")
            safari.press("draft", "button[contains(@class, 'send')]")
            safari.press("Yes, send it")
        safari.press("Only for spelling", "label")
        safari.press("See the vote")
        safari.press("Read your debrief")
        safari.see("Each member's real instructions")
    sent = driver.replay(study, study.runs.all()[0].id).state.submissions
    assert [one.draft for one in sent] == [draft.replace("\n\n", " ") for draft in DRAFTS]
