from typing import Any

from conformance.fuzz.draw import Draw
from conformance.layers.solver_settings import POLICIES, TYPES

_EDGES = (0.0, 1e-8, -1e-6, 1e-4, 50.0, -1000.0)


def _schedule(draw: Draw, updates: int) -> dict[str, Any]:
    policy = draw.choice("", "cosine") if draw.rarely() else draw.choice(*POLICIES)
    fields: dict[str, Any] = {"lr_policy": policy, "base_lr": draw.choice(0.5, 0.1, 0.03, 1, 0.001)}
    if policy not in ("fixed", "poly"):
        fields["gamma"] = draw.choice(0.5, 0.1, 0.9, 1.1, 0, -0.5 if policy == "sigmoid" else 0.99)
    if policy in ("step", "sigmoid"):
        fields["stepsize"] = draw.integer(1, 4) if not draw.rarely() else -2
    if policy in ("inv", "poly"):
        fields["power"] = draw.maybe(1, 0.75, 0.5, 2)
    if policy == "multistep":
        fields["stepvalue"] = [draw.integer(0, updates) for _ in range(draw.integer(0, 3))]
        if not draw.chance(4):
            fields["stepvalue"].sort()
    if policy == "poly":
        fields["max_iter"] = updates + draw.choice(0, 1, 10, 1000)
    return fields


def _method(draw: Draw) -> dict[str, Any]:
    name = draw.choice(*TYPES)
    fields: dict[str, Any] = {"solver_type": name.upper()} if draw.chance(6) else {"type": name}
    if draw.rarely():
        fields["type"] = name.lower()
    if name not in ("AdaGrad", "RMSProp") or draw.rarely():
        fields["momentum"] = draw.choice(0.9, 0.5, 0.95, 0.99, None)
    if name not in ("SGD", "Nesterov"):
        fields["delta"] = draw.maybe(1e-6, 1e-3, 0.1, 1)
    if name == "RMSProp":
        fields["rms_decay"] = draw.choice(1, -0.1) if draw.rarely() else draw.maybe(0.9, 0.5, 0.98, 0)
    if name == "Adam":
        fields["momentum2"] = draw.maybe(0.99, 0.5, 0.9, 0)
    return fields


def draw_case(draw: Draw) -> dict[str, Any]:
    updates = draw.grown(draw.integer(1, 6), most=30)
    fields = _method(draw) | _schedule(draw, updates)
    fields["weight_decay"] = draw.maybe(0.1, 0.0005, 0.02)
    fields["regularization_type"] = "l2" if draw.rarely() else draw.maybe("L1", "L2")
    fields["iter_size"] = draw.maybe(2, 3, 1)
    fields["clip_gradients"] = draw.maybe(1, 5, 0.1, 35, 0, -1)
    shapes = [draw.shape(0, 4, max_size=3, max_values=12) for _ in range(draw.integer(1, 3))]
    specs = [
        {"lr_mult": draw.maybe(2, 0, 0.1), "decay_mult": draw.maybe(0, 2, 0.5)}
        for _ in range(draw.integer(0, len(shapes)))
    ]
    return {
        "layer": {"type": "Solver", "solver_param": fields, "param": specs},
        "bottoms": [draw.tensor((updates, *shape), _EDGES) for shape in shapes],
        "blobs": [draw.tensor(shape, _EDGES) for shape in shapes],
        "tops": len(shapes),
    }
