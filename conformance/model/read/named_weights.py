"""Weights as arrays named `LAYER/INDEX`: Caffe's HDF5, NumPy's .npz and .safetensors."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from conformance.cases.tensors import real_numbers
from conformance.errors import InputError, describe
from conformance.files import write_atomically
from conformance.schema.blobs import Array

SUFFIXES = (".npz", ".safetensors")  # Those that can be written.
MAX_VALUES = 1 << 31


def split_name(name: str, place: object) -> tuple[str, int]:
    """The layer and the blob's index in a name such as `conv1/0`. A layer's own name may hold slashes."""
    layer, _, index = name.rpartition("/")
    if not layer or not index.isascii() or not index.isdigit() or len(index) > 6:
        raise InputError(f"{place}: a blob must be named LAYER/INDEX, such as conv1/0, and not {name!r}")
    return layer, int(index)


def read_named_weights(path: Path) -> dict[tuple[str, int], Array] | None:
    """The arrays by layer and index, or None if the file is in none of these formats."""
    kind = "weights"
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            start = file.read(4)
        if start == b"\x89HDF":
            kind = "weights in HDF5"
            arrays = _read_hdf5(path)
        elif start == b"PK\3\4":
            arrays = _read_npz(path)
        elif path.suffix.lower() == ".safetensors":
            arrays = _read_safetensors(path)
        else:
            return None
    except (OSError, ValueError, TypeError, KeyError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: cannot read the {kind}: {describe(error)}") from None
    for name, values in arrays.items():
        real_numbers(values, f"{path}: {name}")
    with np.errstate(over="ignore"):
        return {split_name(name, path): np.array(values, np.float32, order="C") for name, values in arrays.items()}


def _check_size(path: Path, sizes: Iterable[int]) -> None:
    if sum(sizes) > MAX_VALUES:
        raise InputError(f"{path}: the weights exceed the limit of {MAX_VALUES:,} values")


def _read_hdf5(path: Path) -> dict[str, Array]:
    try:
        import h5py
    except ModuleNotFoundError:
        raise InputError(
            f"{path}: weights in HDF5 need h5py; install caffe-conformance with the extra [hdf5]"
        ) from None
    datasets: dict[str, Any] = {}

    def collect(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset):
            if item.external or item.is_virtual:
                raise InputError(f"{path}: {name} takes its values from another file, which is not read")
            datasets[name] = item

    with h5py.File(path, "r") as file:
        if not isinstance(file.get("data", getlink=True), h5py.HardLink) or not isinstance(file["data"], h5py.Group):
            raise InputError(f"{path}: this HDF5 file has no group `data`, so it is not Caffe's weights")
        file["data"].visititems(collect)
        _check_size(path, (math.prod(dataset.shape or ()) for dataset in datasets.values()))
        return {name: np.asarray(dataset[()]) for name, dataset in datasets.items()}


def _read_npz(path: Path) -> dict[str, Array]:
    with np.load(path, allow_pickle=False) as archive:
        if any(name.endswith("/data.pkl") for name in archive.files):
            raise InputError(f"{path}: this is a PyTorch checkpoint; give Caffe's weights")
        _check_size(path, (entry.file_size // 4 for entry in archive.zip.infolist()))
        return {name: np.asarray(archive[name]) for name in archive.files}


def _read_safetensors(path: Path) -> dict[str, Array]:
    import safetensors.numpy  # It is needed too seldom to load with every model.

    try:
        return safetensors.numpy.load_file(path)
    except safetensors.SafetensorError as error:
        raise ValueError(str(error)) from None


def write_named_weights(path: Path, blobs: Mapping[str, Sequence[Array]]) -> None:
    """Write each layer's blobs in the format that the path's suffix names."""
    arrays: dict[str, Any] = {
        f"{layer}/{index}": np.asarray(blob, order="C")
        for layer, own in blobs.items()
        for index, blob in enumerate(own)
    }
    if path.suffix.lower() == ".safetensors":
        import safetensors.numpy

        write_atomically(path, safetensors.numpy.save(arrays))
    else:
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        write_atomically(path, packed.getvalue())
