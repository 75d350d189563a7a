"""ShuffleChannel reads the channels as a matrix with `group` rows, and transposes it.

    y[:, j * group + i]  = x[:, i * size + j], where size = channels / group
    dx[:, i * size + j]  = dy[:, j * group + i]

With two groups, the channels 0 1 2 3 4 5 become 0 3 1 4 2 5. The default of one group changes nothing. The top always
has four axes, and any bottom after the first is ignored.
"""

from conformance.schema.blobs import Array
from conformance_forks.shufflenet.shuffle_channel.definition import ShuffleChannel
from conformance_numpy.layers import Pass


def run(layer: ShuffleChannel, bottom: Array, *ignored: Array) -> Pass:
    items, size = len(bottom), bottom.shape[1] // layer.group

    def backward(diff: Array) -> list[Array]:
        return [diff.reshape(items, size, layer.group, -1).swapaxes(1, 2).reshape(bottom.shape)]

    return [bottom.reshape(items, layer.group, size, -1).swapaxes(1, 2).reshape(layer.top_shapes[0])], backward
