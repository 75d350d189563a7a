"""The tallies that Dropout and the fillers share."""

from collections.abc import Iterator

import numpy as np

from conformance.layers.tally import Tally
from conformance.schema.blobs import Array


def tally(words: str, events: Array, chance: float, sensitivity: float = 1.0, check: str = "forward") -> Tally:
    return Tally(words, int(np.count_nonzero(events)), events.size, chance, sensitivity, check)


def neighbour_tallies(
    words: str, events: Array, known: Array, chance: float, sensitivity: float = 1.0
) -> Iterator[Tally]:
    """For each axis, how often an event befalls both neighbours or neither. A draw that is shared along it shows here.

    No cell is in two pairs, so the pairs are independent trials. Only the cells that are `known` count.
    """
    for axis, size in enumerate(events.shape):
        first, second = ((slice(None),) * axis + (slice(start, size - size % 2, 2),) for start in (0, 1))
        alike = (events[first] == events[second])[known[first] & known[second]]
        agreement = chance**2 + (1 - chance) ** 2
        yield tally(f"{{}} of the pairs of neighbours along axis {axis} {words}", alike, agreement, 2 * sensitivity)
