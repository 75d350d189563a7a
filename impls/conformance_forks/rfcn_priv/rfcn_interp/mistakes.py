"""The known mistakes of Interp with `use_blob_size`, besides those of PSPNet's Interp."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, setting
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Interp", "rfcn_interp")


@mistake("blob-size", "it takes the top's size from the layer's fields; use_blob_size takes the second bottom's")
def ignores_use_blob_size(call: Call) -> Outputs:
    return variation(call, setting("interp_param", use_blob_size=False))
