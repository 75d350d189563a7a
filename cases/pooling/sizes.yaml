cases:
  - name: usual-windows
    why: The common windows have kernels of their own, for packed and for unpacked channels and for long rows.
    rules: [pooling.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
      k: [{size: 2, stride: 2}, {size: 3, stride: 2}, {size: 3, stride: 2, pad: 1}, {size: 3, stride: 1, pad: 1}]
      shape: [[2, 4, 9, 14], [2, 8, 10, 7], [2, 16, 8, 12], [2, 19, 7, 11], [1, 35, 6, 9], [1, 8, 13, 37],
        [1, 2, 18, 70], [1, 64, 7, 7]]
    layer: {type: Pooling, pooling_param: {pool: $m.pool, kernel_size: $k.size, stride: $k.stride, pad: $k.pad}}
    bottoms: [{shape: $shape, uniform: {min: -3, max: 1}}]

  - name: other-windows
    why: Windows of more than 9 cells take several passes, and others have unusual borders.
    rules: [pooling.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
      k: [{size: 2, stride: 1}, {size: 2, stride: 1, pad: 1}, {size: 2, stride: 2, pad: 1}, {size: 3, stride: 1},
        {size: 3, stride: 3}, {size: 4, stride: 2, pad: 1}, {size: 5, stride: 3}, {size: 5, stride: 1, pad: 2},
        {size: 7, stride: 1}, {size: 1, stride: 2}]
      shape: [[2, 16, 9, 11], [2, 11, 13, 19]]
    layer: {type: Pooling, pooling_param: {pool: $m.pool, kernel_size: $k.size, stride: $k.stride, pad: $k.pad}}
    bottoms: [{shape: $shape, uniform: {min: -3, max: 1}}]

  - name: uneven-windows
    why: Height and width differ, which a path for square windows must notice.
    rules: [pooling.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
      k:
        - {id: kh2-kw2-sh2-sw1-ph0-pw0, kernel_h: 2, kernel_w: 2, stride_h: 2, stride_w: 1, pad_h: 0, pad_w: 0}
        - {id: kh3-kw3-sh2-sw2-ph0-pw1, kernel_h: 3, kernel_w: 3, stride_h: 2, stride_w: 2, pad_h: 0, pad_w: 1}
        - {id: kh1-kw3-sh1-sw2-ph0-pw1, kernel_h: 1, kernel_w: 3, stride_h: 1, stride_w: 2, pad_h: 0, pad_w: 1}
        - {id: kh3-kw2-sh2-sw2-ph1-pw0, kernel_h: 3, kernel_w: 2, stride_h: 2, stride_w: 2, pad_h: 1, pad_w: 0}
      shape: [[2, 8, 9, 20]]
    layer:
      type: Pooling
      pooling_param: {pool: $m.pool, kernel_h: $k.kernel_h, kernel_w: $k.kernel_w, stride_h: $k.stride_h,
        stride_w: $k.stride_w, pad_h: $k.pad_h, pad_w: $k.pad_w}
    bottoms: [{shape: $shape, uniform: {min: -3, max: 1}}]

  - name: global-planes
    why: A whole plane is reduced in vectors and in passes of a few rows, which leave a remainder.
    rules: [pooling.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
      shape: [[2, 4, 3, 5], [2, 16, 7, 7], [3, 19, 4, 4], [2, 8, 13, 13], [2, 70, 2, 3], [1, 1031, 3, 3], [37, 3, 5, 6],
        [2, 5, 17, 31], [1, 3, 67, 70], [1, 2, 257, 259]]
    layer: {type: Pooling, pooling_param: {pool: $m.pool, global_pooling: true}}
    bottoms: [{shape: $shape, uniform: {min: -3, max: 1}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [pooling.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
      k: [{size: 2, stride: 2}, {size: 3, stride: 2, pad: 1}]
      shape: [[1, 263, 4, 5], [37, 2, 5, 6], [263, 1, 3, 4], [1, 2, 263, 5], [1, 1, 4, 1100]]
    layer: {type: Pooling, pooling_param: {pool: $m.pool, kernel_size: $k.size, stride: $k.stride, pad: $k.pad}}
    bottoms: [{shape: $shape, uniform: {min: -3, max: 1}}]

  - name: large-windows
    why: A window has more than 256 cells, as in the pyramid of PSPNet.
    rules: [pooling.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
      s: [{shape: [1, 4, 40, 43], size: 20, stride: 20}, {shape: [1, 2, 60, 60], size: 30, stride: 30},
        {shape: [2, 3, 23, 27], size: 17, stride: 3}, {shape: [2, 16, 7, 7], size: 7, stride: 1}]
    layer: {type: Pooling, pooling_param: {pool: $m.pool, kernel_size: $s.size, stride: $s.stride}}
    bottoms: [{shape: $s.shape, uniform: {min: -3, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [pooling.forward]
    matrix:
      s:
        - {shape: [1, 1, 259, 263], pool: MAX, size: 2, stride: 2}
        - {shape: [1, 1, 259, 263], pool: AVE, size: 3, stride: 2}
        - {shape: [2, 67, 23, 23], pool: MAX, size: 3, stride: 2}
        - {shape: [2, 67, 23, 23], pool: AVE, size: 2, stride: 2}
    layer: {type: Pooling, pooling_param: {pool: $s.pool, kernel_size: $s.size, stride: $s.stride}}
    bottoms: [{shape: $s.shape, uniform: {min: -3, max: 1}}]

  - name: all-negative
    why: Neither padding nor the first value of an accumulator may win in a vectorised maximum.
    rules: [pooling.forward]
    matrix:
      k: [{size: 2, stride: 2}, {size: 3, stride: 2}, {size: 3, stride: 2, pad: 1}, {size: 3, stride: 1, pad: 1},
        {whole: true}]
      shape: [[2, 16, 7, 10], [1, 5, 9, 35]]
    layer:
      type: Pooling
      pooling_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, global_pooling: $k.whole}
    bottoms: [{shape: $shape, uniform: {min: -9, max: -1}}]

  - name: ties
    why: The first maximum wins and takes the gradient, whichever lane or pass the others fall in.
    rules: [pooling.forward]
    matrix:
      k: [{size: 2, stride: 2}, {size: 3, stride: 2}, {size: 3, stride: 1, pad: 1}, {size: 5, stride: 2}, {whole: true}]
      shape: [[2, 16, 7, 10], [1, 5, 9, 35]]
    layer:
      type: Pooling
      pooling_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, global_pooling: $k.whole}
    bottoms: [{shape: $shape, choice: [0, 0, 1, 2]}]

  - name: large-masks
    why: The indices of the maxima run past 8, 11 and 16 bits, and start again in each plane.
    rules: [pooling.forward]
    matrix:
      s: [{shape: [2, 16, 7, 10], size: 2, stride: 2}, {shape: [2, 19, 7, 9], size: 3, stride: 2, pad: 1},
        {shape: [2, 3, 19, 23], size: 3, stride: 2}, {shape: [1, 2, 47, 53], size: 2, stride: 2},
        {shape: [1, 1, 263, 259], size: 3, stride: 3}, {shape: [2, 4, 17, 31], whole: true}]
    layer:
      type: Pooling
      pooling_param: {kernel_size: $s.size, stride: $s.stride, pad: $s.pad, global_pooling: $s.whole}
    tops: 2
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: mask-with-ties
    why: The mask names the first maximum, whichever lane or pass the others fall in.
    rules: [pooling.forward]
    matrix:
      k: [{size: 2, stride: 2}, {size: 3, stride: 2}, {whole: true}]
    layer: {type: Pooling, pooling_param: {kernel_size: $k.size, stride: $k.stride, global_pooling: $k.whole}}
    tops: 2
    bottoms: [{shape: [2, 8, 9, 35], choice: [0, 0, 1, 2]}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [pooling.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
      k: [{pool: MAX, size: 3, stride: 2}, {pool: AVE, size: 3, stride: 2, pad: 1}, {pool: AVE, whole: true}]
    layer:
      type: Pooling
      pooling_param: {pool: $k.pool, kernel_size: $k.size, stride: $k.stride, pad: $k.pad, global_pooling: $k.whole}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: large-sliding-windows
    why: Pyramid blocks slide windows of 9 and 13 cells, which outgrow the rows that a kernel keeps.
    rules: [pooling.forward]
    matrix:
      k: [{size: 9, pad: 4}, {size: 13, pad: 6}, {size: 17}]
      pool: [MAX, AVE]
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: $k.size, pad: $k.pad}}
    bottoms: [{shape: [1, 8, 19, 22], uniform: {min: -1, max: 1}}]

  - name: only-the-plane-changes
    why: The batch and the channels stay as they were in the call before, but the windows and divisors must follow.
    rules: [pooling.forward]
    matrix:
      k: [{pool: MAX, size: 3, stride: 2, c: 5}, {pool: AVE, size: 3, stride: 2, pad: 1, c: 6},
        {pool: AVE, whole: true, c: 7}, {pool: MAX, whole: true, c: 9}]
    layer:
      type: Pooling
      pooling_param: {pool: $k.pool, kernel_size: $k.size, stride: $k.stride, pad: $k.pad, global_pooling: $k.whole}
    after: [{shape: [3, $k.c, 4, 6], uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [3, $k.c, 9, 7], uniform: {min: -1, max: 1}}]
