"""The real Caffe as a backend: pycaffe in another process, whose aborts become rejections."""

import os
from pathlib import Path

from conformance import Program
from conformance.backends.caffe_install import caffe_python


class CaffeBackend(Program):
    name = "caffe"

    def __init__(self) -> None:
        script = Path(__file__).with_name("serve.py")
        # Naming the frames of its stack trace is most of what an abort costs.
        quiet = {"GLOG_minloglevel": "2", "GLOG_symbolize_stacktrace": "0"}
        super().__init__([caffe_python(), str(script)], env={**os.environ, **quiet})
