"""What a data layer does to an image in the phase TEST, before the net sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from google.protobuf.message import DecodeError

from conformance.errors import InputError
from conformance.model.convention import Convention
from conformance.model.read.caffemodel import MAX_BYTES
from conformance.model.read.prototxt import places_of, read_model_file
from conformance.model.read.sources import TRANSFORMING
from conformance.schema import Message
from conformance.schema.blobs import Array, Shape, read_blob


@dataclass(frozen=True)
class Preprocessing:
    """A data layer's `transform_param`. Its random mirror is left out, and its mean file is read on first use."""

    layer: Message
    prototxt: Path

    @property
    def param(self) -> Message:
        return self.layer.transform_param

    @property
    def changes_values(self) -> bool:
        param = self.param
        return bool(param.crop_size or param.mean_file or any(param.mean_value) or param.scale != 1)

    @cached_property
    def mean_path(self) -> Path | None:
        """The mean file, if the layer names one and it is found."""
        if not self.param.mean_file:
            return None
        return next((place for place in places_of(self.param.mean_file, self.prototxt) if place.is_file()), None)

    @property
    def lacks_mean_file(self) -> bool:
        return bool(self.param.mean_file) and self.mean_path is None

    @cached_property
    def mean_image(self) -> Array | None:
        """The mean file's values as (channels, height, width), if it was found."""
        if self.mean_path is None:
            return None
        try:
            blob = read_blob(memoryview(read_model_file(self.mean_path, MAX_BYTES)))
            return blob.values.reshape((1, 1, 1, *blob.shape)[-3:])
        except (DecodeError, ValueError):
            raise InputError(f"{self.mean_path}: it is not a mean image as Caffe's binaryproto holds one") from None

    def image_plane(self) -> Shape | None:
        """The height and width that an image has before the crop, if the layer or its mean file says."""
        image_param = self.layer.image_data_param
        if image_param.new_height and image_param.new_width:
            return image_param.new_height, image_param.new_width
        return None if self.mean_image is None else self.mean_image.shape[1:]

    def default_shape(self) -> Shape | None:
        """The shape of one image after the crop, if its size is known. It has three channels unless something tells."""
        plane = (self.param.crop_size,) * 2 if self.param.crop_size else self.image_plane()
        channels = 3 if self.layer.image_data_param.is_color else 1
        if self.mean_image is not None:
            channels = len(self.mean_image)
        return (1, channels, *plane) if plane else None

    def convention(self, shape: Sequence[int]) -> Convention:
        """The steps for images of this shape. Those of the crop's size are taken as cropped already."""
        param, place = self.param, f"{self.prototxt}: layer {self.layer.name!r}"
        if self.lacks_mean_file:
            raise InputError(f"{place}: its mean file {param.mean_file} is missing; put it beside the prototxt")
        if param.mean_file and param.mean_value:
            raise InputError(f"{place}: it has both mean_file and mean_value, which Caffe refuses")
        Convention(mean=tuple(param.mean_value)).check(self.layer.top[0], tuple(shape))
        crop, mean_image = self.crop(shape), self.mean_image
        if mean_image is not None:
            whole = (1, *mean_image.shape)
            if whole[1] != shape[1] or tuple(shape[2:]) not in (whole[2:], (param.crop_size,) * 2):
                raise InputError(
                    f"{place}: its mean image has the shape {list(whole[1:])}, and the input {list(shape[1:])}"
                )
            mean_image = self.crop(whole).apply(mean_image[None])[0]
        mean = tuple(param.mean_value) if any(param.mean_value) else ()
        scale = (param.scale,) if param.scale != 1 else ()
        return Convention(crop=crop.crop, plane=crop.plane, mean=mean, mean_image=mean_image, scale=scale)

    def crop(self, shape: Sequence[int]) -> Convention:
        """The crop alone."""
        size, plane = self.param.crop_size, tuple(shape[2:])
        if not size or len(plane) != 2 or plane == (size, size):
            return Convention()
        if min(plane) < size:
            cause = f"it crops to {size} x {size}, and the input has the shape {list(shape)}"
            raise InputError(f"{self.prototxt}: layer {self.layer.name!r}: {cause}")
        return Convention(crop=size, plane=plane)


def preprocessing_of(layers: Sequence[Message], prototxt: Path) -> dict[str, Preprocessing]:
    """For each input that is a data layer's image, by its name."""
    sources = [layer for layer in layers if layer.type in TRANSFORMING and layer.top]
    return {layer.top[0]: Preprocessing(layer, prototxt) for layer in sources}
