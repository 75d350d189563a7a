"""A blame that the cases of a run cannot settle says so."""

import conformance
from conformance.results.broken_rules import broken_rules

PORT = """
    import numpy as np
    from conformance import ArrayPort

    port = ArrayPort("exact")

    @port.layer("SoftmaxWithLoss")
    def loss(call, scores, labels):
        return np.logaddexp.reduce(scores[0].astype(float)) - scores[0, int(labels[0])]
"""
CASES = """
    cases:
      - name: c
        matrix: {label: LABELS}
        layer: {type: SoftmaxWithLoss}
        bottoms: [[[200, 0]], [$label]]
"""


def test_every_renderer_names_the_rules_that_one_case_cannot_tell_apart(cli, write, tmp_path):
    write(PORT, "port.py")
    said = cli("run", write(CASES.replace("LABELS", "[1]")), "-b", "port.py:port").stdout
    cli("report", "reports/latest")
    for text in (said, *((tmp_path / "reports/latest" / name).read_text() for name in ("index.html", "summary.md"))):
        assert "These cases fit" in text
        assert "softmax_with_loss.floor" in text and "softmax_with_loss.large-scores" in text


def test_a_case_that_passes_settles_it(write):
    run = conformance.run(f"{write(PORT, 'port.py')}:port", write(CASES.replace("LABELS", "[0, 1]")))
    assert [(broken.rule, broken.alternatives) for broken in broken_rules(run)] == [("softmax_with_loss.floor", [])]
