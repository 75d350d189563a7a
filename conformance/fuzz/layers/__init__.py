"""One file per layer, each with `draw_case(draw)`.

It returns a mapping with a case file's keys `layer` and `bottoms`, and any of `blobs`, `tops`, `top_diffs`
and `phase`. Tensors are arrays. A drawn case without a defined answer is dropped.
"""
