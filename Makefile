# Every task is in tox.ini. This file only installs tox, so that Python and make are all you need.
PYTHON ?= python3
TASKS := run test slow lint caffe newer bench docs scoreboard

.PHONY: $(TASKS)
$(filter-out newer slow,$(TASKS)): .venv/bin/tox
	.venv/bin/tox run -e $@ $(if $(ARGS),-- $(ARGS))

slow: .venv/bin/tox
	.venv/bin/tox run -e test -- -m slow $(ARGS)

newer: .venv/bin/tox
	.venv/bin/tox run -e py312,py313

.venv/bin/tox:
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet "tox>=4.21"
