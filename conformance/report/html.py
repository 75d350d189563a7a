"""The report as one offline page."""

from html import escape

from conformance.report.terminal import summary
from conformance.results import Run


def render_html(run: Run) -> str:
    text = escape("\n".join(line for line, _ in summary(run)))
    return f'<!doctype html><meta charset="utf-8"><title>Caffe conformance</title><pre>{text}</pre>\n'
