cases:
  - name: corners
    why: The corner cells keep their values, and the others lie evenly between them.
    rules: [interp.forward, interp.backward]
    layer: {type: Interp, interp_param: {height: 3, width: 5}}
    bottoms: [[[[[0, 4], [8, 20]]]]]
    expect: {tops: [[[[[0, 1, 2, 3, 4], [4, 6, 8, 10, 12], [8, 11, 14, 17, 20]]]]]}

  - name: sizes
    why: Each axis grows, shrinks or stays on its own, by ratios that are not whole.
    rules: [interp.forward, interp.backward]
    matrix: {height: [3, 5, 8], width: [2, 11]}
    layer: {type: Interp, interp_param: {height: $height, width: $width}}
    bottoms: [{shape: [2, 2, 5, 4], normal: {}}]

  - name: pyramid
    why: PSPNet and ICNet bring each level of their pooling pyramid back to the size of the features.
    rules: [interp.forward]
    matrix: {side: [1, 2, 3, 6], top: [{id: pspnet, h: 60, w: 60}, {id: icnet, h: 33, w: 65}]}
    layer: {type: Interp, interp_param: {height: $top.h, width: $top.w}}
    bottoms: [{shape: [1, 3, $side, $side], normal: {}}]

  - name: long-side
    why: Far along a side, a float32 position has few digits left for its fraction.
    rules: [interp.forward]
    matrix: {width: [173, 713]}
    layer: {type: Interp, interp_param: {height: 2, width: $width}}
    bottoms: [{shape: [1, 2, 3, 300], normal: {}}]

  - name: zoom
    why: The factor multiplies the gaps between the cells.
    rules: [interp.zoom]
    matrix: {zoom: [2, 3, 4, 8], shape: [[1, 1, 2, 2], [2, 19, 5, 7]]}
    layer: {type: Interp, interp_param: {zoom_factor: $zoom}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: shrink
    why: Where the factor does not divide the gaps, the positions fall between the cells.
    rules: [interp.shrink]
    matrix: {shrink: [2, 3], shape: [[1, 1, 7, 7], [1, 2, 6, 8], [2, 3, 17, 33]]}
    layer: {type: Interp, interp_param: {shrink_factor: $shrink}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: both-factors
    why: The shrunk size is rounded down before it is zoomed.
    rules: [interp.shrink-then-zoom]
    matrix: {zoom: [2, 3]}
    layer: {type: Interp, interp_param: {shrink_factor: 2, zoom_factor: $zoom}}
    bottoms: [{shape: [1, 1, 4, 6], normal: {}}]

  - name: precedence
    why: One factor goes before height and width, even if it is 1, and two factors go after them.
    rules: [interp.precedence]
    matrix: {p: [{id: zoom, zoom: 2}, {id: one, zoom: 1}, {id: shrink, shrink: 2}, {id: both, zoom: 3, shrink: 2}]}
    layer: {type: Interp, interp_param: {height: 4, width: 2, zoom_factor: $p.zoom, shrink_factor: $p.shrink}}
    bottoms: [{shape: [1, 1, 3, 5], normal: {}}]

  - name: crop
    why: The pads crop both axes before the zoom.
    rules: [interp.crop]
    matrix: {zoom: [1, 2], pad: [{id: start, beg: -1}, {id: end, end: -2}, {id: both, beg: -2, end: -1}]}
    layer: {type: Interp, interp_param: {zoom_factor: $zoom, pad_beg: $pad.beg, pad_end: $pad.end}}
    bottoms: [{shape: [1, 1, 5, 6], normal: {}}]

  - name: one-cell
    why: A side of one cell takes the first of the bottom's.
    rules: [interp.one-cell]
    matrix: {width: [1, 4]}
    layer: {type: Interp, interp_param: {height: 1, width: $width}}
    bottoms: [{shape: [1, 2, 4, 3], normal: {}}]

  - name: same-size
    why: The top is the bottom.
    rules: [interp.same-size]
    layer: {type: Interp, interp_param: {height: 3, width: 4}}
    bottoms: [{shape: [1, 2, 3, 4], normal: {}}]

  - name: non-finite
    why: Nothing is interpolated, so an infinity does not reach its neighbours.
    rules: [interp.non-finite]
    layer: {type: Interp, interp_param: {height: 2, width: 2}}
    bottoms: [[[[[1, inf], [3, 4]]]]]
    expect: {tops: [[[[[1, inf], [3, 4]]]]]}

  - name: fewer-axes
    why: The missing axes have the size 1, and are resized like any other.
    rules: [interp.fewer-axes]
    matrix: {shape: [[2], [2, 3], [1, 2, 3]]}
    layer: {type: Interp, interp_param: {height: 4, width: 2}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: no-size
    why: The factors' defaults are never used, and a height needs a width.
    rules: [interp.no-size]
    matrix: {height: [null, 3]}
    layer: {type: Interp, interp_param: {height: $height}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {}}]
    expect: rejected

  - name: positive-pad
    why: The layer cannot pad.
    rules: [interp.positive-pad]
    layer: {type: Interp, interp_param: {zoom_factor: 2, pad_end: 1}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {}}]
    expect: rejected

  - name: invalid-sizes
    why: None of these leaves a top.
    rules: [interp.invalid-sizes]
    matrix:
      p: [{id: zoom, zoom: 0}, {id: shrink, shrink: 0}, {id: height, h: 0, w: 2}, {id: crop, zoom: 2, beg: -2}]
    layer:
      type: Interp
      interp_param: {zoom_factor: $p.zoom, shrink_factor: $p.shrink, height: $p.h, width: $p.w, pad_beg: $p.beg}
    bottoms: [{shape: [1, 1, 2, 3], normal: {}}]
    expect: rejected

  - name: five-axes
    why: Only planes are resized.
    rules: [layer.four-axes]
    layer: {type: Interp, interp_param: {zoom_factor: 2}}
    bottoms: [{shape: [1, 1, 2, 2, 2], normal: {}}]
    expect: rejected
