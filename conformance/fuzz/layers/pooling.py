from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    if draw.rarely():
        shape = draw.shape(1, 5)
    else:
        shape = (*draw.shape(2, 2, 2), draw.grown(draw.integer(1, 8)), draw.grown(draw.integer(1, 8)))
    param: dict[str, Any] = {"pool": draw.choice(None, "AVE"), "engine": "CUDNN" if draw.rarely() else None}
    if draw.revision == "master":
        param["round_mode"] = draw.maybe("FLOOR", "CEIL")
    if draw.chance(10):
        param["global_pooling"] = True
    else:
        plane = shape[-2:] if len(shape) > 1 else (shape[0], shape[0])
        kernels = [draw.integer(1, min(size + 1, 7 if draw.large else 5)) for size in plane]
        if draw.chance():
            param["kernel_h"], param["kernel_w"] = kernels
        else:
            kernels = [min(kernels)] * 2
            param["kernel_size"] = kernels[0]
        for name, low, highs in (("stride", 1, [4, 4]), ("pad", 0, [kernel - 1 for kernel in kernels])):
            if draw.chance():
                param[f"{name}_h"], param[f"{name}_w"] = (draw.integer(low, high) for high in highs)
            elif draw.chance():
                param[name] = draw.integer(low, min(highs))
    if draw.chance(15):
        stray = draw.choice("kernel_size", "kernel_h", "kernel_w", "stride", "stride_h", "pad", "pad_w")
        param[stray] = draw.integer(0, 3)
    bottom = draw.tensor(shape, EDGES + NON_FINITE)
    with_mask = draw.rarely() if param["pool"] == "AVE" else draw.chance(3)  # Only MAX has a mask.
    return {"layer": {"type": "Pooling", "pooling_param": param}, "bottoms": [bottom], "tops": 2 if with_mask else 1}
