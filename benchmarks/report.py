"""Measures the size and speed of the HTML report, and prints a Markdown table.

The runs are synthetic, but their mismatches and evidence come from the real comparison. Opening and
filtering are measured if Playwright and Chromium are installed.
"""

import math
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from conformance.check.compare import compare
from conformance.check.evidence import excerpt
from conformance.layers.tolerance import Tolerance
from conformance.report import write_report
from conformance.results import CHECKS, BackendInfo, CaseInfo, Result, Run
from conformance.running.builder import environment

LAYERS = 53
BACKENDS = ("numpy", "torch", "onnx", "torch-export", "torch-stock", "onnx-stock", "opencv")
SHAPES = ((2, 3, 4), (2, 3, 8, 8), (4, 21), (2, 16, 33, 33))
LARGEST_RUN = (30_000, 2_000)  # Checks and failures. Only this one is timed.
RUNS = (LARGEST_RUN, (4_000, 400), (4_000, 4_000))


def synthetic_run(checks: int, failures: int) -> Run:
    """A run in which each failure has tensors of its own. The last backends fail first."""
    random = np.random.default_rng(0)
    results, cases = [], {}
    per_backend = math.ceil(checks / len(BACKENDS))
    for i in range(checks):
        backend, number = divmod(i, per_backend)
        layer = f"Layer{number * LAYERS // per_backend}"
        case = f"{layer.lower()}/a-case-with-a-name[number={number // 2},shape=2x3x4]"
        check = CHECKS[2] if number % 16 == 15 else CHECKS[number % 2]  # Two checks a case, and a few rejections.
        results.append(Result(case, BACKENDS[backend], check, "pass", layer, share=round(random.random() / 4, 2)))
    for i in checks - 1 - random.choice(min(checks, 6 * failures), failures, replace=False):
        result = results[i]
        expected = random.standard_normal(SHAPES[i % len(SHAPES)], np.float32)
        actual = expected * np.float32(1 + 1e-7)
        actual[..., -1] *= 1.01
        _, mismatch = compare("tops[0]", expected, actual, Tolerance(2e-6, 1e-7))
        assert mismatch
        inputs = (excerpt("bottoms[0]", expected), excerpt("top_diffs[0]", actual))
        cases[result.case] = CaseInfo(f'type: "{result.layer}"', "What the case shows.", inputs=inputs)
        results[i] = replace(
            result,
            status="fail",
            share=None,
            rule=f"{result.layer.lower()}.rule-{i % 3}",
            origin="a recording of Caffe 1.0",
            message=str(mismatch),
            mismatches=(mismatch,),
            rerun=f"conformance run -b {result.backend} -k '{result.case}'",
        )
    text = {"level": "core", "says": "What Caffe does, in one sentence.", "fix": "What a porter must do."}
    rules = {result.rule: text for result in results if result.rule}
    return Run(tuple(results), tuple(map(BackendInfo, BACKENDS)), environment=environment(), cases=cases, rules=rules)


def seconds(work: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    """The shortest of three timings of `work`. `before` runs ahead of each, and is not timed."""
    times = []
    for _ in range(3):
        before()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def browser_seconds(report: Path) -> dict[str, float]:
    chromium = shutil.which("chromium")
    if not chromium or not find_spec("playwright"):
        return {}
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()

        def painted(action: Callable[[], object]) -> Callable[[], object]:
            frame = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
            return lambda: (action(), page.evaluate(frame))

        def load() -> None:
            page.goto(report.as_uri())

        return {
            "Open the page": seconds(painted(load), lambda: page.goto("about:blank")),
            "Search": seconds(painted(lambda: page.get_by_role("searchbox").fill("layer7 opencv")), painted(load)),
            "Open a failure": seconds(painted(lambda: page.locator("summary").first.click()), painted(load)),
        }


def main() -> None:
    print("| Checks | Failures | Measure | Value |\n| --- | --- | --- | --- |")
    for checks, failures in RUNS:
        run = synthetic_run(checks, failures)
        with tempfile.TemporaryDirectory() as folder:
            writing = seconds(partial(write_report, run, Path(folder)))
            report = Path(folder, "index.html")
            rows = [("Size of the page", report.stat().st_size / 1e6, "MB")]
            if (checks, failures) == LARGEST_RUN:
                rows.append(("Write the page and results.json", writing, "s"))
                rows += [(name, value, "s") for name, value in browser_seconds(report).items()]
        for name, value, unit in rows:
            print(f"| {checks:,} | {failures:,} | {name} | {value:.2f} {unit} |")


if __name__ == "__main__":
    main()
