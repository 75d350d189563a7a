"""The known mistakes of Filter."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, golden
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Filter", "filter")


def keeping(call: Call, kept: Array) -> Outputs:
    """The layer with another selector, given as booleans."""
    return variation(replace(call, bottoms=[*call.bottoms[:-1], kept.astype(np.float32)]))


@mistake("any-non-zero", "it keeps the rows whose selector is positive; Caffe keeps all whose selector is not 0")
def keeps_positive_rows(call: Call) -> Outputs:
    return keeping(call, call.bottoms[-1] > 0)


@mistake("any-non-zero", "it keeps the rows whose selector is 1; Caffe keeps all whose selector is not 0")
def keeps_ones(call: Call) -> Outputs:
    return keeping(call, call.bottoms[-1] == 1)


@mistake("any-non-zero", "it truncates the selector to an integer; Caffe keeps a row for any value but 0")
def truncates_the_selector(call: Call) -> Outputs:
    return keeping(call, np.trunc(call.bottoms[-1]) != 0)


@mistake("forward", "it keeps the rows whose selector is 0; Caffe drops those")
def inverts_the_selector(call: Call) -> Outputs:
    return keeping(call, call.bottoms[-1] == 0)


@mistake("forward", "it fills the dropped rows with zeros; Caffe removes them")
def zeroes_the_dropped_rows(call: Call) -> Outputs:
    return Outputs([np.where(call.bottoms[-1].ravel() != 0, bottom.T, 0).T for bottom in call.bottoms[:-1]])


@mistake("many-bottoms", "it filters only the first bottom; Caffe filters all but the selector")
def first_bottom_only(call: Call) -> Outputs:
    return Outputs([golden(call.without_backward()).tops[0], *call.bottoms[1:-1]])


@mistake("backward", "it puts the diffs in the first rows; Caffe puts each in the row that was kept")
def diffs_in_the_first_rows(call: Call) -> Outputs:
    kept_first = np.sort(call.bottoms[-1] != 0, axis=0)[::-1]
    return only_backward(call, lambda call: keeping(call, kept_first))
