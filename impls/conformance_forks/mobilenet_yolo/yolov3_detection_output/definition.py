from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import Call
from conformance_forks.mobilenet_yolo.detection.definition import Detector, Head


class Yolov3DetectionOutput(Detector):
    """YOLOv3's detections from one grid of boxes for each bottom. The suppression runs across all classes and all
    images of the batch, and every row names image 0.
    """

    def set_up(self) -> None:
        param = self.layer.yolov3_detection_output_param
        count = len(self.shapes)
        self.read_counts(param)
        message = f"mask_group_num is {param.mask_group_num}, and there are {count} bottoms"
        if not param.mask_group_num:
            raise Undefined(f"{message}, so Caffe divides by 0")
        self.require(param.mask_group_num == count, "group-count", message)
        self.grids = [self.legacy_shape(shape) for shape in self.shapes]
        self.depths = [5 + self.classes] * count
        if param.gaussian_box:
            raise Undefined("with gaussian_box, the fork's CPU code writes beyond its list of scores")
        if any(grid[1] < self.boxes * self.depths[0] for grid in self.grids):
            raise Undefined(
                f"a bottom has fewer than {self.boxes * self.depths[0]} channels, and is read out of bounds"
            )
        if len({grid[0] for grid in self.grids}) > 1:
            raise Undefined("the bottoms hold different numbers of images, so Caffe can write beyond its top")

        step, strides = len(param.mask) // count, param.anchors_scale[:count]
        if len(param.mask) < step * (count - 1) + self.boxes or len(strides) < count:
            raise Undefined("mask or anchors_scale is too short for the bottoms, so Caffe reads out of bounds")
        if not all(0 < stride * grid[2] * grid[3] < 1 << 31 for stride, grid in zip(strides, self.grids)):
            raise Undefined("an anchors_scale is 0, or overflows Caffe's 32-bit integers")
        masks = [param.mask[step * index : step * index + self.boxes] for index in range(count)]
        self.heads = [Head([self.anchor(param.biases, i) for i in mask], each) for mask, each in zip(masks, strides)]
        self.set_up_suppression(param, param.confidence_threshold)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        mask = list(self.layer.yolov3_detection_output_param.mask)
        if mask != list(range(self.boxes * len(self.shapes))):
            yield "mask"
