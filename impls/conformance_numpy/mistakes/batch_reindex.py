"""The known mistakes of BatchReindex."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diff_of, golden_with, only_if
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.moves import moving

mistake = Mistakes("BatchReindex", "batch_reindex")


def rows_of(call: Call) -> Array:
    return call.bottoms[1].astype(np.intp)


@mistake("forward", "it sends row i to the row that index i names; Caffe fetches row i from there")
def scatters_the_rows(call: Call) -> Outputs:
    only_if(sorted(rows_of(call)) == list(range(len(call.bottoms[0]))))
    return moving(call, lambda x: x[rows_of(call).argsort()])


@mistake("truncation", "it rounds the indices to the nearest integer; Caffe truncates them")
def rounds_the_indices(call: Call) -> Outputs:
    return golden_with(call, bottoms=[call.bottoms[0], np.rint(call.bottoms[1])])


@mistake("batch-size", "its top has as many rows as the first bottom; Caffe's has one for each index")
def keeps_the_batch_size(call: Call) -> Outputs:
    return moving(call, lambda x: x[rows_of(call)[: len(x)]])


@mistake("repeated-rows", "a row that is read several times keeps only the last diff; Caffe sums them")
def assigns_the_diffs(call: Call) -> Outputs:
    gradient = np.zeros_like(call.bottoms[0])
    gradient[rows_of(call)] = diff_of(call)
    return with_gradients(call, [gradient])


@mistake("repeated-rows", "it averages the diffs of a row that is read several times; Caffe sums them")
def averages_the_diffs(call: Call) -> Outputs:
    uses = np.bincount(rows_of(call))[rows_of(call)].astype(np.float32)
    return golden_with(call, top_diffs=[(diff_of(call).T / uses).T])


@mistake("backward", "it reorders the diffs as it did the rows; Caffe sends each back to where its row came from")
def gathers_the_diffs(call: Call) -> Outputs:
    only_if(len(call.bottoms[0]) == len(call.bottoms[1]))
    return with_gradients(call, [diff_of(call)[rows_of(call)]])
