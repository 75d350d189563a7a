cases:
  - name: three-parts
    why: The parts start on and off the bounds of packed channels, and are copied in runs of every length.
    rules: [concat.forward]
    matrix:
      s:
        - {id: 2x4+4+4x3x5, axis: 1, a: [2, 4, 3, 5], b: [2, 4, 3, 5], c: [2, 4, 3, 5]}
        - {id: 2x8+16+8x3x5, axis: 1, a: [2, 8, 3, 5], b: [2, 16, 3, 5], c: [2, 8, 3, 5]}
        - {id: 2x16+32+16x3x5, axis: 1, a: [2, 16, 3, 5], b: [2, 32, 3, 5], c: [2, 16, 3, 5]}
        - {id: 2x8+4+12x3x5, axis: 1, a: [2, 8, 3, 5], b: [2, 4, 3, 5], c: [2, 12, 3, 5]}
        - {id: 2x4+3+9x3x5, axis: 1, a: [2, 4, 3, 5], b: [2, 3, 3, 5], c: [2, 9, 3, 5]}
        - {id: 2x3+5+8x3x5, axis: 1, a: [2, 3, 3, 5], b: [2, 5, 3, 5], c: [2, 8, 3, 5]}
        - {id: 2x16+19+13x3x5, axis: 1, a: [2, 16, 3, 5], b: [2, 19, 3, 5], c: [2, 13, 3, 5]}
        - {id: 2x263+70+3x3x5, axis: 1, a: [2, 263, 3, 5], b: [2, 70, 3, 5], c: [2, 3, 3, 5]}
        - {id: 3x24+8+16x7x11, axis: 1, a: [3, 24, 7, 11], b: [3, 8, 7, 11], c: [3, 16, 7, 11]}
        - {id: 2x1+3+2x17x31, axis: 1, a: [2, 1, 17, 31], b: [2, 3, 17, 31], c: [2, 2, 17, 31]}
        - {id: 37x19+16+70, axis: 1, a: [37, 19], b: [37, 16], c: [37, 70]}
        - {id: 263x1+2+1, axis: 1, a: [263, 1], b: [263, 2], c: [263, 1]}
        - {id: 4+19+9x8x3x5, axis: 0, a: [4, 8, 3, 5], b: [19, 8, 3, 5], c: [9, 8, 3, 5]}
        - {id: 2x8x4+19+8x7, axis: 2, a: [2, 8, 4, 7], b: [2, 8, 19, 7], c: [2, 8, 8, 7]}
        - {id: 2x16x3x8+19+5, axis: 3, a: [2, 16, 3, 8], b: [2, 16, 3, 19], c: [2, 16, 3, 5]}
        - {id: 2x3x5x37+1+70, axis: 3, a: [2, 3, 5, 37], b: [2, 3, 5, 1], c: [2, 3, 5, 70]}
        - {id: 2x1031+4111+263, axis: 1, a: [2, 1031], b: [2, 4111], c: [2, 263]}
        - {id: 2x2x3x2x5+8+4x3, axis: 4, a: [2, 2, 3, 2, 5, 3], b: [2, 2, 3, 2, 8, 3], c: [2, 2, 3, 2, 4, 3]}
        - {id: 2x13+1+2x47x53, axis: 1, a: [2, 13, 47, 53], b: [2, 1, 47, 53], c: [2, 2, 47, 53]}
        - {id: 66001+19+263, axis: 0, a: [66001], b: [19], c: [263]}
    layer: {type: Concat, concat_param: {axis: $s.axis}}
    bottoms:
      - {shape: $s.a, uniform: {min: -1, max: 1}}
      - {shape: $s.b, uniform: {min: -1, max: 1}}
      - {shape: $s.c, uniform: {min: -1, max: 1}}

  - name: two-parts
    why: Two bottoms often have a kernel of their own.
    rules: [concat.forward]
    matrix:
      s:
        - {id: 2x64+32x5x7, axis: 1, a: [2, 64, 5, 7], b: [2, 32, 5, 7]}
        - {id: 2x4+12x3x3, axis: 1, a: [2, 4, 3, 3], b: [2, 12, 3, 3]}
        - {id: 2x6+10x3x3, axis: 1, a: [2, 6, 3, 3], b: [2, 10, 3, 3]}
        - {id: 2x8x5x16+16, axis: 3, a: [2, 8, 5, 16], b: [2, 8, 5, 16]}
    layer: {type: Concat, concat_param: {axis: $s.axis}}
    bottoms: [{shape: $s.a, uniform: {min: -1, max: 1}}, {shape: $s.b, uniform: {min: -1, max: 1}}]

  - name: 6-bottoms
    why: There are more bottoms than one pass or one table of pointers holds.
    rules: [concat.forward]
    layer: {type: Concat}
    bottoms:
      - {shape: [2, 4, 3], uniform: {min: -1, max: 1}}
      - {shape: [2, 3, 3], uniform: {min: -1, max: 1}}
      - {shape: [2, 8, 3], uniform: {min: -1, max: 1}}
      - {shape: [2, 4, 3], uniform: {min: -1, max: 1}}
      - {shape: [2, 3, 3], uniform: {min: -1, max: 1}}
      - {shape: [2, 8, 3], uniform: {min: -1, max: 1}}

  - name: 19-bottoms
    why: There are more bottoms than one pass or one table of pointers holds.
    rules: [concat.forward]
    layer: {type: Concat}
    bottoms: [&a {shape: [2, 4, 3], uniform: {min: -1, max: 1}}, &b {shape: [2, 3, 3], uniform: {min: -1, max: 1}},
      &c {shape: [2, 8, 3], uniform: {min: -1, max: 1}}, *a, *b, *c, *a, *b, *c, *a, *b, *c, *a, *b, *c, *a, *b, *c, *a]

  - name: 70-bottoms
    why: There are more bottoms than one pass or one table of pointers holds.
    rules: [concat.forward]
    layer: {type: Concat}
    bottoms: [&a {shape: [2, 1], uniform: {min: -1, max: 1}}, &b {shape: [2, 2], uniform: {min: -1, max: 1}}, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b]

  - name: 263-bottoms
    why: There are more bottoms than one pass or one table of pointers holds.
    rules: [concat.forward]
    layer: {type: Concat}
    bottoms: [&a {shape: [2, 1], uniform: {min: -1, max: 1}}, &b {shape: [2, 2], uniform: {min: -1, max: 1}}, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b, *a, *b,
      *a, *b, *a, *b, *a, *b, *a]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [concat.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: Concat}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}, {shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}, {shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}]

  - name: called-again-with-other-parts
    why: The top has the same shape as in the call before, but the parts meet elsewhere.
    rules: [concat.forward]
    layer: {type: Concat}
    after: [{shape: [2, 8, 5], uniform: {min: -1, max: 1}}, {shape: [2, 4, 5], uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 5], uniform: {min: -1, max: 1}}, {shape: [2, 8, 5], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [concat.forward]
    layer: {type: Concat, concat_param: {axis: 7}}
    bottoms:
      - {shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}
      - {shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}
