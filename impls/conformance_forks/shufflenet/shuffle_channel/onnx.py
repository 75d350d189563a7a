from conformance_forks.shufflenet.shuffle_channel.definition import ShuffleChannel
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: ShuffleChannel, bottom: Value, *ignored: Value) -> Pass:
    shape = layer.shapes[0]
    channels = shape[1]

    def shuffled(x: Value, group: int) -> Value:
        """Unlike a Reshape to five axes, a Gather leaves the batch, the height and the width free."""
        order = [channel for start in range(channels // group) for channel in range(start, channels, channels // group)]
        return x if group in (1, channels) else g.Gather(x, order, axis=1)

    image = bottom if len(shape) == 4 else g.Unsqueeze(bottom, list(range(len(shape), 4)))
    return [shuffled(image, layer.group)], lambda diff: [shuffled(diff, channels // layer.group).reshape(shape)]
