"""The exceptions of SSD's layers, and of the layers that are based on them."""

# The tools for drawing and saving change no answer, and SSD's own cases set them. Resizing concerns only saved files.
DRAWING = {"save_output_param", "visualize", "visualize_threshold", "save_file"}

WITHOUT_CASES = {
    "ssd:DetectionOutput": {"resize_param"},
    "refinedet:DetectionOutput": DRAWING,
    # TextBoxes lacks `eta` and these fields of PriorBox, which its schema only inherits.
    "textboxes:DetectionOutput": DRAWING | {"eta"},
    "textboxes:PriorBox": {"img_size", "img_h", "img_w", "step", "step_h", "step_w", "offset"},
}
