cases:
  - name: packed-channels
    why: Engines pack inputs and outputs by 1, 4, 8 or 16 channels, and have a kernel for each pair.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1}, {size: 3, pad: 1}, {size: 3, stride: 2, pad: 1}]
      s: [{shape: [2, 13, 7, 9], out: 19}, {shape: [2, 3, 10, 13], out: 12, bias: false},
        {shape: [2, 7, 9, 14], out: 24}, {shape: [2, 5, 11, 8], out: 16}, {shape: [2, 12, 8, 11], out: 7, bias: false},
        {shape: [2, 4, 13, 15], out: 20}, {shape: [3, 20, 6, 7], out: 8}, {shape: [2, 12, 9, 10], out: 32},
        {shape: [2, 8, 14, 9], out: 13}, {shape: [2, 24, 7, 7], out: 4}, {shape: [2, 8, 11, 19], out: 24},
        {shape: [1, 24, 8, 12], out: 16, bias: false}, {shape: [2, 16, 9, 6], out: 3}, {shape: [2, 32, 5, 11], out: 12},
        {shape: [2, 16, 10, 7], out: 8, bias: false}, {shape: [2, 16, 13, 14], out: 32}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, num_output: $s.out, bias_term: $s.bias}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: usual-kernels
    why: Each of these kernels has a path of its own, for packed and for unpacked channels.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1, stride: 2}, {size: 1, pad: 1}, {size: 2}, {size: 2, stride: 2}, {size: 3}, {size: 3, stride: 2},
        {size: 3, pad: 2}, {size: 4, stride: 2, pad: 1}, {size: 5}, {size: 5, pad: 2}, {size: 5, stride: 2, pad: 2},
        {size: 7, pad: 3}, {size: 7, stride: 2, pad: 3}, {size: 3, pad: 2, dilation: 2},
        {size: 3, stride: 2, pad: 2, dilation: 2}]
      s: [{shape: [2, 3, 15, 22], out: 16}, {shape: [2, 4, 10, 9], out: 8, bias: false},
        {shape: [2, 16, 8, 19], out: 16}, {shape: [2, 19, 8, 11], out: 21}, {shape: [1, 8, 12, 12], out: 5},
        {shape: [1, 1, 13, 19], out: 12}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, dilation: $k.dilation,
        num_output: $s.out, bias_term: $s.bias}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: uneven-kernels
    why: Height and width differ in kernel, stride, pad or dilation, which a path for square kernels must notice.
    rules: [convolution.forward]
    matrix:
      k: [{size: [1, 7], pad: [0, 3]}, {size: [7, 1], pad: [3, 0]}, {size: [1, 3], pad: [0, 1]},
        {size: [3, 1], pad: [1, 0]}, {size: [1, 5]}, {size: [3, 5], pad: [1, 2]}, {size: 3, stride: [1, 2], pad: 1},
        {size: 3, stride: [2, 1], pad: 1}, {size: 3, pad: [0, 1]}, {size: 3, pad: [1, 2], dilation: [1, 2]},
        {size: 1, stride: [2, 1]}]
      s: [{shape: [2, 16, 9, 13], out: 16}, {shape: [2, 11, 10, 9], out: 18}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, dilation: $k.dilation,
        num_output: $s.out}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: rare-kernels
    why: Large kernels, strides and dilations go to the general path, with packed channels too.
    rules: [convolution.forward]
    matrix:
      k: [{size: 3, stride: 3}, {size: 1, stride: 3}, {size: 4}, {size: 5, stride: 3, pad: 1}, {size: 9, pad: 4},
        {size: 3, pad: 4, dilation: 4}, {size: 3, dilation: 3}, {size: 5, pad: 4, dilation: 2}]
      s: [{shape: [1, 8, 13, 18], out: 16}, {shape: [2, 5, 14, 11], out: 9}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, dilation: $k.dilation,
        num_output: $s.out}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: depthwise
    why: Depthwise kernels run across vectors of channels or along rows, in passes of 9 or 25 taps.
    rules: [convolution.forward]
    matrix:
      k: [{size: 3, pad: 1}, {size: 3, stride: 2, pad: 1}, {size: 3, bias: false}, {size: 3, stride: 2},
        {size: 5, pad: 2}, {size: 5, stride: 2, pad: 2, bias: false}, {size: 7, pad: 3}, {size: 3, pad: 2, dilation: 2}]
      s: [{n: 2, c: 4, h: 9, w: 18}, {n: 2, c: 8, h: 10, w: 7}, {n: 2, c: 19, h: 8, w: 11}, {n: 2, c: 32, h: 7, w: 13},
        {n: 1, c: 3, h: 14, w: 37}, {n: 1, c: 16, h: 18, w: 18}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, bias_term: $k.bias,
        dilation: $k.dilation, group: $s.c, num_output: $s.c}
    bottoms: [{shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -1, max: 1}}]

  - name: rare-depthwise
    why: Other depthwise kernels leave taps of a pass unused, or need several passes.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1}, {size: 2, stride: 2}, {size: 4, stride: 2, pad: 1}, {size: 5}, {size: 7, stride: 2, pad: 3},
        {size: 9, pad: 4}, {size: [1, 3], pad: [0, 1]}, {size: 3, stride: [2, 1], pad: 1},
        {size: 3, stride: 2, pad: 2, dilation: 2}]
      s: [{n: 2, c: 16, h: 9, w: 10}, {n: 2, c: 13, h: 10, w: 13}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, dilation: $k.dilation, group: $s.c,
        num_output: $s.c}
    bottoms: [{shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -1, max: 1}}]

  - name: wide-depthwise
    why: Depthwise layers of mobile nets have hundreds of channels, or long rows.
    rules: [convolution.forward]
    matrix:
      k: [{id: default}, {stride: 2}]
      s: [{n: 2, c: 70, h: 5, w: 6}, {n: 1, c: 144, h: 7, w: 7}, {n: 1, c: 523, h: 3, w: 4}, {n: 1, c: 8, h: 35, w: 70}]
    layer:
      type: Convolution
      convolution_param: {stride: $k.stride, group: $s.c, num_output: $s.c, kernel_size: 3, pad: 1}
    bottoms: [{shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -1, max: 1}}]

  - name: packed-groups
    why: The channels of a group may be packed although the whole is not, and the other way round.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1}, {size: 3, pad: 1}, {size: 3, stride: 2, pad: 1}]
      s:
        - {shape: [2, 16, 7, 9], out: 32, group: 2}
        - {shape: [2, 12, 8, 7], out: 20, group: 2}
        - {shape: [2, 15, 6, 9], out: 21, group: 3, bias: false}
        - {shape: [2, 16, 5, 8], out: 24, group: 4}
        - {shape: [1, 128, 5, 6], out: 128, group: 32}
        - {shape: [2, 64, 5, 5], out: 32, group: 2}
        - {shape: [2, 8, 7, 10], out: 16, group: 8}
        - {shape: [2, 19, 6, 7], out: 57, group: 19}
        - {shape: [2, 32, 5, 7], out: 16, group: 16}
        - {shape: [1, 74, 5, 6], out: 38, group: 2}
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, num_output: $s.out, group: $s.group,
        bias_term: $s.bias}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [convolution.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
      k: [{size: 1}, {size: 3, pad: 1}, {size: 3, stride: 2, pad: 1}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, num_output: 16}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: groups-called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [convolution.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6]]
      k: [{group: 2}, {group: 8}]
    layer: {type: Convolution, convolution_param: {group: $k.group, num_output: 8, kernel_size: 3, pad: 1}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: wide-called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [convolution.forward]
    matrix:
      earlier: [[1, 32, 8, 9], [1, 32, 9, 8]]
    layer: {type: Convolution, convolution_param: {num_output: 32, kernel_size: 3, pad: 1}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [1, 32, 8, 9], uniform: {min: -1, max: 1}}]

  - name: odd-batches
    why: Kernels take images in pairs or fours, above all for the weights' gradient, and must not lose the last ones.
    rules: [convolution.forward]
    matrix:
      k: [{size: 3, pad: 1, group: 16}, {size: 3, stride: 2, pad: 1, group: 16}, {size: 5, pad: 2, group: 16},
        {size: 3, pad: 1, group: 2}, {size: 3, pad: 1}, {size: 1}]
      n: [3, 7]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, group: $k.group, num_output: 16}
    bottoms: [{shape: [$n, 16, 6, 9], uniform: {min: -1, max: 1}}]

  - name: batch-shared-among-threads
    why: Larger planes are dealt out to threads by image, and the batch leaves a remainder for 2, 4 and 8 of them.
    rules: [convolution.forward]
    matrix: {size: [1, 3], n: [5, 11]}
    layer: {type: Convolution, convolution_param: {kernel_size: $size, num_output: 8}}
    bottoms: [{shape: [$n, 4, 19, 21], uniform: {min: -1, max: 1}}]

  - name: deep-volumes
    why: The depth of a volume runs past the blocks of a 3-D kernel, as its height and width do.
    rules: [convolution.forward]
    matrix:
      k: [{size: 3, pad: 1}, {size: 3}, {size: 3, stride: 2, pad: 1}, {size: 1}]
    layer: {type: Convolution, convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, num_output: 8}}
    bottoms: [{shape: [1, 4, 19, 5, 9], uniform: {min: -1, max: 1}}]
