"""The real Caffe as a backend: pycaffe in another process, whose aborts become rejections."""

import os
from pathlib import Path

from conformance import Program
from conformance.caffe_install import caffe_python


class CaffeBackend(Program):
    name = "caffe"

    def __init__(self) -> None:
        script = Path(__file__).with_name("serve.py")
        super().__init__([caffe_python(), str(script)], env={**os.environ, "GLOG_minloglevel": "2"})
