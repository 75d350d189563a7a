"""The batches on which a training loop is checked: the user's own, or seeded ones."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from typing import Any

import numpy as np

from conformance.errors import InputError
from conformance.model.net import Net, Top
from conformance.model.read.model import Model
from conformance.model.train.loop import Batch
from conformance.model.train.solver import batch_arrays
from conformance.model.verify.feeds import one_feed
from conformance.model.verify.inputs import Inputs


def given_batches(model: Model, batches: Iterable[Any]) -> Iterator[Batch]:
    """The user's batches, over and over. The step gets their values as they are."""
    shapes = None
    for number, batch in enumerate(cycle([batches] if isinstance(batches, Mapping) else batches)):
        feeds = batch_arrays(model, batch, f"batch {number}")
        own = [values.shape for values in feeds.values()]
        if own != (shapes := shapes or own):
            raise InputError(f"batch {number} has the shapes {own}, and the first one {shapes}; they must be the same")
        yield Batch(feeds, [batch[name] for name in feeds] if isinstance(batch, Mapping) else batch)
    raise InputError("batches is empty")


def seeded_batches(net: Net) -> Iterator[Batch]:
    """New values in each batch. Class labels and indices are integers for the step."""
    for number in itertools.count():
        feeds = one_feed(net, Inputs(), f"batch-{number}")
        for node in net.nodes:  # Each batch starts a recurrent layer's sequences.
            is_fed = len(node.bottoms) > 1 and node.bottoms[1] in net.inputs
            if is_fed and node.definition.continues_last_call([np.ones(top.shape[:2]) for top in node.bottoms]):
                feeds[node.bottoms[1].name][0] = 0
        yield Batch(
            feeds, [feeds[top.name].astype(np.int64 if _is_index(net, top) else np.float32) for top in net.inputs]
        )


def _is_index(net: Net, top: Top) -> bool:
    """Whether all layers read an input as labels, other than as one target for each value of their first bottom."""
    return bool(net.readers[top]) and all(
        node.bottoms.index(top) in node.definition.label_bottoms
        and (top is node.bottoms[0] or np.prod(top.shape) != np.prod(node.bottoms[0].shape))
        for node in net.readers[top]
    )
