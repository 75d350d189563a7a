"""The page in headless Chromium."""

import itertools
import re
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

import conformance
from conformance.report import render_html
from conformance.report.load import read_results
from conformance.results import CHECKS, STATUSES, BackendInfo, Result, Run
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
    assert page.locator(".outcome").all_inner_texts() == ["✓ conforms", "✕ does not conform"]
    right, wrong = page.locator(".backend").all()
    assert right.locator(".profiles a").all_inner_texts() == ["✓ inference", "✓ training", "✓ strict"]
    assert wrong.locator(".profiles a").first.inner_text() == "✕ inference: missed in 1 layer"
    assert wrong.locator(".statuses a").all_inner_texts() == ["✓ 4 passed", "○ 2 unsupported", "✕ 7 failed"]
    assert page.get_by_label("Softmax backward on Port: 3 failed, 2 passed").text_content() == "✕\u202f3/5"
    fix = page.locator("#rules").get_by_text(red.rules["softmax.axis"]["fix"]).bounding_box()
    assert fix["y"] + fix["height"] < page.viewport_size["height"]
    assert all(
        words in page.locator("#rules").inner_text() for words in ("in the order to fix", "A core rule", "An edge")
    )
    assert red.cases_hash in page.locator("#evidence").inner_text()


@browser
def test_a_broken_rule_opens_to_all_that_is_known_of_its_failure(show, red):
    page = show(red, permissions=["clipboard-read", "clipboard-write"])
    page.locator(".rule", has_text="softmax.axis").get_by_role("link", name="Port").click()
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
    page.get_by_role("status").get_by_text("6 of 26").wait_for()
    page.get_by_role("link", name="Overridden in 1 case").click()
    assert set(listed(page)) == {"relu"}
    page.get_by_role("link", name="Clear").click()
    assert len(listed(page)) == 26
    for fragment in ("#layer=Nonesuch&open=%", "#q=nonesuch"):
        assert "No check matches" in show(red, fragment).locator("#list").inner_text()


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
    assert "2 regressions and 1 fix" in page.locator("h1").inner_text() and "old.json" in page.inner_text("header")
    for kind, cases in (("regression", ["broke", "gone"]), ("fix", ["mended"])):
        page.get_by_role("link", name=f"Show each {kind}").click()
        assert listed(page) == cases


@browser
def test_a_model_shows_its_error_layer_by_layer(show, model):
    page = show(model)
    page.locator(".chart svg").wait_for()
    assert page.locator(".fault .title").all_inner_texts() == ["First guilty layer: pool1 (Pooling)"]
    assert page.locator(".guilty th").all_inner_texts() == ["pool1"] and page.locator(".network tbody tr").count() == 5
    exact, guilty, unmeasured, last = (mark.bounding_box()["y"] for mark in page.locator(".chart .mark").all())
    assert page.viewport_size["height"] > exact > guilty > last > unmeasured
    page.locator(".guilty a").click()
    assert listed(page) == ["pool"] and opened(page).is_visible()


@browser
def test_text_stays_text(show, hostile):
    def walk(run):
        page = show(run, reread=False)
        page.locator(".chart svg").wait_for()
        page.locator("#rules .tally a").last.click()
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


@browser
def test_an_open_failure_is_printed_alone(show, large):
    def pages():
        return len(re.findall(rb"/Type /Page\b", page.pdf()))

    page = show(large)
    assert pages() > 3
    page.locator("summary").nth(3).click()
    opened(page)
    assert pages() <= 2
    page.emulate_media(media="print")
    assert opened(page).is_visible() and page.locator("h1").is_visible()


@browser
def test_a_run_that_conforms_is_not_green_above_regressions(show, cli, write, run_of):
    old = write(run_of(kept="pass", lost="pass").to_json(), "old.json")
    cli("report", write(run_of(kept="pass", lost="unsupported").to_json(), "new.json"), "--against", old)
    assert show().locator("header.bad h1").inner_text() == "Against the earlier run: 1 regression and 0 fixes."


@browser
def test_a_cell_counts_a_crash_apart_from_the_failures_and_search_finds_it(show, run_of):
    page = show(run_of(a="fail", b="fail", c="crash", d="pass"))
    assert page.locator("a.cell > span:not(.bar)").all_text_contents() == ["‼\u202f1", "✕\u202f2"]
    page.get_by_role("searchbox").fill("crashed")
    assert listed(page) == ["c"]


@browser
def test_search_finds_what_an_open_check_says(show, red):
    page, rule = show(red), red.rules["softmax.axis"]
    for words in (rule["says"], rule["fix"], "read from the layer"):
        page.get_by_role("searchbox").fill(f"{words} failed")
        assert "axis[axis=2]" in listed(page) and "no-such-axis" not in listed(page)


@browser
@pytest.mark.parametrize(("width", "backends"), [(1280, 4), (1280, 8), (800, 4), (360, 4)])
def test_the_grid_shows_every_backend(show, width, backends):
    names = [f"backend-{i}" for i in range(backends)]
    checks = itertools.product(names, CHECKS, enumerate(["fail"] * 120 + ["error"] * 20 + ["pass"] * 10))
    results = [
        Result(f"case-{i}", name, check, status, "MultinomialLogisticLoss") for name, check, (i, status) in checks
    ]
    page = show(Run(tuple(results), tuple(map(BackendInfo, names))), viewport={"width": width, "height": 800})
    assert page.locator("a.cell").count() == 3 * backends
    assert page.eval_on_selector_all("#grid .scroll, a.cell", "all => all.every(e => e.scrollWidth <= e.clientWidth)")


@browser
def test_the_keys_leave_the_search_and_go_past_the_first_page(show, large):
    def focus_is_on(selector):
        return page.evaluate("selector => document.activeElement.matches(selector)", selector)

    page = show(large)
    stops = 0
    while not focus_is_on("input"):
        page.keyboard.press("Tab")
        stops += 1
        assert stops < 10
    page.keyboard.type("layer")
    page.keyboard.press("Escape")
    assert focus_is_on("#checks") and page.get_by_role("searchbox").input_value() == "layer"
    page.keyboard.type("/\n" + "j" * 55)
    assert focus_is_on(".check:nth-child(56) summary")


@browser
def test_an_error_shows_caffes_answer_as_the_plane_that_it_is(show, write):
    def raises(call, x):
        raise KeyError("oops")

    port = conformance.ArrayPort("mine")
    port.layer("ReLU")(raises)
    cases = write("cases: [{name: a, layer: {type: ReLU}, bottoms: [[[[[-1, 2], [3, -4]]]]]}]")
    body = opened(show(conformance.run(port, cases), "#open=mine:forward:a"))
    rows = body.locator(".part", has_text="Caffe's answer").locator("tr").all()
    assert [row.locator("td").all_inner_texts() for row in rows] == [["0", "2"], ["3", "0"]]


@browser
def test_a_cause_is_set_apart_from_what_was_only_seen(show, run_of):
    run = run_of(known="fail", unknown="fail")
    known, unknown = run.results
    results = replace(known, cause="it adds 1"), replace(unknown, observations=("It passes on 16 channels.",))
    page = show(replace(run, results=results), "#open=port:forward:known&open=port:forward:unknown")
    by_case = dict(zip(listed(page), page.locator(".body").all_inner_texts()))
    assert "Cause it adds 1." in by_case["known"] and "Seen" not in by_case["known"]
    assert "Seen It passes on 16" in by_case["unknown"] and "No cause was shown" in by_case["unknown"]


@browser
def test_results_that_the_first_release_stored_are_shown(show):
    run = read_results(Path(__file__).parents[1] / "harness/stored/0.1.0")
    page = show(run)
    assert page.locator(".backend").count() == len(run.backends) and len(listed(page)) == min(len(run.results), 50)
    page.locator("summary").first.click()
    assert "Expected answer from" in opened(page).inner_text()
