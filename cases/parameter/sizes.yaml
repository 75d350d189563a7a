cases:
  - name: sizes
    why: The whole blob is the top, however long it is.
    rules: [parameter.forward]
    matrix:
      shape: [[31], [2, 16, 3, 3], [3, 37, 5, 9], [70001]]
    layer: {type: Parameter, parameter_param: {shape: {dim: $shape}}}
    bottoms: []

  - name: called-again
    why: The layer was just called with other weights, and must keep nothing of that call.
    rules: [parameter.forward]
    layer: {type: Parameter, parameter_param: {shape: {dim: [2, 8, 3]}}}
    after: []
    bottoms: []

  - name: called-again-with-many-values
    why: An engine may keep a copy of a large blob only.
    rules: [parameter.forward]
    layer: {type: Parameter, parameter_param: {shape: {dim: [19, 67]}}}
    after: []
    bottoms: []
