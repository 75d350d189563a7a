"""One case on one backend: prepare it, find Caffe's answer, call the backend, and compare the two."""
