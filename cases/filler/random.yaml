cases:
  - name: uniform
    why: The values fill the range evenly, and none lies outside it.
    rules: [filler.uniform]
    matrix:
      range: [{id: default}, {id: around-zero, min: -0.08, max: 0.08}, {id: apart, min: 2, max: 5}, {id: min, min: -1}]
    filler: {type: uniform, min: $range.min, max: $range.max}
    shape: [100000]

  - name: gaussian
    why: The quantiles and both tails are those of the normal distribution.
    rules: [filler.gaussian]
    matrix:
      g: [{id: default}, {id: usual, std: 0.01}, {id: cifar, std: 0.0001}, {id: high, mean: 1, std: 0.2}, {id: low, mean: -3, std: 2}]
    filler: {type: gaussian, mean: $g.mean, std: $g.std}
    shape: [250000]

  - name: no-repeats
    why: Neighbours along every axis are independent.
    rules: [filler.independent]
    matrix: {type: [uniform, gaussian], shape: [[64, 50], [20, 10, 4, 4]]}
    filler: {type: $type}
    shape: $shape

  - name: sparse
    why: The share that is kept follows from the first axis alone.
    rules: [filler.sparse]
    matrix:
      s:
        - {id: wide, sparse: 15, shape: [100, 784]}
        - {id: tall, sparse: 15, shape: [500, 60]}
        - {id: kernels, sparse: 8, shape: [32, 40, 3, 3]}
        - {id: none, sparse: 0, shape: [10, 20]}
        - {id: all, sparse: 10, shape: [10, 200]}
    filler: {type: gaussian, std: 0.5, sparse: $s.sparse}
    shape: $s.shape

  - name: xavier
    why: The bound follows from the fan-in. A square blob has only one fan.
    rules: [filler.xavier]
    matrix: {shape: [[300, 300], [100, 700], [50, 20, 5, 5]]}
    filler: {type: xavier}
    shape: $shape

  - name: msra
    why: The deviation follows from the fan-in, and the tails are not cut off.
    rules: [filler.msra]
    matrix: {shape: [[500, 500], [100, 700], [50, 20, 5, 5]]}
    filler: {type: msra}
    shape: $shape

  - name: fan-in
    why: Everything but the first axis counts, also where that axis is the inputs or the only one.
    rules: [filler.fan-in]
    matrix: {type: [xavier, msra], shape: [[1000, 30], [96, 3, 11, 11], [512, 1, 3, 3], [20, 70, 9], [10000]]}
    filler: {type: $type}
    shape: $shape

  - name: variance-norm
    why: The fan-out is everything but the second axis.
    rules: [filler.variance-norm]
    matrix: {type: [xavier, msra], norm: [FAN_OUT, AVERAGE], shape: [[50, 400], [128, 12, 3, 3], [10000]]}
    filler: {type: $type, variance_norm: $norm}
    shape: $shape

  - name: positive-unitball
    why: Each item of the first axis sums to 1, and is uniform up to that factor.
    rules: [filler.positive-unitball]
    matrix: {shape: [[2, 3], [5], [200, 100], [5000, 2], [40, 10, 5, 5]]}
    filler: {type: positive_unitball}
    shape: $shape
