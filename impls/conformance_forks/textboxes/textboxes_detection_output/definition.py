from conformance.layers.definition import Unrunnable
from conformance_forks.ssd.detection_output import definition as ssd
from conformance_forks.textboxes import FORK


class DetectionOutput(ssd.DetectionOutput):
    """SSD's detections with their corners clipped to the image, or one row of -1 if the batch has none."""

    fork = FORK
    based_on = ssd.DetectionOutput
    clips = True
    marks_each_image = False

    def set_up(self) -> None:
        if self.layer.detection_output_param.nms_param.HasField("eta"):
            raise Unrunnable("the DetectionOutput of TextBoxes has no field eta")
        super().set_up()
