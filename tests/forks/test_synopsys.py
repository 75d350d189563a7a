"""Which Reshape a layer is, and the diagnosis of the other order of a pixel shuffle."""

import pytest

import conformance
from bundled import files_of
from conformance import ArrayPort, define
from conformance.backends.registry import golden

PLAIN = {"type": "Reshape", "reshape_param": {"shape": {"dim": [0, -1]}}}
SHUFFLE = {"type": "Reshape", "reshape_param": {"pixelshuffler": 2}}


@pytest.mark.parametrize(
    ("layer", "forks", "prefix", "shape", "shares_memory"),
    [
        (PLAIN, [], "reshape", (2, 24), True),
        (PLAIN, ["synopsys"], "synopsys_reshape", (2, 24), True),
        (SHUFFLE, [], "synopsys_reshape", (2, 1, 4, 6), False),
    ],
)
def test_only_a_shuffle_needs_the_fork_and_has_memory_of_its_own(layer, forks, prefix, shape, shares_memory):
    definition = define(layer, [(2, 4, 2, 3)], forks=forks)
    assert (definition.prefix(), definition.top_shapes) == (prefix, [shape])
    assert definition.tops_alias_bottom == shares_memory


def test_the_default_mode_of_depth_to_space_is_named_as_the_cause():
    port = ArrayPort("mine")

    @port.layer("Reshape")
    def depth_to_space(call, x):
        r = call.layer.reshape_param.pixelshuffler
        if r == 1:
            return golden(call).tops[0]
        n, _, h, w = x.shape
        return x.reshape(n, r, r, -1, h, w).transpose(0, 3, 4, 1, 5, 2).reshape(n, -1, h * r, w * r)

    run = conformance.run(port, files_of("synopsys:Reshape"), profile="inference")
    failures = [result for result in run.results if result.failure]
    assert failures and all("DCR" in str(result.cause) for result in failures)
