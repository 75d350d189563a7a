cases:
  - name: row-major
    why: The channels vary slowest and the width fastest.
    rules: [flatten.forward, flatten.backward]
    layer: {type: Flatten}
    bottoms: [[[[[1, 2]], [[3, 4]]]]]

  - name: every-rank
    why: The default always gives two axes.
    rules: [flatten.forward, flatten.backward]
    matrix: {shape: [[2, 3], [2, 3, 2], [2, 3, 2, 4], [1, 1, 1, 1], [3, 2, 1, 1], [2, 2, 1, 3, 2]]}
    layer: {type: Flatten}
    bottoms: [{shape: $shape, normal: {}}]

  - name: non-finite
    why: NaN and infinity stay where they are.
    rules: [flatten.forward, flatten.backward]
    layer: {type: Flatten}
    bottoms: [[[[.nan, 1], [.inf, -.inf]]]]
    top_diffs: [[[1, .nan, 2, .inf]]]

  - name: everything
    why: Axis 0 gives one axis, not a batch of one.
    rules: [flatten.axis]
    matrix: {shape: [[3], [2, 2], [2, 3, 1, 2]]}
    layer: {type: Flatten, flatten_param: {axis: 0}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: later-axis
    why: The axes before the named one stay apart.
    rules: [flatten.axis]
    matrix: {axis: [2, 3]}
    layer: {type: Flatten, flatten_param: {axis: $axis}}
    bottoms: [{shape: [2, 3, 2, 2], normal: {}}]

  - name: negative-axis
    why: A negative axis counts from the end.
    rules: [flatten.negative-axis]
    matrix: {axis: [-1, -2, -3, -4]}
    layer: {type: Flatten, flatten_param: {axis: $axis}}
    bottoms: [{shape: [2, 3, 2, 2], normal: {}}]

  - name: end-axis
    why: The end axis is merged too, and later axes are not.
    rules: [flatten.end-axis]
    matrix: {end: [1, 2, 3, -2, -3]}
    layer: {type: Flatten, flatten_param: {end_axis: $end}}
    bottoms: [{shape: [1, 3, 2, 2], normal: {}}]

  - name: both-ends
    why: Any run of axes can be merged.
    rules: [flatten.end-axis, flatten.axis]
    matrix: {axis: [0, 2, -3], end: [2, 3, -2]}
    layer: {type: Flatten, flatten_param: {axis: $axis, end_axis: $end}}
    bottoms: [{shape: [2, 1, 3, 2, 2], normal: {}}]

  - name: empty-range
    why: Merging no axes inserts one of size 1.
    rules: [flatten.empty-range]
    matrix: {param: [{end_axis: 0}, {axis: 2, end_axis: 1}, {axis: -1, end_axis: -2}]}
    layer: {type: Flatten, flatten_param: $param}
    bottoms: [{shape: [2, 3, 2], normal: {}}]

  - name: reversed-range
    why: The two ends are not swapped.
    rules: [flatten.axis-order]
    matrix: {end: [0, -3]}
    layer: {type: Flatten, flatten_param: {axis: 2, end_axis: $end}}
    bottoms: [{shape: [2, 1, 2], normal: {}}]
    expect: rejected

  - name: no-such-axis
    why: Both ends must be axes of the bottom.
    rules: [layer.axis-range]
    matrix: {param: [{axis: 2}, {axis: -3}, {end_axis: 2}, {end_axis: -3}]}
    layer: {type: Flatten, flatten_param: $param}
    bottoms: [[[1, 2]]]
    expect: rejected

  - name: too-few-axes
    why: The default needs an axis 1.
    rules: [layer.axis-range]
    matrix: {shape: [[], [2]]}
    layer: {type: Flatten}
    bottoms: [{shape: $shape, normal: {}}]
    expect: rejected

  - name: two-bottoms
    why: Flatten takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Flatten}
    bottoms: [[[1]], [[2]]]
    expect: rejected
