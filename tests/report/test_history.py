"""In Chromium and in Firefox, links, addresses and Back leave the right failure in view, with the focus."""

import pytest

from conformance.report import write_report
from conformance.results import BackendInfo, Result, Run

pytestmark = pytest.mark.browser
OPEN_KEYS = "return new URLSearchParams(location.hash.slice(1)).getAll('open')"
LISTED = "return document.querySelectorAll('.check').length"


def key(number, backend="one"):
    return f"{backend}:forward:case-{number:03}"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """300 cases that fail on one backend and pass on another. The list has the failures first, in their order."""
    results = [
        Result(f"case-{i:03}", backend, "forward", status, f"Layer{i // 10}", message=f"message {i}")
        for backend, status in (("one", "fail"), ("two", "pass"))
        for i in range(300)
    ]
    run = Run(tuple(results), (BackendInfo("one"), BackendInfo("two")))
    return write_report(run, tmp_path_factory.mktemp("report")).as_uri()


@pytest.fixture
def browser(either_browser, url):
    either_browser.open(url)
    return either_browser


def follow_other_backend(browser, number, index=0):
    browser.wait_for(f"return document.querySelectorAll('.body dd a').length > {index}", True)
    browser.click(".body dd a", index)
    browser.expect_in_view(key(number, "two"))


def test_back_returns_to_the_failure_that_a_link_was_followed_from(browser):
    browser.click("summary", 40)
    follow_other_backend(browser, 40)
    browser.back()
    browser.expect_in_view(key(40))
    browser.run("history.forward()")
    browser.expect_in_view(key(40, "two"))


def test_back_returns_to_a_failure_after_show_more(browser):
    browser.click("#more")
    browser.click("summary", 180)
    follow_other_backend(browser, 180)
    browser.back()
    browser.expect_in_view(key(180))
    browser.wait_for("return document.querySelectorAll('.check')[180].open", True)


def test_of_several_open_failures_back_returns_to_the_one_that_was_left(browser):
    browser.click("summary", 5)
    browser.click("summary", 45)
    browser.wait_for(OPEN_KEYS, [key(5), key(45)])
    follow_other_backend(browser, 5)
    browser.back()
    browser.expect_in_view(key(5))


@pytest.mark.parametrize("filters", ["", "backend=two&"])
def test_an_address_opens_its_failure_in_an_open_tab_and_in_a_new_one(browser, url, filters):
    for number in (40, 280):
        browser.paste(f"#{filters}open={key(number)}")
        browser.expect_in_view(key(number))
    browser.open(f"{url}#{filters}open={key(45)}")
    browser.expect_in_view(key(45))


def test_back_from_a_cell_returns_to_the_cell(browser):
    browser.click("a.cell", 4)
    browser.wait_for(LISTED, 10)
    browser.back()
    in_view = "const cell = document.activeElement, { top } = cell.getBoundingClientRect();"
    browser.wait_for(
        f"{in_view} return top > 0 && top < innerHeight && cell.title", "Layer10 forward on one: 10 failed"
    )


def test_a_search_is_one_new_entry_of_the_history(browser):
    browser.click("summary", 30)
    browser.wait_for(OPEN_KEYS, [key(30)])
    browser.type("input", "case-123")
    browser.wait_for(LISTED, 2)
    browser.back()
    browser.expect_in_view(key(30))


def test_closing_one_failure_leaves_the_other_in_the_address(browser):
    for index, expected in ((1, [key(1)]), (2, [key(1), key(2)]), (2, [key(1)])):
        browser.click("summary", index)
        browser.wait_for(OPEN_KEYS, expected)


def test_an_address_that_opens_nothing_says_so(browser):
    browser.paste("#open=one:forward:gone")
    words = "The address opens one:forward:gone, but this report has no such check."
    browser.wait_for("return document.querySelector('#missing').innerText", words)
