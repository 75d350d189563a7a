rules:
  - id: proposal.forward
    level: core
    says: >-
      Each anchor is moved by its deltas and clipped to the image. Boxes with a side below 16 are dropped, and the rest
      are suppressed at an overlap of 0.7, by falling score. Those two steps take xmax - xmin + 1 for a side.
    fix: >-
      Centre anchors of 23x12, 16x16 and 11x22 times each scale on pixel 8 of their cell. Take the centre plus and minus
      half the side, clip to the image's side less 1, and rank by the second half of the scores.
    source: lib/rpn/proposal_layer.py
  - id: proposal.scales
    level: core
    says: The key scales of param_str replaces 8, 16 and 32. A cell's anchors go ratio by ratio, and within that by scale.
    fix: Multiply each of the three rounded anchors by every scale in turn.
    source: lib/rpn/generate_anchors.py
  - id: proposal.grid
    level: core
    says: The cells are feat_stride pixels apart. The anchors keep their sizes and their offset of 8 at every stride.
    fix: Shift the same anchors by feat_stride; do not take it for their base size.
    source: lib/rpn/proposal_layer.py
  - id: proposal.image-scale
    level: core
    says: The least side of 16 is multiplied by the third value of im_info.
    fix: Compare both sides with 16 * im_info[0, 2].
    source: lib/rpn/proposal_layer.py
  - id: proposal.scores-top
    level: core
    says: A second top holds the scores of the regions, as a column.
    fix: Return the scores in the shape (regions, 1).
    source: lib/rpn/proposal_layer.py
  - id: proposal.many-boxes
    level: core
    says: At most 300 regions are kept in TEST, and 2000 in TRAIN. Fewer are not padded.
    fix: Cut the list after the suppression, by the phase's limit.
    source: lib/fast_rcnn/config.py
  - id: proposal.many-candidates
    level: core
    says: Only the best 6000 boxes that are large enough reach the suppression in TEST, and 12000 in TRAIN.
    fix: Drop the small boxes, then take the best, and then suppress.
    source: lib/fast_rcnn/config.py
  - id: proposal.ignored-keys
    level: edge
    says: Of param_str only feat_stride and scales are read. Changed copies of the layer also read ratios.
    fix: Keep the ratios 0.5, 1 and 2.
    source: lib/rpn/proposal_layer.py
  - id: proposal.non-finite
    level: edge
    says: A side that overflows is clipped to the image, and a box with NaN is dropped.
    fix: Do not bound the deltas, and keep NaN until the sides are compared with the least one.
    source: lib/fast_rcnn/bbox_transform.py
  - id: proposal.param-str
    level: edge
    says: A param_str without a number for feat_stride, or whose scales are no list of numbers, is rejected.
    fix: Raise instead of taking a stride of 16.
    source: lib/rpn/proposal_layer.py
  - id: proposal.one-image
    level: edge
    says: A batch of more than one image is rejected.
    fix: Raise unless the scores hold one image.
    source: lib/rpn/proposal_layer.py
  - id: proposal.shapes
    level: edge
    says: It is rejected unless there are four deltas for each anchor, and im_info has a row of three values.
    fix: Raise instead of working the anchors out from the channels.
    source: lib/rpn/proposal_layer.py
