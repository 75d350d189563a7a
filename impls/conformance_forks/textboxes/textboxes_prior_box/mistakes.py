"""The known mistakes of the PriorBox of TextBoxes."""

import math

from conformance import Call, Outputs
from conformance_forks.ssd.prior_box.mistakes import rearranged
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of, only_if

mistake = Mistakes("PriorBox", "textboxes_prior_box")


@mistake("forward", "it makes only SSD's boxes; TextBoxes follows each with a copy half a cell further down")
def without_the_copies(call: Call) -> Outputs:
    return rearranged(call, lambda values: values[..., ::2, :])


@mistake("forward", "it puts a cell's lower copies after all of its boxes; in TextBoxes each directly follows its box")
def copies_last(call: Call) -> Outputs:
    count = layer_of(call).priors_per_cell()
    return rearranged(call, lambda values: values[..., [*range(0, count, 2), *range(1, count, 2)], :])


@mistake("forward", "it does not clip the boxes; in TextBoxes clip is true by default")
def unclipped_by_default(call: Call) -> Outputs:
    only_if(not call.layer.prior_box_param.HasField("clip"))
    return golden_as(call, clip=False)


@mistake("fractions", "it truncates the sizes, as SSD does; TextBoxes keeps their fractions")
def truncates_the_sizes(call: Call) -> Outputs:
    layer = layer_of(call)
    smaller, larger = ([math.floor(size) for size in sizes] for sizes in (layer.min_sizes, layer.max_sizes))
    return golden_as(call, min_sizes=smaller, max_sizes=larger)
