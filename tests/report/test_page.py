"""The page in headless Chromium."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from conformance.report import render_html
from conformance.results import STATUSES, BackendInfo
from conformance.results.broken_rules import broken_rules

browser = pytest.mark.browser
HOSTILE = (
    "javascript:a() </script><script>a()</script>\"'></title><img src=x>&amp; $style #a=b&c %z <!--<script> \ud800"
)


@pytest.fixture(scope="module")
def large():
    """4,000 checks that all fail, each with tensors of its own."""
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/report.py"))["synthetic_run"](4000, 4000)


def listed(page):
    return page.locator("summary .what .name").all_text_contents()


def opened(page):
    body = page.locator("details[open] .body")
    body.wait_for()
    return body


def test_a_few_thousand_checks_stay_under_5_mb(large):
    assert len(render_html(large).encode()) < 5_000_000


@browser
def test_the_first_screen_gives_the_verdict(show, red):
    page = show(red)
    assert (
        page.locator("h1").inner_text()
        == "Does not conform to Caffe 1.0 under the profile strict: 7 of 26 checks went wrong."
    )
    assert page.locator(".backend").last.locator(".badge").all_inner_texts() == [
        "✓ 4 passed",
        "○ 2 unsupported",
        "✕ 7 failed",
    ]
    assert page.get_by_label("Softmax backward on Port: 3 failed, 2 passed").inner_text().split() == ["✕", "3/5"]
    fix = page.locator("#causes").get_by_text(red.rules["softmax.axis"]["fix"]).bounding_box()
    assert fix["y"] + fix["height"] < page.viewport_size["height"]
    assert red.cases_hash in page.locator("#evidence").inner_text()


@browser
def test_a_broken_rule_opens_to_all_that_is_known_of_its_failure(show, red):
    page = show(red, permissions=["clipboard-read", "clipboard-write"])
    page.locator(".cause", has_text="softmax.axis").get_by_role("link", name="Port").click()
    body = opened(page)
    failure = next(r for r in red.results if r.case == listed(page)[0] and r.status == "fail")
    mismatch, text = failure.mismatches[0], body.inner_text()
    for part in ('type: "Softmax"', "bottoms[0]", "The axis is read", failure.origin, "times the tolerance", "✓ numpy"):
        assert part in text
    assert list(map(float, body.locator("mark.worst").all_inner_texts())) == [mismatch.expected, mismatch.actual]
    assert body.locator("mark").count() == 2 * len(mismatch.evidence["differs"])
    assert body.locator(".heat rect").count() == 5 * 4 + 2 * 3
    assert sum(int(n or 0) for n in body.locator(".histogram span:first-child").all_inner_texts()) == 120
    assert body.locator("a.source").get_attribute("href") == red.rules["softmax.axis"]["url"]
    body.get_by_role("button", name="Copy").click()
    body.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == failure.rerun
    page.reload()
    assert opened(page).inner_text() == text


@browser
def test_filters_and_search_live_in_the_address(show, red):
    page = show(red)
    for name, value, count in [
        ("backend", "Port", 13),
        ("layer", "Softmax", 11),
        ("status", "wrong", 7),
        ("rule", "softmax.axis", 6),
    ]:
        page.get_by_role("combobox", name=name).select_option(value)
        assert len(listed(page)) == count
    page.get_by_role("searchbox").fill("AXIS=2 backward")
    page.reload()
    assert listed(page) == ["axis[axis=2]"]
    page.go_back()
    page.get_by_role("status").get_by_text("7 of 26").wait_for()
    page.get_by_role("link", name="Overridden in 1 case").click()
    assert set(listed(page)) == {"relu"}
    page.get_by_role("link", name="Clear").click()
    assert len(listed(page)) == 26
    assert "No check matches" in show(red, "#layer=Nonesuch&open=%").locator("#list").inner_text()


@browser
def test_the_keyboard_is_enough(show, red):
    page = show(red)
    page.locator(".grid a[tabindex='0']").focus()
    for key in ["ArrowRight"] * 4 + ["Enter", "j", "j", "k", "Enter"]:
        page.keyboard.press(key)
    assert "backend=Port&layer=Softmax&check=forward" in page.url
    assert "values differ" in opened(page).inner_text() and page.locator("details").first.get_attribute("open") == ""
    page.keyboard.type("/plain")
    assert listed(page) == ["plain"]


@browser
def test_nothing_else_looks_like_a_pass(show, run_of):
    run = run_of(**{status: status for status in STATUSES})
    page = show(replace(run, complete=False, backends=(*run.backends, BackendInfo("gpu", unavailable="no CUDA"))))
    badges = page.locator("summary > .badge")
    assert len({text[0] for text in badges.all_inner_texts()}) == len(STATUSES)
    assert page.locator("summary > .good").all_inner_texts() == ["✓ pass"] == badges.all_inner_texts()[-1:]
    assert "Cannot run: no CUDA" in page.locator("#backends").inner_text()
    assert page.locator("header.incomplete h1").inner_text().startswith("Incomplete")


@browser
def test_regressions_and_fixes_can_be_listed(show, cli, write, run_of):
    old = write(run_of(broke="pass", gone="pass", mended="fail", still="fail").to_json(), "old.json")
    cli("report", write(run_of(still="fail", broke="xfail", mended="pass").to_json(), "new.json"), "--against", old)
    page = show()
    assert "2 regressions and 1 fix" in page.locator("header").inner_text()
    for kind, cases in (("regression", ["broke", "gone"]), ("fix", ["mended"])):
        page.get_by_role("link", name=f"Show each {kind}").click()
        assert listed(page) == cases


@browser
def test_a_model_shows_its_error_layer_by_layer(show, model):
    page = show(model)
    page.locator(".chart svg").wait_for()
    assert "The first guilty layer is pool1 (Pooling)" in page.locator(".guilt").inner_text()
    assert page.locator(".guilty th").all_inner_texts() == ["pool1"] and page.locator(".network tbody tr").count() == 5
    exact, guilty, unmeasured, last = (mark.bounding_box()["y"] for mark in page.locator(".chart .mark").all())
    assert page.viewport_size["height"] > exact > guilty > last > unmeasured
    page.locator(".guilty a").click()
    assert listed(page) == ["pool"] and opened(page).is_visible()


@browser
def test_text_stays_text(show, hostile):
    def walk(run):
        page = show(run)
        page.locator(".chart svg").wait_for()
        page.locator("#causes .tally a").last.click()
        assert opened(page).locator(".command code").count() == 1
        page.locator(".guilty a").click()
        links = page.eval_on_selector_all("a", "links => links.map(a => a.getAttribute('href')[0])")
        assert set(links) == {"#"}
        return page, page.eval_on_selector_all(":not(.heat *)", "all => all.map(node => node.tagName)")

    _, plain = walk(hostile("plain"))
    for text in (HOSTILE, "__proto__"):
        page, elements = walk(hostile(text))
        assert elements == plain
        assert opened(page).locator(".command code").text_content().startswith(text.removesuffix("\ud800"))


@browser
def test_the_policy_stops_scripts_that_are_not_the_pages_own(chromium, red):
    page = chromium.new_page()
    page.set_content(render_html(red).replace("</body>", "<script>document.title = 'ran'</script></body>"))
    assert page.title().startswith("Caffe conformance") and listed(page)


@browser
def test_a_long_list_comes_in_pages_and_owns_up_to_what_it_leaves_out(show, large):
    page = show(large)
    page.get_by_role("button", name="Show more (3,950 not shown)").click()
    assert len(listed(page)) == 250
    page.locator("summary").nth(249).click()
    assert opened(page).locator("mark.worst").count() == 2
    last = max((broken.failures for broken in broken_rules(large)), key=len)[-1]
    page = show(large, f"#open={last.backend}:{last.check}:{last.case}")
    assert all(part in opened(page).inner_text() for part in ("leaves out the tensors", last.message, last.rerun))


@browser
def test_a_phone_needs_no_sideways_scrolling(show, red, model):
    for run in (red, model):
        page = show(run, viewport={"width": 360, "height": 700})
        page.locator("summary").first.click()
        opened(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@browser
def test_dark_is_for_the_screen_and_print_hides_nothing(show, large):
    page = show(large, color_scheme="dark")
    background = "getComputedStyle(document.querySelector('.panel')).backgroundColor"
    clipped = "[...document.querySelectorAll('.pair .scroll')].filter(e => e.scrollHeight > e.clientHeight).length"
    assert page.evaluate(background) != "rgb(255, 255, 255)" and page.evaluate(clipped) == 2
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)" and page.evaluate(clipped) == 0
