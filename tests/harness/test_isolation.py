"""A backend that misbehaves under the command line costs one case."""

import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest

import conformance

PORT = """
    import ctypes, os, subprocess, sys, time
    from conformance import Backend
    from conformance.backends.registry import golden

    class Port(Backend):
        def run(self, call):
            with open("pids", "a") as pids:
                print(os.getpid(), file=pids)
            if call.bottoms[0][0, 0] == 3:
                ACTION
            return golden(call)
"""
CASES = """
    cases:
      - name: c
        matrix: {x: [1, 2, 3, 4, 5]}
        layer: {type: Softmax}
        bottoms: [[[$x, 0]]]
"""


@pytest.mark.parametrize(
    ("action", "status", "words"),
    [
        ("print('last words'); os.abort()", "crash", "last words"),
        ("ctypes.string_at(0)", "crash", "signal 11"),
        ("os._exit(0)", "crash", "status 0"),
        ("sys.exit(0)", "crash", "sys.exit"),
        ("raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
        ("time.sleep(600)", "timeout", "within 2 s"),
        ("print('x' * 10**6); os.write(1, b'\\\\xff'); os.write(2, b'noise')", "pass", ""),
        ("input()", "error", "EOFError"),
        ("call.bottoms[0][:] = 0", "error", "changed its inputs"),
        ("return object()", "error", "not Outputs"),
        ("raise ValueError('\\\\x1b[2J')", "error", "\\x1b[2J"),
    ],
)
def test_one_case_is_lost_and_the_run_goes_on(cli, write, action, status, words):
    write(PORT.replace("ACTION", action.replace("\\\\", "\\")), "port.py")
    done = cli("run", write(CASES), "-b", "port.py:Port", "--timeout", 2, "--jobs", 2)
    wanted = {(f"c[x={x}]", c): status if x == 3 else "pass" for x in range(1, 6) for c in ("forward", "backward")}
    assert done.statuses == wanted
    assert done.returncode == (status != "pass")
    assert words in done.stdout and "noise" not in done.stdout + done.stderr and "\x1b" not in done.stdout


def test_workers_are_reused(cli, write, tmp_path):
    write(PORT.replace("ACTION", "pass"), "port.py")
    assert cli("run", write(CASES), "-b", "port:Port", "--jobs", 1).returncode == 0
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == 5 and len(set(pids)) == 1


def test_each_case_of_a_long_batch_runs_once_and_each_crash_costs_its_own(cli, write, tmp_path):
    write(PORT.replace("== 3", "% 37 == 3").replace("ACTION", "os._exit(1)"), "port.py")
    done = cli("run", write(CASES.replace("[1, 2, 3, 4, 5]", str(list(range(300))))), "-b", "port:Port", "--jobs", 2)
    forward = {case: status for (case, check), status in done.statuses.items() if check == "forward"}
    assert forward == {f"c[x={x}]": "crash" if x % 37 == 3 else "pass" for x in range(300)}
    assert len((tmp_path / "pids").read_text().split()) == 300


def test_an_accelerator_is_loaded_once(cli, write, tmp_path):
    on_a_gpu = "        device = 'cuda:0'\n    print('loaded', file=open('loads', 'a'))\n"
    write(PORT.replace("ACTION", "pass") + on_a_gpu, "port.py")
    assert cli("run", write(CASES), "-b", "port:Port", "--jobs", 3).returncode == 0
    assert (tmp_path / "loads").read_text() == "loaded\n"


POISONED = """
    from conformance import Backend
    from conformance.backends.registry import golden

    class Port(Backend):
        device, poisoned = "cuda", False

        def run(self, call):
            self.poisoned |= call.bottoms[0][0, 0] == 3
            if self.poisoned:
                raise RuntimeError("CUDA error: device-side assert triggered")
            return golden(call)
"""


def test_a_device_side_assert_costs_one_case(cli, write):
    port = write(POISONED, "port.py")
    done = cli("run", write(CASES), "-b", "port.py:Port")
    assert [status for (_, check), status in done.statuses.items() if check == "forward"] == [
        *("pass", "pass", "crash", "pass", "pass")
    ]
    run = conformance.run(f"{port}:Port", write(CASES))
    assert [result.status for result in run.results] == ["pass"] * 4 + ["crash"] * 2
    assert run.exit_status == 2 and "c[x=3] left its device unusable" in run.backends[0].unavailable


def without_disk_space():
    """From here on, writing more than 16 KiB to a file fails as it does on a full disk."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 14, 1 << 14))


def run_without_disk_space(tmp_path):
    code = "import conformance; run = conformance.run('port:Port', 'cases.yaml', isolate=True); "
    code += "print(*{result.status for result in run.results})"
    options = {"cwd": tmp_path, "capture_output": True, "text": True, "preexec_fn": without_disk_space}
    return subprocess.run([sys.executable, "-B", "-c", code], **options)


def test_what_a_backend_prints_needs_no_disk(write, tmp_path):
    write(CASES)
    write(PORT.replace("ACTION", "[print('x' * 10**6) for _ in range(50)]"), "port.py")
    assert run_without_disk_space(tmp_path).stdout == "pass\n"


@pytest.mark.parametrize("then", ["pass", "os.abort()"])
def test_a_full_temporary_folder_is_not_held_against_the_port(write, tmp_path, then):
    write(CASES)
    action = f"import tempfile; {then}; tempfile.TemporaryFile().write(bytes(10**6))"
    write(PORT.replace("ACTION", action), "port.py")
    assert "cannot write temporary files" in run_without_disk_space(tmp_path).stderr


def test_a_backend_that_prints_without_end_times_out(cli, write):
    write(PORT.replace("ACTION", "any(print('y' * 999) for _ in iter(int, 1))"), "port.py")
    assert cli("run", write(CASES), "-b", "port:Port", "--timeout", 1).statuses["c[x=3]", "forward"] == "timeout"


def test_each_failure_shows_what_its_own_case_printed(cli, write):
    write(PORT.replace("== 3", "> 0").replace("ACTION", "print('x is', call.bottoms[0][0, 0]); return 0"), "port.py")
    results = cli("run", write(CASES), "-b", "port:Port", "--jobs", 1).run["results"]
    assert [result["output"] for result in results[::2]] == [f"x is {x}.0" for x in range(1, 6)]


@pytest.mark.parametrize("source", ["import no_such_module", "import os; os.abort()", "Port = 3", "def broken("])
def test_a_backend_that_cannot_load_stops_no_other(cli, write, source):
    write(source, "port.py")
    done = cli("run", write(CASES), "-b", "port.py:Port", "-b", "numpy")
    assert done.returncode == 2 and "port.py:Port cannot run: " in done.stdout
    assert set(done.statuses.values()) == {"pass"}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state[:1] in ("", "Z")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_its_results_and_no_process(write, tmp_path, how):
    hang = "open('child', 'w').write(str(subprocess.Popen(['sleep', '600']).pid)); time.sleep(600)"
    write(PORT.replace("ACTION", hang), "port.py")
    command = [sys.executable, "-m", "conformance", "run", write(CASES), "-b", "port.py:Port", "--jobs", "1"]
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path)}) as process:
        wait_for(lambda: (tmp_path / "child").exists() and (tmp_path / "child").read_text())
        time.sleep(0.5)
        process.send_signal(how)
    for pid in [*(tmp_path / "pids").read_text().split(), (tmp_path / "child").read_text()]:
        wait_for(lambda pid=pid: is_gone(pid))
    if how != signal.SIGKILL:
        run = json.loads((tmp_path / "reports/latest/results.json").read_text())
        assert (process.returncode, run["complete"], len(run["results"])) == (130, False, 4)
