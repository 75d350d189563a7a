from conformance.layers.bvlc.split import Split
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Split, bottom: Array) -> Pass:
    def backward(*diffs: Array) -> list[Array]:
        total = diffs[0] + diffs[1] if len(diffs) > 1 else diffs[0]
        for diff in diffs[2:]:
            total += diff
        return [total]

    return [bottom] * layer.top_count, backward
