"""How the array that a port takes becomes the net's input: by Caffe's own preprocessing, or by the port's habits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from conformance.errors import InputError
from conformance.schema.blobs import Array, Shape

_WORDS = ("reversed-channels", "transposed", "mean", "scale")


@dataclass(frozen=True, eq=False)
class Convention:
    """The steps in their order: swap height and width, reverse the channels, crop the centre, subtract, multiply.

    `mean` and `scale` have one number, or one for each of the net's channels. `plane` is the height and the width
    before the crop, and `mean_image` has the shape (channels, height, width) after it.
    """

    transposed: bool = False
    reversed_channels: bool = False
    crop: int = 0
    plane: Shape = ()
    mean: tuple[float, ...] = ()
    mean_image: Array | None = None
    scale: tuple[float, ...] = ()

    @property
    def fixes_plane(self) -> bool:
        return bool(self.crop) or self.mean_image is not None

    @property
    def crop_offsets(self) -> list[int]:
        return [(size - self.crop) // 2 for size in self.plane]

    def offset(self) -> Array | None:
        """What is subtracted, in a shape that broadcasts to the input."""
        return self.mean_image if self.mean_image is not None else _per_channel(self.mean)

    def factor(self) -> Array | None:
        return _per_channel(self.scale)

    def apply(self, values: Array) -> Array:
        """The net's input, from images of the shape (N, C, H, W)."""
        if self.transposed:
            values = values.swapaxes(2, 3)
        if self.reversed_channels:
            values = values[:, ::-1]
        if self.crop:
            top, left = self.crop_offsets
            values = values[:, :, top : top + self.crop, left : left + self.crop]
        if (offset := self.offset()) is not None:
            values = values - offset
        if (factor := self.factor()) is not None:
            values = values * factor
        return np.ascontiguousarray(values)

    def net_shape(self, shape: Shape) -> Shape:
        """The shape that `apply` gives."""
        if self.crop:
            return (*shape[:2], self.crop, self.crop)
        return (*shape[:2], *shape[:1:-1]) if self.transposed else shape

    def port_shape(self, shape: Shape) -> Shape:
        """The shape that `apply` takes to give this one."""
        return (*shape[:2], *self.plane) if self.crop else self.net_shape(shape)

    def check(self, name: str, shape: Shape) -> None:
        """Refuse an input that the steps do not fit."""
        if len(shape) != 4:
            raise InputError(f"the input {name!r} has the shape {list(shape)}; preprocessing needs (N, C, H, W)")
        for what, numbers in (("mean", self.mean), ("scale", self.scale)):
            if len(numbers) not in (0, 1, shape[1]):
                raise InputError(
                    f"the input {name!r} has {shape[1]} channels, and its {what} has {len(numbers)} values"
                )

    def words(self) -> str:
        """What is done to the input, as in "with the channels reversed, less the mean 104, 117, 123"."""
        steps = {
            "with its height and width swapped": self.transposed,
            "with its channels reversed (RGB for BGR)": self.reversed_channels,
            f"cropped to {self.crop} x {self.crop}": self.crop,
            f"less the mean {_listed(self.mean, ', ')}": self.mean,
            "less the mean image": self.mean_image is not None,
            f"times {_listed(self.scale, ', ')}": self.scale,
        }
        return ", ".join(words for words, applies in steps.items() if applies)

    def spelled(self) -> list[str]:
        """The values of --convention that `read_convention` reads as this."""
        words = {
            "transposed": self.transposed,
            "reversed-channels": self.reversed_channels,
            f"mean={_listed(self.mean, ',')}": self.mean,
            f"scale={_listed(self.scale, ',')}": self.scale,
        }
        return [word for word, applies in words.items() if applies]


def _per_channel(numbers: Sequence[float]) -> Array | None:
    return np.array(numbers, np.float32).reshape(-1, 1, 1) if numbers else None


def _listed(numbers: Sequence[float], separator: str) -> str:
    return separator.join(f"{number:.7g}" for number in numbers)


def read_convention(words: Sequence[str] | str) -> Convention | None:
    """The convention that the values of --convention declare, or None if there are none."""
    convention = Convention()
    for word in [words] if isinstance(words, str) else words:
        name, equals, text = word.partition("=")
        if name not in _WORDS or bool(equals) != (name in ("mean", "scale")):
            forms = "reversed-channels, transposed, mean=104,117,123 or scale=0.017"
            raise InputError(f"unknown convention {word!r}; write {forms}")
        if name == "transposed":
            convention = replace(convention, transposed=True)
        elif name == "reversed-channels":
            convention = replace(convention, reversed_channels=True)
        elif name == "mean":
            convention = replace(convention, mean=_numbers(word, text))
        else:
            convention = replace(convention, scale=_numbers(word, text))
            if 0 in convention.scale:
                raise InputError(f"the convention {word!r} would leave nothing of the input")
    return convention if words else None


def _numbers(word: str, text: str) -> tuple[float, ...]:
    try:
        numbers = tuple(float(number) for number in text.split(","))
    except ValueError:
        numbers = (np.nan,)
    if not np.isfinite(numbers).all():
        raise InputError(f"the convention {word!r} needs one number, or one for each channel with commas between")
    return numbers
