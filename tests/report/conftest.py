import os
import shutil
import socket
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import pytest

import conformance
from conformance.report import write_report
from conformance.report.load import read_results
from conformance.results import BackendInfo, CaseInfo, Mismatch, Network, Result, Run, Step
from conformance_numpy import NumpyBackend
from report.browsers import Chromium, Firefox

CASES = """
cases:
  - name: plain
    layer: {type: Softmax}
    bottoms: [[[1, 2, 3]]]
  - name: axis
    why: The axis is read from the layer.
    rules: [softmax.axis]
    matrix: {axis: [0, 1, 2, 3]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [{shape: [2, 3, 5, 4], normal: {}}]
  - name: no-such-axis
    layer: {type: Softmax, softmax_param: {axis: 5}}
    bottoms: [[[1, 2]]]
    expect: rejected
  - name: relu
    layer: {type: ReLU}
    bottoms: [[-1, 2]]
    tolerance: {atol: 0.5}
"""


class Port(NumpyBackend):
    """It ignores Softmax's axis and lacks ReLU."""

    def run(self, call):
        if call.layer.type == "ReLU":
            raise conformance.Unsupported("no ReLU")
        call.layer.ClearField("softmax_param")
        return super().run(replace(call))


@pytest.fixture(scope="session")
def run_cases(tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "cases.yaml"
    path.write_text(CASES)
    return partial(conformance.run, cases=[path])


@pytest.fixture(scope="session")
def port():
    return Port


@pytest.fixture(scope="session")
def red(run_cases):
    return run_cases(["numpy", Port])


@pytest.fixture
def run_of():
    """A run of one backend, with a case of each name and status."""

    def make(backend="port", **statuses):
        results = (Result(case, backend, "forward", status, "ReLU") for case, status in statuses.items())
        return Run(tuple(results), (BackendInfo(backend),))

    return make


@pytest.fixture
def model(run_of):
    steps = (
        Step("conv1", "Convolution", "conv1", "pass", 0.0, 1e-5, "t1"),
        Step("bn1", "BatchNorm", "conv1", "unmatched"),
        Step("pool1", "Pooling", "pool1", "fail", 0.02, 1e-5, "t2", "pool"),
        Step("fc", "InnerProduct", "fc", "downstream", None, 1e-5),
        Step("prob", "Softmax", "prob", "fail", 0.5, 1e-5),
    )
    return replace(run_of(conv="pass", pool="fail"), networks=(Network("net", "port", steps),))


@pytest.fixture
def hostile():
    """Makes a run in which every field that may hold text holds this one."""

    def make(x):
        values = {"start": 0, "expected": [x], "actual": [x], "differs": [0], "histogram": [1]}
        evidence = values | {"heat_maps": [{"axes": [0], "block": [1], "rows": [x]}]}
        mismatch = Mismatch(x, [1], [1], 1, [0], x, x, 1.0, x, evidence)
        texts = {"origin": x, "message": x, "output": x, "reason": x, "rerun": x, "cause": x, "note": x}
        texts |= {"observations": (x,), "caffes_answer": ({"name": x, "shape": [1], "values": [x]},)}
        result = Result(x, x, "forward", "fail", x, rule=x, tolerance={x: 1.0}, mismatches=(mismatch,), **texts)
        return Run(
            (result, Result(x, x, "backward", "crash", x, **texts)),
            (BackendInfo(x, x, x, {x: x}, profile="strict", gaps=(x,)), BackendInfo(f"other {x}", unavailable=x)),
            x,
            {x: x, "date": x},
            x,
            layers=(x,),
            filter=x,
            cases={x: CaseInfo(x, x, x, x, ({"name": x, "shape": [1], "values": [x]},))},
            rules={x: {"level": x, "says": x, "fix": x, "url": x}},
            notes=(x, f"other {x}"),
            networks=(Network(x, x, (Step(x, x, x, "fail", 1.0, 0.1, x, x), Step(x, x, x, x)), (x,), (x,), x),),
        )

    return make


def _program(*names, driver):
    """The path of a browser. Without it or its driver the test is skipped, unless CONFORMANCE_REQUIRE names it."""
    give_up = pytest.fail if "browser" in os.environ.get("CONFORMANCE_REQUIRE", "").split(",") else pytest.skip
    if not find_spec(driver):
        give_up(f"{driver} is not installed")
    return next(filter(None, map(shutil.which, names)), None) or give_up(f"{names[0]} is not installed")


@pytest.fixture(scope="module")
def chromium():
    program = _program("chromium", driver="playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def either_browser(request, tmp_path_factory):
    if request.param == "chromium":
        yield Chromium(request.getfixturevalue("chromium").new_page(offline=True))
        return
    program = _program("firefox-esr", "firefox", driver="marionette_driver")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    no_telemetry = {
        "datareporting.healthreport.uploadEnabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        "datareporting.usage.uploadEnabled": False,
        "toolkit.telemetry.enabled": False,
    }
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    files = {"gecko_log": str(folder / "log"), "workspace": str(folder)}
    marionette = Marionette(bin=program, port=port, headless=True, prefs=no_telemetry, **files)
    try:
        marionette.start_session()
        marionette.set_window_rect(width=1280, height=800)
        yield Firefox(marionette)
    finally:
        marionette.cleanup()


@pytest.fixture
def show(chromium, tmp_path):
    """Opens a run's report. Any error, dialog or request for something else fails the test."""
    pages, complaints = [], []

    def open_page(run=None, fragment="", reread=True, **options):
        if run:  # As `conformance report` has it: saved and read again.
            write_report(run, tmp_path)
            run = read_results(tmp_path) if reread else run
        url = (write_report(run, tmp_path) if run else tmp_path / "reports/latest/index.html").as_uri()
        pages.append(page := chromium.new_page(offline=True, **options))
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.on("request", lambda request: request.url.startswith(url) or complaints.append(request.url))
        page.set_default_timeout(15_000)
        page.goto(url + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []
