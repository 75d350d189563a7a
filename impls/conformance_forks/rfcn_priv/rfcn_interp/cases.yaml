cases:
  - name: own-size
    why: Without use_blob_size the layer is PSPNet's.
    rules: [rfcn_interp.forward, rfcn_interp.backward]
    layer: {type: Interp, interp_param: {height: 3, width: 5, use_blob_size: false}}
    bottoms: [[[[[0, 4], [8, 20]]]]]
    expect: {tops: [[[[[0, 1, 2, 3, 4], [4, 6, 8, 10, 12], [8, 11, 14, 17, 20]]]]]}

  - name: blob-size
    why: Only the second bottom's height and width are read, and any that it lacks is 1.
    rules: [rfcn_interp.blob-size]
    matrix: {like: [[1, 2, 5, 8], [3, 1, 2, 3], [1, 1, 3, 4], [1, 1, 6], [2]]}
    layer: {type: Interp, interp_param: {use_blob_size: true}}
    bottoms: [{shape: [1, 2, 3, 4], normal: {}}, {shape: $like, normal: {}}]

  - name: feature-pyramid
    why: A feature pyramid brings each level to the size of the one below, which is about twice as large.
    rules: [rfcn_interp.blob-size]
    matrix: {like: [[1, 1, 14, 20], [1, 1, 13, 19], [1, 1, 13, 20]]}
    layer: {type: Interp, interp_param: {use_blob_size: true}}
    bottoms: [{shape: [2, 9, 7, 10], normal: {}}, {shape: $like, normal: {}}]

  - name: overrides-the-fields
    why: The second bottom goes before the factors and the sizes, and the crop still applies to the first.
    rules: [rfcn_interp.blob-size]
    matrix: {p: [{id: zoom, zoom: 2}, {id: shrink, shrink: 2}, {id: size, side: 3}, {id: crop, pad: -1}]}
    layer:
      type: Interp
      interp_param:
        use_blob_size: true
        zoom_factor: $p.zoom
        shrink_factor: $p.shrink
        height: $p.side
        width: $p.side
        pad_beg: $p.pad
        pad_end: $p.pad
    bottoms: [{shape: [1, 1, 4, 5], normal: {}}, {shape: [1, 1, 6, 4], normal: {}}]

  - name: unread-bottom
    why: A second bottom alone does not set the size.
    rules: [rfcn_interp.unread-bottoms]
    layer: {type: Interp, interp_param: {zoom_factor: 2}}
    bottoms: [{shape: [1, 1, 2, 3], normal: {}}, {shape: [1, 1, 4, 4], normal: {}}]

  - name: missing-bottom
    why: There is no bottom to take the size from.
    rules: [rfcn_interp.missing-bottom]
    layer: {type: Interp, interp_param: {use_blob_size: true, zoom_factor: 2}}
    bottoms: [{shape: [1, 1, 2, 3], normal: {}}]
    expect: rejected
