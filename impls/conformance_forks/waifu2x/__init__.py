"""The Caffe of waifu2x. Its nets also use Axpy, which is SENet's."""

from conformance import Fork

FORK = Fork(__name__, "lltcggie/caffe", "9d5aa36c65a0082768f10c1d474c56d8a7cc9934", {"CropCenter": "crop_center"})
