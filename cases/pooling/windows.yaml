cases:
  - name: one-window
    why: The maximum of a window, which takes the whole diff.
    rules: [pooling.forward, pooling.backward]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    bottoms: [[[[[1, 4], [3, 2]]]]]

  - name: tiled-windows
    why: Each plane is pooled on its own, with either name of Caffe's engine.
    rules: [pooling.forward, pooling.backward]
    matrix: {engine: [null, DEFAULT, CAFFE], kernel: [1, 2, 3]}
    layer: {type: Pooling, pooling_param: {pool: MAX, kernel_size: $kernel, stride: $kernel, engine: $engine}}
    bottoms: [{shape: [2, 2, 6, 6], normal: {std: 2}}]

  - name: average
    why: Each cell counts for a quarter, forward and backward.
    rules: [pooling.average]
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 2, stride: 2}}
    bottoms: [[[[[1, 4], [3, 2]]]]]

  - name: tiled-averages
    why: Where the windows fit exactly, every framework agrees.
    rules: [pooling.average]
    matrix: {kernel: [1, 2, 3]}
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: $kernel, stride: $kernel}}
    bottoms: [{shape: [2, 2, 6, 12], normal: {std: 2}}]

  - name: partial-window-is-kept
    why: Pooling rounds its size up, and keeps a last window that hangs over the edge.
    rules: [pooling.ceil]
    layer: 'type: "Pooling" pooling_param { pool: MAX kernel_size: 2 stride: 2 }'
    bottoms:
      - [[[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]]]
    top_diffs:
      - [[[[0.1, 0.43], [0.21, 0.09]]]]
    expect:
      tops:
        - [[[[5.0, 6.0], [8.0, 9.0]]]]
      bottom_diffs:
        - [[[[0.0, 0.0, 0.0], [0.0, 0.1, 0.43], [0.0, 0.21, 0.09]]]]

  - name: rounds-up
    why: The windows start in the corner whatever hangs over, on one axis or on both.
    rules: [pooling.ceil]
    matrix: {shape: [[1, 2, 6, 7], [1, 2, 7, 6], [2, 1, 5, 8], [1, 1, 4, 11]], kernel: [2, 3, 4]}
    layer: {type: Pooling, pooling_param: {kernel_size: $kernel, stride: 2}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: overhang-is-not-zero
    why: A partial window of negative values has a negative maximum.
    rules: [pooling.ceil]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    bottoms: [[[[[-1, -2, -3], [-4, -5, -6]]]]]

  - name: padded-window-is-dropped
    why: With padding, a last window that would start beyond the input is dropped.
    rules: [pooling.drop-last-window]
    layer: 'type: "Pooling" pooling_param { pool: MAX kernel_size: 2 stride: 2 pad: 1 }'
    bottoms:
      - [[[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]]]
    top_diffs:
      - [[[[0.1, 0.43], [0.21, 0.09]]]]
    expect:
      tops:
        - [[[[1.0, 3.0], [7.0, 9.0]]]]
      bottom_diffs:
        - [[[[0.1, 0.0, 0.43], [0.0, 0.0, 0.0], [0.21, 0.0, 0.09]]]]

  - name: dropped-windows
    why: The window is dropped whether it starts at the edge or beyond it.
    rules: [pooling.drop-last-window]
    matrix: {pool: [MAX, AVE], size: [4, 8], kernel: [2, 3]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: $kernel, stride: 3, pad: 1}}
    bottoms: [{shape: [1, 2, $size, 5], normal: {std: 2}}]

  - name: pad-on-the-other-axis
    why: The rows are padded, so the columns lose their empty window too.
    rules: [pooling.drop-on-both-axes]
    matrix: {pool: [MAX, AVE], width: [3, 6]}
    layer:
      type: Pooling
      pooling_param: {pool: $pool, kernel_h: 2, kernel_w: 2, stride_h: 2, stride_w: 3, pad_h: 1, pad_w: 0}
    bottoms: [{shape: [1, 1, 2, $width], normal: {std: 2}}]

  - name: empty-window-is-kept
    why: Without padding, a last window wholly outside the input stays and holds -FLT_MAX.
    rules: [pooling.empty-window]
    layer: 'type: "Pooling" pooling_param { pool: MAX kernel_size: 1 stride: 3 }'
    bottoms:
      - [[[[4.0, 5.0]]]]
    expect:
      tops:
        - [[[[4.0, -3.4028235e+38]]]]

  - name: empty-windows
    why: A strided 1x1 pooling of an even size ends in an empty window, whose average is 0 over its extent.
    rules: [pooling.empty-window]
    matrix: {pool: [MAX, AVE], stride: [2, 3], shape: [[1, 2, 2, 1], [1, 1, 6, 7], [2, 1, 2, 6], [1, 1, 8, 8]]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: 1, stride: $stride}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: floor
    why: FLOOR drops the partial last window.
    rules: [pooling.round-mode]
    revision: master
    layer: 'type: "Pooling" pooling_param { pool: MAX kernel_size: 2 stride: 2 pad: 0 round_mode: FLOOR }'
    bottoms:
      - [[[[23.0, 9.0, 20.0, 18.0, 3.0], [5.0, 19.0, 0.0, 10.0, 16.0], [17.0, 2.0, 13.0, 8.0, 7.0], [22.0, 11.0, 15.0, 14.0, 12.0], [24.0, 4.0, 6.0, 1.0, 21.0]]]]
    top_diffs:
      - [[[[0.1, 0.43], [0.21, 0.09]]]]
    expect:
      tops:
        - [[[[23.0, 20.0], [22.0, 15.0]]]]
      bottom_diffs:
        - [[[[0.1, 0.0, 0.43, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0], [0.21, 0.0, 0.09, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0]]]]

  - name: floor-average-padded
    why: FLOOR leaves no overhang for the divisor to exclude.
    rules: [pooling.round-mode, pooling.average-padding]
    revision: master
    layer: 'type: "Pooling" pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 round_mode: FLOOR }'
    bottoms:
      - [[[[13.0, 5.0, 10.0, 2.0, 6.0, 8.0], [22.0, 17.0, 16.0, 1.0, 9.0, 7.0], [20.0, 19.0, 4.0, 0.0, 18.0, 3.0], [12.0, 23.0, 14.0, 15.0, 11.0, 21.0]]]]
    top_diffs:
      - [[[[0.1, 0.43, 0.21], [0.09, -0.15, 0.29]]]]
    expect:
      tops:
        - [[[[6.3333335, 5.6666665, 3.6666667], [12.555555, 12.111111, 9.444445]]]]
      bottom_diffs:
        - [[[[0.011111111, 0.05888889, 0.04777778, 0.07111111, 0.023333333, 0.023333333], [0.021111112, 0.052222222, 0.031111112, 0.08666667, 0.055555556, 0.055555556], [0.010000001, -0.006666667, -0.016666668, 0.015555555, 0.032222223, 0.032222223], [0.010000001, -0.006666667, -0.016666668, 0.015555555, 0.032222223, 0.032222223]]]]

  - name: floor-max-padded
    why: FLOOR rounds the padded size.
    rules: [pooling.round-mode, pooling.max-padding]
    revision: master
    layer: 'type: "Pooling" pooling_param { pool: MAX kernel_size: 3 stride: 2 pad: 1 round_mode: FLOOR }'
    bottoms:
      - [[[[19.0, 7.0, 11.0, 12.0], [20.0, 14.0, 5.0, 3.0], [22.0, 2.0, 21.0, 23.0], [10.0, 13.0, 6.0, 4.0], [16.0, 18.0, 1.0, 0.0], [15.0, 8.0, 17.0, 9.0]]]]
    top_diffs:
      - [[[[0.1, 0.43], [0.21, 0.09], [-0.15, 0.29]]]]
    expect:
      tops:
        - [[[[20.0, 14.0], [22.0, 23.0], [18.0, 18.0]]]]
      bottom_diffs:
        - [[[[0.0, 0.0, 0.0, 0.0], [0.1, 0.43, 0.0, 0.0], [0.21, 0.0, 0.0, 0.09], [0.0, 0.0, 0.0, 0.0], [0.0, 0.13999999, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]]]

  - name: floor-with-gaps
    why: FLOOR leaves no empty window.
    rules: [pooling.round-mode]
    revision: master
    layer: 'type: "Pooling" pooling_param { pool: AVE kernel_size: 2 stride: 3 pad: 0 round_mode: FLOOR }'
    bottoms:
      - [[[[4.0, 20.0, 8.0, 17.0], [12.0, 14.0, 6.0, 24.0], [16.0, 25.0, 18.0, 13.0], [9.0, 15.0, 2.0, 26.0], [21.0, 0.0, 23.0, 19.0], [10.0, 5.0, 22.0, 1.0], [11.0, 3.0, 7.0, 27.0]]]]
    top_diffs:
      - [[[[0.1], [0.43]]]]
    expect:
      tops:
        - [[[[12.5], [11.25]]]]
      bottom_diffs:
        - [[[[0.025, 0.025, 0.0, 0.0], [0.025, 0.025, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.1075, 0.1075, 0.0, 0.0], [0.1075, 0.1075, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]]]

  - name: floor-geometries
    why: FLOOR gives the size of a convolution.
    rules: [pooling.round-mode]
    revision: master
    matrix: {pool: [MAX, AVE], kernel: [2, 3], stride: [2, 3], pad: [0, 1]}
    layer:
      type: Pooling
      pooling_param: {pool: $pool, kernel_size: $kernel, stride: $stride, pad: $pad, round_mode: FLOOR}
    bottoms: [{shape: [1, 2, 7, 8], normal: {std: 2}}]

  - name: stated-ceil
    why: CEIL is the default spelled out.
    rules: [pooling.ceil]
    revision: master
    layer: 'type: "Pooling" pooling_param { pool: MAX kernel_size: 2 stride: 2 pad: 0 round_mode: CEIL }'
    bottoms:
      - [[[[10.0, 20.0, 16.0, 1.0, 4.0], [8.0, 21.0, 23.0, 22.0, 0.0], [17.0, 9.0, 7.0, 13.0, 12.0], [24.0, 19.0, 14.0, 11.0, 2.0], [3.0, 15.0, 18.0, 6.0, 5.0]]]]
    top_diffs:
      - [[[[0.1, 0.43, 0.21], [0.09, -0.15, 0.29], [-0.12, 0.78, 0.93]]]]
    expect:
      tops:
        - [[[[21.0, 23.0, 4.0], [24.0, 14.0, 12.0], [15.0, 18.0, 5.0]]]]
      bottom_diffs:
        - [[[[0.0, 0.0, 0.0, 0.0, 0.21], [0.0, 0.1, 0.43, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.29], [0.09, 0.0, -0.15, 0.0, 0.0], [0.0, -0.12, 0.78, 0.0, 0.93]]]]

  - name: stated-ceil-average-padded
    why: Under CEIL the divisor counts padding and no overhang.
    rules: [pooling.average-overhang, pooling.average-padding]
    revision: master
    layer: 'type: "Pooling" pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 round_mode: CEIL }'
    bottoms:
      - [[[[23.0, 4.0, 3.0, 7.0, 8.0, 16.0], [6.0, 2.0, 9.0, 22.0, 14.0, 13.0], [10.0, 0.0, 15.0, 21.0, 17.0, 18.0], [5.0, 20.0, 19.0, 1.0, 12.0, 11.0]]]]
    top_diffs:
      - [[[[0.1, 0.43, 0.21, 0.09], [-0.15, 0.29, -0.12, 0.78], [0.93, -0.23, 0.58, 0.06]]]]
    expect:
      tops:
        - [[[[3.8888888, 5.2222223, 8.888889, 4.8333335], [4.7777777, 12.111111, 14.333333, 7.0], [4.1666665, 6.6666665, 4.0, 2.75]]]]
      bottom_diffs:
        - [[[[0.011111111, 0.05888889, 0.04777778, 0.07111111, 0.023333333, 0.038333334], [-0.005555556, 0.07444444, 0.08, 0.09, 0.010000001, 0.155], [-0.016666668, 0.015555555, 0.032222223, 0.01888889, -0.013333333, 0.11666666], [0.13833334, 0.13222224, -0.0061111115, 0.07722222, 0.08333333, 0.22833332]]]]

  - name: stated-ceil-max-padded
    why: CEIL rounds the padded size.
    rules: [pooling.ceil, pooling.max-padding]
    revision: master
    layer: 'type: "Pooling" pooling_param { pool: MAX kernel_size: 3 stride: 2 pad: 1 round_mode: CEIL }'
    bottoms:
      - [[[[3.0, 19.0, 23.0, 9.0], [16.0, 18.0, 1.0, 4.0], [8.0, 15.0, 22.0, 0.0], [21.0, 12.0, 13.0, 10.0], [5.0, 2.0, 7.0, 6.0], [17.0, 20.0, 14.0, 11.0]]]]
    top_diffs:
      - [[[[0.1, 0.43, 0.21], [0.09, -0.15, 0.29], [-0.12, 0.78, 0.93], [-0.23, 0.58, 0.06]]]]
    expect:
      tops:
        - [[[[19.0, 23.0, 9.0], [21.0, 22.0, 10.0], [21.0, 20.0, 11.0], [20.0, 20.0, 11.0]]]]
      bottom_diffs:
        - [[[[0.0, 0.1, 0.43, 0.21], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, -0.15, 0.0], [-0.029999994, 0.0, 0.0, 0.29], [0.0, 0.0, 0.0, 0.0], [0.0, 1.1299999, 0.0, 0.99]]]]

  - name: no-stride
    why: Without a stride the windows move by one cell.
    rules: [pooling.default-stride]
    layer: {type: Pooling, pooling_param: {kernel_size: 2}}
    bottoms: [[[[[5, 1, 2], [0, 3, 6]]]]]

  - name: no-stride-planes
    why: The stride is 1 for either method and any kernel.
    rules: [pooling.default-stride]
    matrix: {pool: [MAX, AVE], kernel: [2, 3]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: $kernel}}
    bottoms: [{shape: [2, 2, 4, 6], normal: {std: 2}}]

  - name: flat-kernel
    why: kernel_h counts rows and kernel_w columns.
    rules: [pooling.per-axis]
    layer: {type: Pooling, pooling_param: {kernel_h: 1, kernel_w: 2, stride_h: 1, stride_w: 2}}
    bottoms: [[[[[1, 4], [3, 2]]]]]

  - name: one-pair
    why: Any of the three may be a pair while the others are not.
    rules: [pooling.per-axis]
    matrix:
      pool: [MAX, AVE]
      fields:
        - {id: kernel, text: "kernel_h: 3 kernel_w: 1 stride: 1"}
        - {id: stride, text: "kernel_size: 3 stride_h: 1 stride_w: 2"}
        - {id: pad, text: "kernel_size: 3 stride: 1 pad_h: 1 pad_w: 0"}
    layer: 'type: "Pooling" pooling_param { pool: $pool $fields.text }'
    bottoms: [{shape: [1, 2, 5, 7], normal: {std: 2}}]

  - name: all-pairs
    why: Kernel, stride and pad all differ between the axes.
    rules: [pooling.per-axis]
    matrix: {pool: [MAX, AVE], kh: [2, 5], sh: [1, 3], ph: [0, 1], pw: [0, 2]}
    layer:
      type: Pooling
      pooling_param: {pool: $pool, kernel_h: $kh, kernel_w: 4, stride_h: $sh, stride_w: 2, pad_h: $ph, pad_w: $pw}
    bottoms: [{shape: [1, 2, 7, 9], normal: {std: 2}}]

  - name: lone-kernel-side
    why: Half a pair beside kernel_size is ignored.
    rules: [pooling.lone-kernel-side]
    matrix: {lone: [{id: height, h: 1}, {id: width, w: 1}]}
    layer: {type: Pooling, pooling_param: {kernel_size: 2, kernel_h: $lone.h, kernel_w: $lone.w, stride: 2}}
    bottoms: [[[[[1, 4], [3, 2]]]]]

  - name: negative-beside-padding
    why: Padding with zeros would turn every maximum into 0.
    rules: [pooling.max-padding]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2, pad: 1}}
    bottoms: [[[[[-1, -4], [-3, -2]]]]]

  - name: negative-planes
    why: Padding loses against values of any size.
    rules: [pooling.max-padding]
    matrix: {low: [-2, -1.0e+6, -1.0e+35], stride: [1, 2]}
    layer: {type: Pooling, pooling_param: {kernel_size: 3, stride: $stride, pad: 1}}
    bottoms: [{shape: [1, 2, 5, 5], uniform: {min: $low, max: -1}}]

  - name: padding-is-counted
    why: Each window holds one cell and three of padding.
    rules: [pooling.average-padding]
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 2, stride: 2, pad: 1}}
    bottoms: [[[[[4, 8], [12, 16]]]]]

  - name: same-size-average
    why: The corners of an Inception pooling are divided by the whole kernel.
    rules: [pooling.average-padding]
    matrix: {shape: [[1, 1, 1, 1], [2, 2, 4, 5]], window: [{id: 3, pad: 1}, {id: 5, pad: 2}]}
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: $window.id, stride: 1, pad: $window.pad}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: overhang-is-not-counted
    why: The last window is divided by its two cells.
    rules: [pooling.average-overhang]
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 2, stride: 2}}
    bottoms: [[[[[1, 2, 3], [4, 5, 6]]]]]

  - name: overhanging-averages
    why: Only the last row and column have smaller divisors.
    rules: [pooling.average-overhang]
    matrix: {shape: [[1, 2, 4, 4], [2, 1, 5, 8], [1, 1, 8, 7]], stride: [2, 3]}
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 3, stride: $stride}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: padding-and-overhang
    why: The last divisor counts the padding and not the overhang, so no plain setting of count_include_pad gives it.
    rules: [pooling.average-overhang, pooling.average-padding]
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 3, stride: 2, pad: 1}}
    bottoms: [{shape: [1, 1, 4, 4], fill: 1}]

  - name: pad-above-half-the-kernel
    why: Any pad below the kernel is allowed.
    rules: [pooling.wide-pad]
    matrix: {pool: [MAX, AVE], stride: [1, 2, 3], size: [2, 3]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: 3, stride: $stride, pad: 2}}
    bottoms: [{shape: [1, 2, $size, 4], uniform: {min: 1, max: 2}}]

  - name: kernel-beyond-the-input
    why: One window remains, clipped to the input.
    rules: [pooling.large-kernel]
    matrix: {pool: [MAX, AVE], window: [{id: 3, stride: 2}, {id: 7, stride: 7}, {id: 5, stride: 2, pad: 1}]}
    layer:
      type: Pooling
      pooling_param: {pool: $pool, kernel_size: $window.id, stride: $window.stride, pad: $window.pad}
    bottoms: [{shape: [1, 2, 2, 2], normal: {std: 2}}]

  - name: global
    why: The window is the whole plane, square or not.
    rules: [pooling.global]
    matrix: {pool: [MAX, AVE], shape: [[1, 1, 1, 2], [2, 3, 1, 1], [2, 2, 3, 5], [1, 3, 7, 7], [1, 2, 40, 33]]}
    layer: {type: Pooling, pooling_param: {pool: $pool, global_pooling: true}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: global-with-stated-defaults
    why: A stride of 1 and a pad of 0 are allowed.
    rules: [pooling.global]
    layer: {type: Pooling, pooling_param: {pool: AVE, global_pooling: true, stride: 1, pad: 0}}
    bottoms: [{shape: [1, 2, 2, 3], normal: {std: 2}}]

  - name: global-set-to-false
    why: The field's value counts, not its presence.
    rules: [pooling.forward]
    layer: {type: Pooling, pooling_param: {global_pooling: false, kernel_size: 2, stride: 2}}
    bottoms: [{shape: [1, 1, 4, 2], normal: {std: 2}}]

  - name: shared-maximum
    why: The middle cell wins both windows and gets both diffs.
    rules: [pooling.overlap]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 1}}
    bottoms: [[[[[1, 9, 2], [3, 4, 5]]]]]

  - name: overlapping-windows
    why: The windows of AlexNet share their borders.
    rules: [pooling.overlap]
    matrix: {pool: [MAX, AVE], stride: [1, 2]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: 3, stride: $stride}}
    bottoms: [{shape: [2, 2, 5, 7], normal: {std: 2}}]

  - name: maxima-of-every-geometry
    why: Kernels, strides and pads against an even and an odd side.
    rules: [pooling.forward]
    matrix: {kernel: [2, 3, 4, 5], stride: [1, 2, 3, 4], pad: [0, 1]}
    layer: {type: Pooling, pooling_param: {kernel_size: $kernel, stride: $stride, pad: $pad}}
    bottoms: [{shape: [1, 2, 7, 10], normal: {std: 2}}]

  - name: averages-of-every-geometry
    why: Kernels, strides and pads against an even and an odd side.
    rules: [pooling.average]
    matrix: {kernel: [2, 3, 4, 5], stride: [1, 2, 3, 4], pad: [0, 1]}
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: $kernel, stride: $stride, pad: $pad}}
    bottoms: [{shape: [1, 2, 7, 10], normal: {std: 2}}]

  - name: network-sizes
    why: The first poolings of ResNet and GoogLeNet halve 112 to 56, and SSD's takes 75 to 38.
    rules: [pooling.ceil]
    matrix: {pool: [MAX, AVE], plane: [{id: 112, kernel: 3}, {id: 75, kernel: 2}]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: $plane.kernel, stride: 2}}
    bottoms: [{shape: [1, 1, $plane.id, 9], normal: {std: 2}}]
