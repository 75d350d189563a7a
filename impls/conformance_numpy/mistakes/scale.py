"""The known mistakes of Scale."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden, golden_with, only_if
from conformance_numpy.mistakes._operands import add_operand_mistakes
from conformance_numpy.mistakes.answers import gradients_of, only_backward, without_second_gradient
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Scale", "scale")


@mistake("bias", "it adds no bias; with bias_term, Caffe adds the last blob")
def no_bias(call: Call) -> Outputs:
    return variation(call, blobs={len(call.blobs) - 1: np.zeros_like})


add_operand_mistakes(mistake, "scale_param", "factor")


@mistake("bias", "it adds the bias before it multiplies; Caffe adds it to the product")
def bias_before_the_product(call: Call) -> Outputs:
    _, factor, bias = *call.bottoms, *call.blobs
    answer = golden_with(call, blobs=[*call.blobs[:-1], np.asarray(bias * factor)])
    if call.top_diffs is None:
        return answer
    bottom_diff, factor_diff, bias_diff = gradients_of(call, answer)
    gradients = [bottom_diff, factor_diff + bias * bias_diff, factor * bias_diff]
    return call.definition.outputs(answer.tops, list(map(np.asarray, gradients)))


@mistake("bias", "it multiplies by the second blob and adds the first; in Caffe the first is the factor")
def swaps_the_blobs(call: Call) -> Outputs:
    only_if(len(call.blobs) == 2)
    answer = golden_with(call, blobs=call.blobs[::-1])
    return replace(answer, blob_diffs=answer.blob_diffs and answer.blob_diffs[::-1])


@mistake("bias-is-only-blob", "it adds the bias without multiplying; Caffe multiplies by the second bottom first")
def ignores_the_second_bottom(call: Call) -> Outputs:
    return without_second_gradient(golden_with(call, bottoms=[call.bottoms[0], np.ones_like(call.bottoms[1])]))


@mistake("forward", "its top is the bottom, unchanged; Caffe multiplies it by the factor")
def does_nothing(call: Call) -> Outputs:
    zeros = [np.zeros_like(operand) for operand in (*call.bottoms[1:], *call.blobs)]
    return call.definition.outputs(call.bottoms[:1], call.top_diffs and [call.top_diffs[0], *zeros])


@mistake("backward", "its factor's gradient is the diff times the top; Caffe's is the diff times the bottom")
def factor_gradient_from_the_top(call: Call) -> Outputs:
    top = golden(call.without_backward()).tops[0]
    return only_backward(call, lambda call: golden_with(call, bottoms=[top, *call.bottoms[1:]]))
