"""Slips of meaning: misreadings, and habits of other frameworks."""

import numpy as np

from conformance import Outputs

from . import backward_meaning, meaning
from .classification import position_losses, rescale_loss
from .examples import (
    batch_norm,
    classify,
    constant,
    conv,
    deconv,
    eltwise,
    inner_product,
    integers,
    lrn,
    normal,
    pool,
    recipe,
    recurrent,
    uniform,
)
from .tools import (
    AVE,
    MAX,
    SUM,
    around,
    batch_statistics,
    convolve_padded,
    edited,
    first,
    forward,
    padded_by,
    planar,
    rerun,
)


@meaning(conv((1, 2, 8, 8), 3, 3, stride=2, pad=1))
@planar
def convolution_same_padding(call, out, g):
    """Half padding at stride 2 becomes TensorFlow's SAME, which on even sizes pads one less before, one more after."""
    if g.stride == (2, 2) and g.dilation == (1, 1) and all(k == 2 * p + 1 > 1 for k, p in zip(g.size, g.pad)):
        out.tops[0][...] = convolve_padded(
            call, np.roll(padded_by(call, g), (g.height % 2 - 1, g.width % 2 - 1), (2, 3))
        )


@meaning(conv((1, 6, 5, 5), 4, 3, group=2))
@planar
def convolution_groups_interleaved(call, out, g):
    """Input channel c goes to group c % group instead of contiguous ranges."""
    order = np.arange(g.channels).reshape(-1, g.group).T.ravel()
    out.tops[0][...] = forward(call, bottoms=[x[:, order] for x in call.bottoms])


@meaning(deconv((1, 2, 4, 4), 3, 3, stride=2, pad=1))
@planar
def deconvolution_output_is_input_times_stride(call, out, g):
    """An output short of input times stride by less than the stride is padded up to it, as SAME would size it."""
    extra = (g.height * g.stride[0] - g.out_height, g.width * g.stride[1] - g.out_width)
    if any(extra) and all(0 <= e < s for e, s in zip(extra, g.stride)):
        return Outputs([np.pad(top, [(0, 0), (0, 0), (0, extra[0]), (0, extra[1])]) for top in out.tops])


@meaning(deconv((1, 3, 4, 4), 3, 2, stride=2))
@planar
def deconvolution_weights_output_first(call, out, g):
    """Without groups the weights are read as (out, in, ...), like a convolution's."""
    if g.group == 1:
        weights = call.blobs[0].reshape(g.outputs, g.channels, *g.size).swapaxes(0, 1)
        out.tops[0][...] = forward(call, blobs=first(call.blobs, weights))


@meaning(pool((1, 2, 9, 9), "MAX", kernel_size=4, stride=4))
@planar
def pooling_size_rounds_to_nearest(call, out, g):
    """The output size rounds to the nearest, halves up, instead of upward."""
    sides = zip((g.height, g.width), g.pad, g.size, g.stride)
    rows, columns = (max(int((side + 2 * pad - size) / stride + 1.5), 1) for side, pad, size, stride in sides)
    if rows < g.out_height or columns < g.out_width:
        return Outputs([top[:, :, :rows, :columns] for top in out.tops])


@meaning(pool((1, 2, 6, 6), "AVE", kernel_size=3, pad=1))
def average_excludes_padding(call, out):
    """AVE divides by the cells inside the image, as TensorFlow and ONNX do."""
    if call.layer.pooling_param.pool == AVE:
        out.tops[0][...] /= forward(call, bottoms=[np.ones_like(call.bottoms[0])])


@meaning(pool((2, 3, 4, 4), "MAX", 2, kernel_size=2, stride=2))
@planar
def max_mask_counts_channels(call, out, g):
    """The mask indexes the whole image rather than the plane, as TensorFlow's does."""
    if len(out.tops) > 1:
        out.tops[1][...] += (np.arange(g.channels) * g.height * g.width)[:, None, None]


@backward_meaning(pool(integers((1, 2, 4, 4), 3), "MAX", global_pooling=True))
def global_max_shares_gradient(call, out):
    """Global MAX is `amax`, whose gradient is shared equally among ties."""
    if call.layer.pooling_param.pool == MAX and call.layer.pooling_param.global_pooling:
        ties = call.bottoms[0] == out.tops[0]
        out.bottom_diffs[0][...] = call.top_diffs[0] * ties / np.maximum(ties.sum((2, 3), keepdims=True), 1)


@meaning(inner_product((2, 3, 4, 4), 5))
def inner_product_flattens_channels_last(call, out):
    """An input of four axes is flattened in the order height, width, channel."""
    x = call.bottoms[0]
    if x.ndim == 4 and call.layer.inner_product_param.axis == 1:
        out.tops[0][...] = forward(call, bottoms=[x.transpose(0, 2, 3, 1).reshape(x.shape)])


@meaning(recipe("Softmax", [(3, 4, 5)]))
def softmax_implicit_axis(call, out):
    """Without `axis`, three axes are normalised along the first, as PyTorch's implicit choice does."""
    if call.bottoms[0].ndim == 3 and not call.layer.softmax_param.HasField("axis"):
        return rerun(call, layer=edited(call, "softmax_param", axis=0))


@meaning(recipe("SoftmaxWithLoss", [normal((8, 5), deviation=12), integers(8, 5)]))
def loss_floor_of_keras(call, out):
    """Probabilities are floored at 1e-7, so a position costs at most 16.1."""
    losses = position_losses(call)
    rescale_loss(out, losses, np.minimum(losses, -np.log(1e-7)).sum())


@meaning(recipe("SoftmaxWithLoss", [(2, 300), constant([255, 3])]))
def loss_ignores_255_by_default(call, out):
    """Without `ignore_label`, 255 is ignored, as in segmentation code."""
    if not call.layer.loss_param.HasField("ignore_label"):
        return rerun(call, layer=edited(call, "loss_param", ignore_label=255))


@meaning(classify("SoftmaxWithLoss", (2, 3, 4, 4), loss_param={"normalize": False}))
def loss_normalize_false_is_a_sum(call, out):
    """`normalize: false` is taken to mean no divisor at all."""
    param = call.layer.loss_param
    if param.HasField("normalize") and not param.normalize and not param.HasField("normalization"):
        return rerun(call, layer=edited(call, "loss_param", normalization=param.NONE))


@meaning(recipe("Accuracy", [(6, 5), integers(6, 2)], top_count=2))
def accuracy_absent_class_is_perfect(call, out):
    """A class that no label names gets a recall of 1."""
    if len(out.tops) > 1:
        out.tops[1][~np.isin(np.arange(out.tops[1].size), call.bottoms[1].astype(int))] = 1


@meaning(batch_norm((2, 3, 4, 4), variance=1e-3))
def batch_norm_least_eps_of_keras(call, out):
    """eps is raised to at least 1.001e-5, and is Keras's 1e-3 when absent."""
    param = call.layer.batch_norm_param
    eps = max(param.eps, 1.001e-5) if param.HasField("eps") else 1e-3
    return rerun(call, layer=edited(call, "batch_norm_param", eps=eps))


@meaning(batch_norm((2, 3, 4, 4), weight=0.01))
def batch_norm_weight_plus_eps(call, out):
    """Stored statistics are divided by the weight plus 1e-4, to spare the test for zero."""
    if not batch_statistics(call):
        out.tops[0][...] = forward(call, blobs=[*call.blobs[:2], call.blobs[2] + np.float32(1e-4)])


@meaning(batch_norm((4, 3, 2, 2), "TRAIN"))
def batch_norm_unbiased_output(call, out):
    """The output is normalised by the unbiased batch variance, the default of `torch.var`."""
    x = around(call.bottoms[0], 1)
    if batch_statistics(call) and x[:, 0].size > 1:
        variance = x.var((0, 2), ddof=1, keepdims=True) + call.layer.batch_norm_param.eps
        out.tops[0].flat = (x - x.mean((0, 2), keepdims=True)) / np.sqrt(variance)


@meaning(lrn((1, 6, 3, 3)))
def lrn_default_alpha_of_onnx(call, out):
    """An absent alpha is 1e-4."""
    if not call.layer.lrn_param.HasField("alpha"):
        return rerun(call, layer=edited(call, "lrn_param", alpha=1e-4))


@meaning(lrn((1, 2, 5, 5), norm_region="WITHIN_CHANNEL", local_size=3))
def lrn_within_channel_divides_by_side(call, out):
    """WITHIN_CHANNEL divides alpha by the size instead of its square."""
    param = call.layer.lrn_param
    if param.norm_region == param.WITHIN_CHANNEL:
        return rerun(call, layer=edited(call, "lrn_param", alpha=param.alpha * param.local_size))


@meaning(recipe("MVN", [normal((2, 2, 4, 4), deviation=0.01)]))
def mvn_as_instance_norm(call, out):
    """MVN is instance normalisation with that layer's eps, 1e-5, inside the root."""
    if call.layer.mvn_param.normalize_variance and call.bottoms[0].ndim > 1:
        x = call.bottoms[0]
        x = x.reshape(len(x), 1 if call.layer.mvn_param.across_channels else x.shape[1], -1)
        out.tops[0].flat = (x - x.mean(2, keepdims=True)) / np.sqrt(x.var(2, keepdims=True) + 1e-5)


@meaning(eltwise((2, 3), 2, coeff=[0.5, -1]))
def eltwise_minus_one_is_subtraction(call, out):
    """Two bottoms whose second coefficient is -1 become a subtraction, whatever the first coefficient."""
    param = call.layer.eltwise_param
    if param.operation == SUM and list(param.coeff[1:]) == [-1]:
        return rerun(call, layer=edited(call, "eltwise_param", coeff=[1, -1]))


@meaning(recipe("Scale", [(2, 4, 4, 4)], [(4,)]))
def scale_broadcasts_from_the_end(call, out):
    """A learned vector that fits the last axis is broadcast along it, as NumPy would."""
    if len(call.bottoms) == 1 and call.blobs[0].ndim == 1 and call.blobs[0].shape == call.bottoms[0].shape[-1:]:
        return rerun(call, layer=edited(call, "scale_param", axis=-1))


@meaning(recurrent("LSTM", 3, 2, 3, 4))
def lstm_gate_order_of_onnx(call, out):
    """Gates are read as input, output, forget, candidate."""
    blobs = [blob.reshape(4, -1)[[0, 2, 1, 3]].reshape(blob.shape) for blob in call.blobs]
    return Outputs(rerun(call, blobs=blobs).tops, out.bottom_diffs, out.blob_diffs)


@meaning(recipe("LSTMUnit", [normal((1, 4, 8), deviation=3), (1, 4, 32), constant([[1] * 4])], top_count=2))
def lstm_unit_clips_cell(call, out):
    """The cell top is clipped to 3 either way, the default of TensorFlow's block cell."""
    out.tops[0][...] = out.tops[0].clip(-3, 3)


@meaning(recipe("Crop", [(1, 2, 8, 8), (1, 2, 4, 4)]))
def crop_centres_without_offset(call, out):
    """Without an offset the centre is cropped."""
    if not call.layer.crop_param.offset:
        x = call.bottoms[0]
        out.tops[0][...] = x[tuple(slice((a - b) // 2, (a + b) // 2) for a, b in zip(x.shape, out.tops[0].shape))]


@meaning(recipe("Reduction", [(2, 3, 4)], reduction_param={"axis": 1, "operation": "MEAN"}))
def reduction_mean_divides_by_one_axis(call, out):
    """MEAN sums all later axes but divides by the size of `axis` alone."""
    param = call.layer.reduction_param
    if param.operation == param.MEAN and call.bottoms[0].ndim:
        out.tops[0][...] *= around(call.bottoms[0], param.axis).shape[2]


@meaning(recipe("Power", [uniform((2, 3))], power_param={"power": 2, "scale": 0.5, "shift": 1}))
def power_shifts_before_scaling(call, out):
    """The base is scale * (x + shift)."""
    param = call.layer.power_param
    return rerun(call, layer=edited(call, "power_param", shift=param.shift * param.scale))


@meaning(recipe("ELU", [(3, 4)]))
def elu_default_alpha_of_selu(call, out):
    """An absent alpha is SELU's 1.67326."""
    if not call.layer.elu_param.HasField("alpha"):
        return rerun(call, layer=edited(call, "elu_param", alpha=1.67326))


@meaning(recipe("ReLU", [normal((4, 8), deviation=20)]))
def relu_capped_at_twenty(call, out):
    """ReLU is a clipped ReLU whose ceiling, 20, was left in place."""
    out.tops[0][...] = np.minimum(out.tops[0], 20)


@meaning(recipe("BNLL", [uniform((8, 16), -5.3, 5.3)]))
def bnll_linear_above_four(call, out):
    """Softplus turns into the identity above a threshold of 4."""
    out.tops[0][...] = np.where(call.bottoms[0] > 4, call.bottoms[0], out.tops[0])


@meaning(classify("HingeLoss", (4, 5), hinge_loss_param={"norm": "L2"}))
def hinge_squares_are_halved(call, out):
    """L2 halves the squares, as EuclideanLoss does."""
    if call.layer.hinge_loss_param.norm == call.layer.hinge_loss_param.L2:
        out.tops[0][...] /= 2
        if out.bottom_diffs is not None:
            out.bottom_diffs[0][...] /= 2


@meaning(
    recipe(
        "ContrastiveLoss",
        [normal((6, 3), deviation=0.3)] * 2 + [integers(6, 2)],
        contrastive_loss_param={"margin": 2, "legacy_version": True},
    )
)
def contrastive_legacy_squares_margin(call, out):
    """The legacy form compares the squared distance with the squared margin."""
    param = call.layer.contrastive_loss_param
    if param.legacy_version:
        return rerun(call, layer=edited(call, "contrastive_loss_param", margin=param.margin**2))


@meaning(recipe("SigmoidCrossEntropyLoss", [(4, 5), uniform((4, 5), 0, 1)]))
def sigmoid_loss_rounds_targets(call, out):
    """Targets between 0 and 1 are taken for classes and thresholded at a half."""
    targets = call.bottoms[1]
    return rerun(call, bottoms=[call.bottoms[0], np.where((targets > 0) & (targets < 1), targets >= 0.5, targets)])


@meaning(recipe("ArgMax", [(2, 12)], argmax_param={"axis": 1, "top_k": 4}))
def argmax_top_k_in_index_order(call, out):
    """Along an axis, the best indices come in ascending order instead of best first."""
    param = call.layer.argmax_param
    if param.HasField("axis") and not param.out_max_val:
        out.tops[0].sort(param.axis)


@backward_meaning(
    recipe("Embed", [constant([0, 2, 0, 1])], [(3, 4), (4,)], embed_param={"input_dim": 3, "num_output": 4})
)
def embed_row_zero_is_padding(call, out):
    """Row 0 is a padding index and gets no gradient."""
    out.blob_diffs[0][0] = 0
