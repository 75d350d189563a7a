cases:
  - name: other-ranks
    why: Only planes are pooled.
    rules: [pooling.four-axes]
    matrix: {shape: [[4], [4, 4], [2, 4, 4], [1, 1, 2, 4, 4]], window: [{id: kernel, size: 2}, {id: global, global: true}]}
    layer: {type: Pooling, pooling_param: {kernel_size: $window.size, global_pooling: $window.global}}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    expect: rejected

  - name: kernel-fields
    why: The kernel is given once and whole.
    rules: [pooling.kernel-fields]
    matrix:
      fields:
        - {id: none, text: "stride: 1"}
        - {id: height, text: "kernel_h: 2"}
        - {id: width, text: "kernel_w: 2"}
        - {id: all, text: "kernel_size: 2 kernel_h: 2 kernel_w: 2"}
    layer: 'type: "Pooling" pooling_param { $fields.text }'
    bottoms: [{shape: [1, 1, 4, 4], normal: {std: 2}}]
    expect: rejected

  - name: broken-pairs
    why: A pair is whole and stands alone, even if it holds the defaults.
    rules: [pooling.field-pairs]
    matrix:
      fields:
        - {id: pad-h, text: "pad_h: 1"}
        - {id: pad-w, text: "pad_w: 0"}
        - {id: all-pads, text: "pad: 0 pad_h: 1 pad_w: 1"}
        - {id: pad-and-half, text: "pad: 1 pad_h: 1"}
        - {id: stride-h, text: "stride_h: 2"}
        - {id: stride-w, text: "stride_w: 1"}
        - {id: all-strides, text: "stride: 1 stride_h: 1 stride_w: 1"}
    layer: 'type: "Pooling" pooling_param { kernel_size: 2 $fields.text }'
    bottoms: [{shape: [1, 1, 4, 4], normal: {std: 2}}]
    expect: rejected

  - name: global-with-options
    why: Global pooling leaves nothing to choose.
    rules: [pooling.global-options]
    matrix:
      fields:
        - {id: kernel, text: "kernel_size: 4"}
        - {id: height, text: "kernel_h: 4"}
        - {id: pad, text: "pad: 1"}
        - {id: stride, text: "stride: 2"}
        - {id: stride-w, text: "stride_h: 1 stride_w: 2"}
    layer: 'type: "Pooling" pooling_param { global_pooling: true $fields.text }'
    bottoms: [{shape: [1, 1, 4, 4], normal: {std: 2}}]
    expect: rejected

  - name: zero-size
    why: 0 does not stand for a default.
    rules: [pooling.zero-size]
    matrix:
      fields:
        - {id: kernel, text: "kernel_size: 0"}
        - {id: kernel-w, text: "kernel_h: 2 kernel_w: 0"}
        - {id: stride, text: "kernel_size: 2 stride: 0"}
        - {id: stride-h, text: "kernel_size: 4 stride_h: 0 stride_w: 1"}
    layer: 'type: "Pooling" pooling_param { $fields.text }'
    bottoms: [{shape: [1, 1, 4, 4], normal: {std: 2}}]
    expect: rejected

  - name: pad-reaches-the-kernel
    why: A window may not lie wholly in the padding.
    rules: [pooling.pad-limit]
    matrix:
      fields:
        - {id: equal, text: "kernel_size: 1 pad: 1"}
        - {id: above, text: "pool: AVE kernel_size: 2 pad: 3"}
        - {id: one-axis, text: "kernel_h: 3 kernel_w: 1 pad: 1"}
    layer: 'type: "Pooling" pooling_param { $fields.text }'
    bottoms: [{shape: [1, 1, 4, 4], normal: {std: 2}}]
    expect: rejected

  - name: no-window
    why: The kernel exceeds the input by a whole stride or more.
    rules: [pooling.no-window]
    matrix:
      fields:
        - {id: empty, text: "kernel_size: 5"}
        - {id: negative, text: "kernel_size: 7"}
        - {id: strided, text: "kernel_size: 6 stride: 2"}
        - {id: one-axis, text: "kernel_h: 2 kernel_w: 5"}
    layer: 'type: "Pooling" pooling_param { $fields.text }'
    bottoms: [{shape: [1, 1, 4, 4], normal: {std: 2}}]
    expect: rejected

  - name: no-window-under-floor
    why: Rounding down leaves no window for a kernel beyond the input.
    rules: [pooling.no-window]
    revision: master
    layer: {type: Pooling, pooling_param: {kernel_size: 3, stride: 2, round_mode: FLOOR}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {std: 2}}]
    expect: rejected

  - name: average-with-a-mask
    why: An average has no index.
    rules: [pooling.mask-needs-max]
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 2}}
    tops: 2
    bottoms: [{shape: [1, 1, 2, 2], normal: {std: 2}}]
    expect: rejected

  - name: three-tops
    why: There is one top and at most one mask.
    rules: [layer.blob-counts]
    layer: {type: Pooling, pooling_param: {kernel_size: 2}}
    tops: 3
    bottoms: [{shape: [1, 1, 2, 2], normal: {std: 2}}]
    expect: rejected

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [pooling.forward]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, engine: CUDNN}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {std: 2}}]

  - name: round-mode-in-1-0
    why: Caffe 1.0 does not know the field, whatever its value. A port may refuse it, or answer as master does.
    rules: [pooling.forward]
    revision: "1.0"
    matrix: {mode: [CEIL, FLOOR]}
    layer: {type: Pooling, pooling_param: {kernel_size: 2, round_mode: $mode}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {std: 2}}]
    expect: rejected
