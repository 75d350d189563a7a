cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [clip.forward, clip.backward]
    revision: master
    layer: {type: Clip, clip_param: {min: -1, max: 1.5}}
    bottoms: [[-3, 0.5, 2]]

  - name: at-the-bounds
    why: The gradient passes at both bounds.
    rules: [clip.gradient-at-bounds]
    revision: master
    layer: {type: Clip, clip_param: {min: -1, max: 2}}
    bottoms: [[-3.0, -1.0, 0.0, 2.0, 2.5]]
    top_diffs: [[0.1, 0.43, 0.21, 0.09, -0.15]]
    expect:
      tops: [[-1.0, -1.0, 0.0, 2.0, 2.0]]
      bottom_diffs: [[0.0, 0.43, 0.21, 0.09, -0.0]]

  - name: four-axes
    why: Values outside the range are cut and get no gradient.
    rules: [clip.forward, clip.backward]
    revision: master
    layer: {type: Clip, clip_param: {min: 0, max: 1.5}}
    bottoms:
      - - [[[-1.4, -0.0], [-1.2, 1.3]], [[0.7, -2.6], [-2.1, 2.8]]]
        - [[[-0.2, 1.4], [-1.7, 0.9]], [[2.5, -2.8], [-1.9, -1.2]]]
    top_diffs:
      - - [[[0.1, 0.43], [0.21, 0.09]], [[-0.15, 0.29], [-0.12, 0.78]]]
        - [[[0.93, -0.23], [0.58, 0.06]], [[0.14, 0.85], [-0.86, -0.83]]]
    expect:
      tops:
        - - [[[0.0, 0.0], [0.0, 1.3]], [[0.7, 0.0], [0.0, 1.5]]]
          - [[[0.0, 1.4], [0.0, 0.9]], [[1.5, 0.0], [0.0, 0.0]]]
      bottom_diffs:
        - - [[[0.0, 0.43], [0.0, 0.09]], [[-0.15, 0.0], [-0.0, 0.0]]]
          - [[[0.0, -0.23], [0.0, 0.06]], [[0.0, 0.0], [-0.0, -0.0]]]

  - name: crossed
    why: With min above max everything becomes min.
    rules: [clip.crossed-bounds]
    revision: master
    layer: {type: Clip, clip_param: {min: 2, max: 1}}
    bottoms: [[0.0, 1.5, 3.0]]
    top_diffs: [[0.1, 0.43, 0.21]]
    expect:
      tops: [[2.0, 2.0, 2.0]]
      bottom_diffs: [[0.0, 0.0, 0.0]]

  - name: non-finite
    why: NaN becomes min.
    rules: [clip.non-finite]
    revision: master
    layer: {type: Clip, clip_param: {min: -1, max: 1}}
    bottoms: [[.nan, .inf, -.inf]]
    top_diffs: [[0.1, 0.43, 0.21]]
    expect:
      tops: [[-1.0, 1.0, -1.0]]
      bottom_diffs: [[0.0, 0.0, 0.0]]

  - name: no-param
    why: Without clip_param both bounds are 0.
    rules: [clip.default-bounds]
    revision: master
    layer: {type: Clip}
    bottoms: [[-1.0, 0.0, 1.0]]
    top_diffs: [[0.1, 0.43, 0.21]]
    expect:
      tops: [[0.0, 0.0, 0.0]]
      bottom_diffs: [[0.0, 0.43, 0.0]]

  - name: ranges
    why: The range may lie on either side of 0, or be open at one end.
    rules: [clip.forward, clip.backward]
    revision: master
    matrix: {min: [-.inf, -3, -0.1], max: [-0.05, 0.7, 6, .inf]}
    layer: {type: Clip, clip_param: {min: $min, max: $max}}
    bottoms: [{shape: [2, 3, 5], normal: {std: 4}}]

  - name: relu6
    why: The usual stand-in for ReLU6, with values on both bounds.
    rules: [clip.gradient-at-bounds]
    revision: master
    layer: {type: Clip, clip_param: {min: 0, max: 6}}
    bottoms: [{shape: [2, 3, 4], choice: [-1, 0, 3, 6, 7]}]

  - name: decimal-bounds
    why: The bounds round to float32 as the bottom does.
    rules: [clip.gradient-at-bounds]
    revision: master
    layer: {type: Clip, clip_param: {min: 0.1, max: 0.7}}
    bottoms: [[0.1, 0.4, 0.7]]

  - name: equal-bounds
    why: The top is constant, yet the diff passes at that value.
    rules: [clip.gradient-at-bounds]
    revision: master
    layer: {type: Clip, clip_param: {min: 2, max: 2}}
    bottoms: [[1, 2, 3]]

  - name: crossed-at-the-bounds
    why: No value is inside an empty range.
    rules: [clip.crossed-bounds]
    revision: master
    layer: {type: Clip, clip_param: {min: 1, max: -1}}
    bottoms: [[-2, -1, 0, 1, 2]]

  - name: nan-in-a-long-row
    why: Vector code and the loop that finishes the row must agree on NaN.
    rules: [clip.non-finite]
    revision: master
    layer: {type: Clip, clip_param: {min: -1, max: 1.5}}
    bottoms: [{shape: [71], choice: [.nan, 1, -3]}]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [clip.forward, clip.backward]
    revision: master
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Clip, clip_param: {min: -1, max: 1.5}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    revision: master
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Clip, clip_param: {min: -1, max: 1.5}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    revision: master
    layer: {type: Clip, clip_param: {min: -1, max: 1.5}}
    bottoms: [[1, -3, 0.5, 2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    revision: master
    layer: {type: Clip, clip_param: {min: -1, max: 1.5}}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    revision: master
    layer: {type: Clip, clip_param: {min: -1, max: 1.5}}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected

  - name: not-in-1.0
    why: Caffe 1.0 has no Clip. A port may refuse it, or answer as master does.
    rules: [clip.forward]
    revision: "1.0"
    layer: {type: Clip}
    bottoms: [[1, 2]]
    expect: rejected
