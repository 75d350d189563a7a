cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [swish.forward, swish.backward]
    revision: master
    layer: {type: Swish}
    bottoms: [[-1.5, 0, 2]]

  - name: beta
    why: Only the gate is sharpened.
    rules: [swish.beta]
    revision: master
    layer: {type: Swish, swish_param: {beta: 2}}
    bottoms: [[-1, 2]]

  - name: default-beta
    why: beta defaults to 1.
    rules: [swish.forward, swish.backward]
    revision: master
    layer: {type: Swish}
    bottoms: [[[-1.1, -1.1, 0.5, 3.0, -0.9], [-2.9, -2.4, -0.7, 0.6, 2.3]]]
    top_diffs: [[[0.1, 0.43, 0.21, 0.09, -0.15], [0.29, -0.12, 0.78, 0.93, -0.23]]]
    expect:
      tops:
        - - [-0.27471387, -0.27471387, 0.31122968, 2.8577223, -0.26014543]
          - [-0.15124533, -0.19961445, -0.23226856, 0.3873938, 2.0904171]
      bottom_diffs:
        - - [0.004363302, 0.0187622, 0.15539184, 0.09792937, -0.015615035]
          - [-0.026449097, 0.011980715, 0.13775831, 0.728122, -0.25285327]

  - name: beta-zero
    why: The gate is one half everywhere.
    rules: [swish.beta]
    revision: master
    layer: {type: Swish, swish_param: {beta: 0}}
    bottoms: [[[-2.1, -0.9, 0.3], [2.0, 0.5, 3.0]]]
    top_diffs: [[[0.1, 0.43, 0.21], [0.09, -0.15, 0.29]]]
    expect:
      tops: [[[-1.05, -0.45, 0.15], [1.0, 0.25, 1.5]]]
      bottom_diffs: [[[0.05, 0.215, 0.105], [0.045, -0.075, 0.145]]]

  - name: steep-beta
    why: beta scales the sigmoid's input only.
    rules: [swish.beta]
    revision: master
    layer: {type: Swish, swish_param: {beta: 2.5}}
    bottoms: [[[1.5, -2.8, 2.5], [2.9, -1.0, 0.9]]]
    top_diffs: [[[0.1, 0.43, 0.21], [0.09, -0.15, 0.29]]]
    expect:
      tops: [[[1.465534, -0.0025509433, 2.4951832], [2.897942, -0.07585818, 0.81418544]]]
      bottom_diffs: [[[0.10612079, -0.0023480137, 0.21211933], [0.090398856, 0.014910167, 0.31863195]]]

  - name: negative-beta
    why: A negative beta lets the negative side through.
    rules: [swish.beta]
    revision: master
    layer: {type: Swish, swish_param: {beta: -0.5}}
    bottoms: [[[0.5, 2.5, 2.0], [2.3, 2.2, -0.2]]]
    top_diffs: [[[0.1, 0.43, 0.21], [0.09, -0.15, 0.29]]]
    expect:
      tops: [[[0.21891175, 0.55675036, 0.53788286], [0.55312485, 0.54942775, -0.10499584]]]
      bottom_diffs: [[[0.037628997, 0.0027172323, 0.015189193], [0.0027393212, -0.0065449537, 0.15947586]]]

  - name: betas
    why: 1.702 is the usual stand-in for GELU.
    rules: [swish.beta]
    revision: master
    matrix: {beta: [0.1, 1.702, 10, -1], shape: [[2, 7], [2, 3, 2, 3]]}
    layer: {type: Swish, swish_param: {beta: $beta}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: saturated
    why: An exponential of the bottom may overflow, and the top must not.
    rules: [swish.saturation]
    revision: master
    matrix: {x: [10, -10, 20, -40, 100, -100]}
    layer: {type: Swish}
    bottoms: [[$x, 1]]

  - name: non-finite
    why: Infinity meets a gate of 0.
    rules: [swish.non-finite]
    revision: master
    matrix: {beta: [null, 2, -1]}
    layer: {type: Swish, swish_param: {beta: $beta}}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [swish.forward, swish.backward]
    revision: master
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Swish}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    revision: master
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Swish}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    revision: master
    layer: {type: Swish}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    revision: master
    layer: {type: Swish}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    revision: master
    layer: {type: Swish}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected

  - name: not-in-1.0
    why: Caffe 1.0 has no Swish. A port may refuse it, or answer as master does.
    rules: [swish.forward]
    revision: "1.0"
    layer: {type: Swish}
    bottoms: [[1, 2]]
    expect: rejected
