"""Every bundled case on the path that a GPU runs, without a GPU.

The tensors say that they are on the device `meta` and keep their values on the CPU. Like CUDA, and unlike `meta`
itself, this device refuses to mix with CPU tensors other than scalars. It also refuses to hand a value back to Python,
which would wait for a GPU. The arithmetic is still that of the CPU's kernels.
"""

import pytest

import conformance
from bundled import LAYERS, cases_of, kind_of, run_cases_of

torch = pytest.importorskip("torch")
from torch.utils._python_dispatch import TorchDispatchMode  # noqa: E402
from torch.utils._pytree import tree_leaves, tree_map_only  # noqa: E402

import conformance_torch  # noqa: E402
from conformance_torch.layers import run_layer  # noqa: E402

DEVICE = torch.device("meta")


class OnDevice(torch.Tensor):
    """A tensor on the pretended device."""

    @staticmethod
    def __new__(cls, held):
        tensor = torch.Tensor._make_wrapper_subclass(
            cls, held.shape, held.stride(), held.storage_offset(), dtype=held.dtype, device=DEVICE
        )
        tensor.held = held
        return tensor

    __torch_function__ = torch._C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, *arguments):
        raise RuntimeError("the device exists only within PretendedDevice")


class PretendedDevice(TorchDispatchMode):
    """Runs each operator on the held values, unless CUDA would refuse it or wait for it."""

    def __init__(self, may_wait=False):
        super().__init__()
        self.may_wait = may_wait

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        on_device = any(isinstance(tensor, OnDevice) for tensor in tensors)
        if on_device and any(tensor.is_cpu and tensor.dim() > 0 for tensor in tensors):
            raise RuntimeError(f"{operator} mixes devices")
        if on_device and operator is torch.ops.aten._local_scalar_dense.default and not self.may_wait:
            raise RuntimeError("reading a value waits for the device")
        if kwargs.get("device") is not None:
            on_device = kwargs["device"] == DEVICE
            kwargs = kwargs | {"device": torch.device("cpu")}

        held_args, held_kwargs = tree_map_only(OnDevice, lambda tensor: tensor.held, (args, kwargs))
        result = operator(*held_args, **held_kwargs)
        if not on_device:
            return result
        if "out" in kwargs:
            return kwargs["out"]
        if operator.overloadpacket.__name__.endswith("_"):  # It worked in place.
            return args[0]
        return tree_map_only(torch.Tensor, OnDevice, result)


class DevicePort(conformance_torch.TorchPort):
    """Runs `function(call, *tensors)` on the pretended device, forward and backward."""

    def __init__(self, layer, function):
        super().__init__("pretended")

        @self.layer(layer)
        def moved(call, *tensors):
            tops = function(call, *[tensor.to(DEVICE) for tensor in tensors])
            assert all(top.device == DEVICE for top in tops)
            return [top.cpu() for top in tops]

    def run(self, call):
        with PretendedDevice(may_wait=call.definition.makes_choices):  # A detector must count its rows.
            return super().run(call)


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.slow
def test_every_case_passes_on_another_device(layer):
    port = DevicePort(kind_of(layer).type_name(), lambda call, *tensors: run_layer(call.definition, *tensors))
    results = list(run_cases_of(layer, port, "master"))
    if any(case.revision == "1.0" for case in cases_of(layer)):
        results += run_cases_of(layer, port, "1.0")
    assert {result.case for result in results} == {case.id for case in cases_of(layer)}
    assert [(r.case, r.check, r.message) for r in results if r.status != "pass" or (r.share or 0) > 0.5] == []


def forgets_the_device_forward(x):
    return x.tanh() + torch.zeros(x.shape)


def forgets_the_device_in_an_index(x):
    return x.flatten().index_select(0, torch.arange(x.numel())).reshape(x.shape).tanh()


def forgets_the_device_backward(x):
    if x.requires_grad:
        x.register_hook(lambda diff: diff * torch.ones(diff.shape))
    return x.tanh()


def reads_a_value(x):
    return x.tanh() if x.sum() != 12345 else x


@pytest.mark.parametrize(
    ("function", "checks", "message"),
    [
        (forgets_the_device_forward, {"forward", "backward"}, "mixes devices"),
        (forgets_the_device_in_an_index, {"forward", "backward"}, "mixes devices"),
        (forgets_the_device_backward, {"backward"}, "mixes devices"),
        (reads_a_value, {"forward", "backward"}, "waits for the device"),
    ],
)
def test_the_device_catches_what_passes_on_the_cpu(function, checks, message):
    on_cpu = conformance_torch.TorchPort()
    on_cpu.layer("TanH")(lambda call, x: function(x))
    assert {r.status for r in conformance.run(on_cpu, layers=["TanH"]).results if r.check != "reject"} == {"pass"}

    results = conformance.run(DevicePort("TanH", lambda call, x: [function(x)]), layers=["TanH"]).results
    failures = [result for result in results if result.status != "pass" and result.check != "reject"]
    assert {failure.check for failure in failures} == checks
    assert all(message in failure.message for failure in failures)


def test_a_cpu_scalar_mixes_with_the_device():
    with PretendedDevice():
        assert (torch.ones(2).to(DEVICE) * torch.tensor(3.0)).cpu().tolist() == [3, 3]
