"""The manual is current, and its examples run."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"))


def test_the_layer_reference_is_generated_from_todays_rules():
    generator = runpy.run_path(str(ROOT / "docs/generate.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["render"](), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_example_cases_run(cli, write):
    for block in blocks("docs/cases.md", "yaml"):
        assert cli("run", write(block), "-b", "numpy").returncode == 0


def test_the_example_ports_run(cli, write, backend, tmp_path):
    backend("torch")
    for block in [*blocks("docs/backends.md", "python"), *blocks("docs/torch.md", "python")]:
        write(block, block.split()[1])
    known = write(blocks("docs/verdicts.md", "yaml")[0], "known.yaml")
    done = cli("run", "-b", "port.py:port", "--layer", "SoftmaxWithLoss", "--expected-failures", known)
    assert done.returncode == 1 and "mine breaks softmax_with_loss." in done.stdout and " xfail" in done.stdout
    for arguments in (["script.py"], ["train.py"], ["-m", "pytest", "test_port.py"]):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True)


def test_the_readmes_diagnosis_is_what_its_port_gets(cli, write, backend):
    backend("torch")
    write(blocks("README.md", "python")[0], "port.py")
    shown = re.search(r"(?ms)^mine breaks .*?(?=^```)", (ROOT / "README.md").read_text(encoding="utf-8"))[0]
    assert shown in cli("run", "-b", "port.py:port", "--layer", "SoftmaxWithLoss", "--profile", "inference").stdout
