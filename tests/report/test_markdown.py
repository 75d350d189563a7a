from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conformance.report.markdown import render_markdown
from conformance.results.changes import Comparison


def test_the_scoreboard_has_totals_layers_and_rules(red):
    text = render_markdown(red)
    assert "| Port | 13 | 4 | 7 | 2 | float32, cpu, numpy " in text
    assert "| ReLU | ✅ strict 2/2 | unsupported |\n| Softmax | ✅ strict 11/11 | ❌ 4/11 |" in text
    assert "[`softmax.axis`](https://github.com/BVLC/caffe/blob/1.0/src/caffe/layers/softmax_layer.cpp)" in text
    assert red.cases_hash in text and "overridden in 1 case" in text


def test_the_time_of_a_run_does_not_show(red):
    later = replace(red, seconds=99.0, environment=red.environment | {"date": "2099-01-01T00:00:00Z"})
    assert render_markdown(later) == render_markdown(red)


def test_changes_and_crashes_are_listed(run_of):
    old, new = run_of(a="pass", b="fail"), run_of(a="crash", b="pass")
    text = render_markdown(new, Comparison.of(old, new))
    regressions, fixes = text.split("## Regressions")[1].split("## Fixes")
    assert "| `a` | forward | pass | crash |" in regressions and "| `b` | forward | fail | pass |" in fixes
    assert "| crash | port | 1 | `a` |" in text


def test_the_first_guilty_layer_is_named(model):
    assert "First guilty layer: pool1 (Pooling)." in render_markdown(model)


def structure(run):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(render_markdown(run))
    inline = [child.type for token in tokens for child in token.children or ()]
    return [token.type for token in tokens], [kind for kind in inline if kind not in ("text", "code_inline")]


PIECES = [*"`*_[]()|\\<>&#!~- \n\ra\x1b", "<b>", "[a](b)", "![a](b)", "**a**", "\n# ", "&lt;", "\ud800"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_no_text_becomes_markup(hostile, text):
    assert structure(hostile(f"{text}a{text}")) == structure(hostile("plain"))
