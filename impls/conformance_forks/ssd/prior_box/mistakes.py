"""The known mistakes of PriorBox."""

from collections.abc import Callable

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of, only_if, setting

mistake = Mistakes("PriorBox", "prior_box")


def rearranged(call: Call, move: Callable[[Array], Array]) -> Outputs:
    """The top after a change to its values as (2, rows, columns, boxes, 4)."""
    values = golden(call).tops[0].reshape(2, *layer_of(call).cells, -1, 4)
    return Outputs([move(values).reshape(1, 2, -1)])


@mistake("whole-sizes", "it keeps the fractions of min_size and max_size; Caffe truncates them to whole pixels")
def keeps_fractions(call: Call) -> Outputs:
    param = call.layer.prior_box_param
    return golden_as(call, min_sizes=list(param.min_size), max_sizes=list(param.max_size))


@mistake("order", "it puts the larger square after the aspect ratios; in Caffe it directly follows the smaller one")
def larger_square_last(call: Call) -> Outputs:
    layer = layer_of(call)
    count = 2 + len(layer.ratios)
    only_if(layer.max_sizes and layer.priors_per_cell() == count * len(layer.min_sizes))
    return rearranged(call, lambda values: values.reshape(-1, count, 4)[:, [0, *range(2, count), 1]])


@mistake("aspect-ratios", "it puts all flipped ratios last; in Caffe each directly follows its ratio")
def flipped_ratios_last(call: Call) -> Outputs:
    only_if(call.layer.prior_box_param.flip)
    ratios = layer_of(call).ratios
    return golden_as(call, ratios=ratios[::2] + ratios[1::2])


@mistake("aspect-ratios", "it takes a ratio as height over width; in Caffe it is width over height")
def inverted_ratios(call: Call) -> Outputs:
    return golden_as(call, ratios=[1 / ratio for ratio in layer_of(call).ratios])


@mistake("aspect-ratios", "it adds no flipped ratios; flip is true by default")
def never_flips(call: Call) -> Outputs:
    return golden_with(call, setting("prior_box_param", flip=False))


@mistake("repeated-ratio", "it makes boxes for a ratio that is 1 or already listed; Caffe leaves those out")
def keeps_repeated_ratios(call: Call) -> Outputs:
    param = call.layer.prior_box_param
    ratios = []
    for ratio in param.aspect_ratio:
        ratios += [ratio, 1 / ratio] if param.flip else [ratio]
    return golden_as(call, ratios=ratios)


@mistake("step", "it spaces the centres by the image size over the map size; Caffe uses the given step")
def ignores_the_step(call: Call) -> Outputs:
    return golden_as(call, given_step=None)


@mistake("forward", "it rounds the step up to whole pixels; Caffe's is the image size over the map size")
def whole_steps(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(not layer.given_step)
    return golden_as(call, given_step=tuple(np.ceil(np.divide(layer.image, layer.cells))))


@mistake("offset", "it puts the centres in the middle of the cells; Caffe uses the layer's offset")
def ignores_the_offset(call: Call) -> Outputs:
    return golden_as(call, offset=0.5)


@mistake("image-size", "it takes the image size from the second bottom; Caffe uses the one that the layer gives")
def ignores_the_image_size(call: Call) -> Outputs:
    return golden_with(call, setting("prior_box_param", img_size=None, img_h=None, img_w=None))


@mistake("forward", "it clips the boxes to the image, although clip is false")
def always_clips(call: Call) -> Outputs:
    return golden_as(call, clip=True)


@mistake("clip", "it does not clip the boxes, although clip is true")
def never_clips(call: Call) -> Outputs:
    return golden_as(call, clip=False)


@mistake("forward", "it goes through the cells column by column; Caffe goes row by row")
def by_columns(call: Call) -> Outputs:
    return rearranged(call, lambda values: values.swapaxes(1, 2))


@mistake("forward", "it lays one box on all cells before the next; Caffe finishes each cell first")
def boxes_first(call: Call) -> Outputs:
    return rearranged(call, lambda values: np.moveaxis(values, 3, 1))


@mistake("variances", "it gives the first variance to all four coordinates")
def first_variance_only(call: Call) -> Outputs:
    return golden_as(call, variances=layer_of(call).variances[:1] * 4)
