rules:
  - id: interp.forward
    level: core
    says: Cell i of the top is interpolated bilinearly at i * (old - 1) / (new - 1), so the corner cells coincide.
    fix: Resize with align_corners and without antialiasing; most frameworks align the cells' edges by default.
    source: src/caffe/util/interp.cpp
  - id: interp.backward
    level: core
    check: backward
    says: Each diff goes back to its four cells by the weights of the forward pass, and a cropped cell gets 0.
    fix: Add up the weighted diffs; resizing the diff to the bottom's size is something else.
    source: src/caffe/util/interp.cpp
  - id: interp.zoom
    level: core
    says: zoom_factor gives (size - 1) * zoom_factor + 1 cells.
    fix: Compute that size and pass it on; a scale factor would give size * zoom_factor.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.shrink
    level: core
    says: shrink_factor gives (size - 1) // shrink_factor + 1 cells, which still reach from corner to corner.
    fix: Compute that size and interpolate; neither take every n-th cell nor average.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.shrink-then-zoom
    level: core
    says: With both factors the size is shrunk and then zoomed, and the bottom is interpolated once.
    fix: Resize straight to (size - 1) // shrink_factor * zoom_factor + 1.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.precedence
    level: edge
    says: A single factor overrides height and width, and those two together override a pair of factors.
    fix: Choose by which fields are present, and not by their values.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.crop
    level: core
    says: A negative pad_beg or pad_end crops the start or the end of both axes, before the factors apply.
    fix: Slice the bottom first, and compute the top's size from what is left.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.one-cell
    level: core
    says: A side of the top with one cell reads the bottom's first cell.
    fix: Use the position 0; do not divide by new - 1, and do not take the middle.
    source: src/caffe/util/interp.cpp
  - id: interp.same-size
    level: core
    says: If neither size changes, the values are copied.
    fix: Return the cropped bottom as it is.
    source: src/caffe/util/interp.cpp
  - id: interp.non-finite
    level: edge
    says: If neither size changes, NaN and infinities stay in their cells.
    fix: Skip the interpolation then, since a weight of 0 would spread them.
    source: src/caffe/util/interp.cpp
  - id: interp.fewer-axes
    level: edge
    says: A bottom with fewer than four axes gets trailing axes of size 1, and the top has four.
    fix: Append the missing axes before resizing.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.no-size
    level: edge
    says: A layer with neither a factor nor both height and width is rejected.
    fix: Raise instead of using the factors' default of 1.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.positive-pad
    level: edge
    says: A positive pad_beg or pad_end is rejected.
    fix: Raise; the layer can only crop.
    source: src/caffe/layers/interp_layer.cpp
  - id: interp.invalid-sizes
    level: edge
    says: A factor, a height or a width below 1 is rejected where it is used, and so is a crop that leaves nothing.
    fix: Raise for these.
    source: src/caffe/layers/interp_layer.cpp
