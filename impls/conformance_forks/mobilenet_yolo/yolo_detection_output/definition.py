import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Unrunnable
from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.detection.definition import Detector, Head


class YoloDetectionOutput(Detector):
    """YOLOv2's detections from one or two square grids of boxes. The suppression runs across all classes and all images
    of the batch, and every row names image 0. `side`, `coords` and `label_map_file` change no answer.
    """

    best_class_only = True

    def set_up(self) -> None:
        param = self.layer.yolo_detection_output_param
        self.read_counts(param)
        self.grids = [self.legacy_shape(shape) for shape in self.shapes[:2]]
        for _, channels, height, width in self.grids:
            if channels % self.boxes or channels < self.boxes * (5 + self.classes):
                wanted = f"{self.boxes} boxes with {self.classes} classes"
                raise Undefined(f"{channels} channels do not divide into {wanted}, so Caffe indexes out of bounds")
            if height < width:
                raise Unrunnable(f"Caffe takes a grid of {height}x{width} to be square, and reads out of bounds")
        self.depths = [grid[1] // self.boxes for grid in self.grids]
        self.heads = [Head([self.anchor(param.biases, i) for i in range(self.boxes)])] * len(self.grids)
        self.confidence_threshold: float = param.confidence_threshold
        # A score that equals the threshold passes.
        self.set_up_suppression(param, float(np.nextafter(np.float32(self.confidence_threshold), -np.inf)))

    def logits(self, index: int, bottom: Array) -> Array:
        """Caffe reads as many rows as there are columns."""
        return super().logits(index, bottom)[:, : self.grids[index][3]]
