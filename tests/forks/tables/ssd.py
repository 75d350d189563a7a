"""The exceptions of SSD's layers, and of the layers that are based on them."""

# The tools for drawing and saving change no answer, and SSD's own cases set them. Resizing concerns only saved files.
DRAWING = {"save_output_param", "visualize", "visualize_threshold", "save_file"}

PLANTED = {
    ("ssd:DetectionOutput", "another_top_k"): 1,
    ("ssd:DetectionOutput", "another_keep_top_k"): 1,
    ("ssd:DetectionOutput", "higher_confidence_threshold"): 0.6,
    ("ssd:DetectionOutput", "lower_confidence_threshold"): 0.0,
}

WITHOUT_CASES = {
    "ssd:DetectionOutput": {"resize_param"},
    "refinedet:DetectionOutput": DRAWING,
    # TextBoxes lacks `eta` and these fields of PriorBox, which its schema only inherits.
    "textboxes:DetectionOutput": DRAWING | {"eta"},
    "textboxes:PriorBox": {"img_size", "img_h", "img_w", "step", "step_h", "step_w", "offset"},
}
