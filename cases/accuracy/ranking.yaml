cases:
  - name: tie
    why: Of two equal scores, 1.0 picks class 1, master neither, and argmax class 0.
    rules: [accuracy.ties]
    matrix: {label: [0, 1]}
    layer: {type: Accuracy}
    bottoms: [[[0.5, 0.5]], [$label]]

  - name: tie-goes-to-the-higher-index
    why: With equal scores Caffe 1.0 picks the highest index, master counts a miss, and argmax picks the lowest.
    rules: [accuracy.ties]
    revision: "1.0"
    layer: {type: Accuracy}
    bottoms: [[[0.5, 0.5], [0.5, 0.5], [0.5, 0.5]], [1, 1, 0]]
    expect: {tops: [0.6666667]}

  - name: tie-for-the-last-place
    why: A tie for the last of the top_k places goes to the higher index in 1.0 and to nobody on master.
    rules: [accuracy.ties, accuracy.top-k]
    revision: "1.0"
    layer: {type: Accuracy, accuracy_param: {top_k: 2}}
    bottoms: [[[3, 1, 1], [3, 1, 1], [3, 1, 1]], [2, 2, 1]]
    expect: {tops: [0.6666667]}

  - name: tied-places
    why: One position at a time, so that errors cannot cancel, each label meets a tie above, at and below place k.
    rules: [accuracy.ties]
    matrix: {scores: [[1, 1, 1, 1], [2, 1, 2, 1]], label: [0, 1, 2, 3], k: [1, 2, 3]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms: [[$scores], [$label]]

  - name: tied-rivals
    why: Two equal rivals take two places, not one.
    rules: [accuracy.ties, accuracy.top-k]
    matrix: {k: [2, 3]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms: [[[3, 3, 2, 1]], [2]]

  - name: ties-at-any-value
    why: Zeros of either sign are equal, and so are large scores on which a small bonus would be lost.
    rules: [accuracy.ties]
    matrix:
      scores: [[0, 0], [0.0, -0.0], [-0.0, 0.0], [-2, -2], [1.0e+20, 1.0e+20]]
    layer: {type: Accuracy}
    bottoms: [[$scores, $scores, $scores], [1, 1, 0]]

  - name: signed-zeros
    why: A ReLU leaves zeros of both signs, which a sort by bit patterns tells apart.
    rules: [accuracy.ties]
    matrix: {k: [1, 2, 3]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    tops: 2
    bottoms: [{shape: [60, 4], choice: [0.0, -0.0]}, {shape: [60], labels: {classes: 4}}]

  - name: coarse-scores
    why: Quantised scores tie often, and in long rows an unstable sort reorders them.
    rules: [accuracy.ties]
    matrix:
      in:
        - {id: 1-of-4, classes: 4, k: 1}
        - {id: 3-of-5, classes: 5, k: 3}
        - {id: 5-of-21, classes: 21, k: 5}
        - {id: 20-of-40, classes: 40, k: 20}
      tops: [1, 2]
    layer: {type: Accuracy, accuracy_param: {top_k: $in.k}}
    tops: $tops
    bottoms:
      - {shape: [120, $in.classes], choice: [1, 2, 3]}
      - {shape: [120], labels: {classes: $in.classes}}

  - name: constant-scores
    why: An untrained net gives every class the same score; in 1.0 exactly the last top_k classes hit.
    rules: [accuracy.ties]
    matrix:
      in:
        - {id: 21, classes: 21, labels: [20, 20, 20, 20, 19, 16, 16, 15]}
        - {id: 100, classes: 100, labels: [99, 99, 99, 99, 98, 95, 95, 94]}
        - {id: 1000, classes: 1000, labels: [999, 999, 999, 999, 998, 995, 995, 994]}
        - {id: 3000, classes: 3000, labels: [2999, 2999, 2999, 2999, 2998, 2995, 2995, 2994]}
      k: [1, 5]
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms: [{shape: [8, $in.classes], fill: 0.5}, $in.labels]

  - name: coarse-pixels
    why: The tie rule holds along any axis, and beside ignored labels.
    rules: [accuracy.ties]
    matrix: {axis: [0, 1, 2, 3], k: [1, 2]}
    layer: {type: Accuracy, accuracy_param: {axis: $axis, top_k: $k, ignore_label: 255}}
    bottoms:
      - {shape: [4, 4, 4, 4], choice: [1, 2]}
      - {shape: [4, 4, 4], labels: {classes: 4, ignore: 255, share: 0.1}}

  - name: coarse-large-image
    why: The tie rule also holds at sizes where a port may switch to another kernel.
    rules: [accuracy.ties, accuracy.many-positions]
    matrix: {k: [1, 2]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    tops: 2
    bottoms: [{shape: [2, 4, 91, 93], choice: [1, 2, 3]}, {shape: [2, 91, 93], labels: {classes: 4}}]

  - name: second-best
    why: With top_k 2 the second highest score is a hit.
    rules: [accuracy.top-k]
    layer: {type: Accuracy, accuracy_param: {top_k: 2}}
    bottoms: [[[3, 2, 1]], [1]]

  - name: each-place
    why: The labels rank first to sixth, so the accuracy is top_k sixths.
    rules: [accuracy.top-k]
    matrix: {k: [2, 3, 4, 5, 6]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms:
      - [&row [0.5, 2, 3, 1, 2.5, 1.5], *row, *row, *row, *row, *row]
      - [2, 4, 1, 5, 3, 0]

  - name: top-k-of-all-classes
    why: A top_k equal to the class count is allowed and makes every sample a hit.
    rules: [accuracy.top-k]
    layer: {type: Accuracy, accuracy_param: {top_k: 2}}
    bottoms: [[[0.3, 0.7]], [0]]
    expect: {tops: [1.0]}

  - name: top-k
    why: Small and large values of top_k, beyond the batch size too.
    rules: [accuracy.top-k]
    matrix: {k: [2, 5, 11, 19], batch: [4, 60]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms:
      - {shape: [$batch, 20], uniform: {min: 0.1, max: 5}}
      - {shape: [$batch], labels: {classes: 20}}

  - name: top-0
    why: No class is among the top 0.
    rules: [accuracy.top-0]
    matrix: {tops: [1, 2]}
    layer: {type: Accuracy, accuracy_param: {top_k: 0}}
    tops: $tops
    bottoms: [[[1, 2]], [1]]

  - name: top-k-too-large
    why: Caffe refuses a top_k above the class count instead of reporting full accuracy.
    rules: [accuracy.top-k-limit]
    layer: {type: Accuracy, accuracy_param: {top_k: 3}}
    bottoms: [[[0.3, 0.7]], [0]]
    expect: rejected

  - name: top-k-too-large-for-the-axis
    why: The limit is the size of the class axis, not of another axis or of the whole item.
    rules: [accuracy.top-k-limit]
    matrix: {in: [{id: 1, axis: 1, shape: [4, 2, 4]}, {id: 2, axis: 2, shape: [4, 4, 2]}]}
    layer: {type: Accuracy, accuracy_param: {top_k: 3, axis: $in.axis}}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: [4, 4], fill: 1}]
    expect: rejected

  - name: close-scores
    why: Scores that differ at all, if only in the last bit, are not tied.
    rules: [accuracy.raw-scores]
    matrix:
      pair:
        - {id: 1e-3, high: 0.501, low: 0.5}
        - {id: last-bit, high: 1.0000001, low: 1}
        - {id: last-bit-small, high: 0.010000001, low: 0.01}
        - {id: last-bit-large, high: 16777216, low: 16777215}
        - {id: tiny, high: 2.0e-30, low: 1.0e-30}
        - {id: large, high: 40, low: 30}
        - {id: overflow-of-exp, high: 900, low: 800}
        - {id: huge, high: 3.0e+38, low: 2.0e+38}
    layer: {type: Accuracy}
    bottoms:
      - [[0.0, $pair.high, $pair.low], [0.0, $pair.high, $pair.low], [0.0, $pair.low, $pair.high]]
      - [1, 1, 2]

  - name: close-runner-up
    why: A score just below the best is a miss, on either side of it.
    rules: [accuracy.raw-scores]
    matrix: {scores: [[1.0000001, 1, 0.5], [0.5, 1, 1.0000001], [2.0e-30, 1.0e-30, 0]]}
    layer: {type: Accuracy}
    bottoms: [[$scores], [1]]

  - name: far-below-the-best
    why: Scores keep their order where a softmax, or subtracting the maximum, would merge them.
    rules: [accuracy.raw-scores, accuracy.top-k]
    matrix: {best: [120, 1000, 1.0e+20]}
    layer: {type: Accuracy, accuracy_param: {top_k: 2}}
    bottoms: [[[$best, 2, 1], [$best, 1, 2]], [1, 2]]

  - name: last-bits
    why: All scores lie within a few float32 steps of each other.
    rules: [accuracy.raw-scores]
    matrix: {k: [1, 3]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    tops: 2
    bottoms:
      - {shape: [100, 6], uniform: {min: 1, max: 1.00001}}
      - {shape: [100], labels: {classes: 6}}

  - name: negative-scores
    why: The highest of some negative scores wins, however low they are.
    rules: [accuracy.negative-scores]
    matrix: {scores: [[-2, -1, -3], [-2, 0, -3], [-3.0e+10, -2.0e+10, -4.0e+10], [-3.0e+38, -2.0e+38, -2.5e+38]]}
    layer: {type: Accuracy}
    bottoms: [[$scores], [1]]

  - name: signed-scores
    why: Logits and log probabilities rank by value, not by magnitude.
    rules: [accuracy.negative-scores]
    matrix: {max: [-0.1, 5], k: [1, 3]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms:
      - {shape: [50, 5], uniform: {min: -5, max: $max}}
      - {shape: [50], labels: {classes: 5}}

  - name: infinite-scores
    why: Infinities rank above and below every finite score.
    rules: [accuracy.non-finite]
    matrix:
      scores: [[1, .inf, 2], [.inf, 2, 1], [-.inf, 1, -.inf], [1, -.inf, 2], [1, .inf, 3.4028235e+38],
               [-.inf, -3.4028235e+38, -.inf]]
    layer: {type: Accuracy}
    bottoms: [[$scores], [1]]

  - name: infinite-ties
    why: Equal infinities tie like any other scores.
    rules: [accuracy.non-finite, accuracy.ties]
    matrix: {scores: [[.inf, .inf, 0], [-.inf, -.inf, -.inf], [1, -.inf, -.inf]], k: [1, 2]}
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms: [[$scores, $scores, $scores], [1, 2, 2]]

  # The labels of the next cases are chosen by their ranks in the seeded scores, which follow from the name.
  - name: 200-classes
    why: Labels above 127 do not fit a signed byte.
    rules: [accuracy.many-classes]
    layer: {type: Accuracy}
    bottoms:
      - {shape: [7, 200], uniform: {min: 0.1, max: 5}}
      - [0, 26, 73, 48, 191, 156, 64]

  - name: 300-classes
    why: Labels above 255 do not fit a byte.
    rules: [accuracy.many-classes]
    layer: {type: Accuracy}
    bottoms:
      - {shape: [24, 300], uniform: {min: 0.1, max: 5}}
      - [263, 298, 4, 254, 87, 108, 210, 269, 7, 23, 243, 84, 94, 173, 84, 6, 118, 283, 6, 30, 16, 48, 177, 21]

  - name: imagenet-top-5
    why: The labels rank first to seventh among 1,000 classes.
    rules: [accuracy.many-classes]
    layer: {type: Accuracy, accuracy_param: {top_k: 5}}
    bottoms:
      - {shape: [9, 1000], uniform: {min: 0.1, max: 5}}
      - [377, 123, 284, 427, 46, 622, 456, 189, 590]

  - name: ranks-past-256
    why: A count of rivals that wraps at 256 would turn these misses into hits.
    rules: [accuracy.many-classes]
    layer: {type: Accuracy, accuracy_param: {top_k: 5}}
    bottoms:
      - {shape: [5, 600], uniform: {min: 0.1, max: 5}}
      - [29, 592, 374, 142, 147]

  - name: 5000-classes
    why: Odd labels above 2,048 do not fit a float16.
    rules: [accuracy.many-classes]
    layer: {type: Accuracy}
    bottoms:
      - {shape: [7, 5000], uniform: {min: 0.1, max: 5}}
      - [3399, 3011, 4153, 3293, 1184, 1488, 3901]

  - name: 100000-classes
    why: Labels above 65,535 do not fit 16 bits.
    rules: [accuracy.many-classes]
    layer: {type: Accuracy, accuracy_param: {top_k: 8}}
    bottoms:
      - {shape: [1, 100000], uniform: {min: 0.1, max: 5}}
      - [88067]

  - name: half-of-many-classes
    why: A large top_k makes random labels hit, in the second top too.
    rules: [accuracy.many-classes, accuracy.top-k]
    matrix: {tops: [1, 2]}
    layer: {type: Accuracy, accuracy_param: {top_k: 300}}
    tops: $tops
    bottoms:
      - {shape: [30, 520], uniform: {min: 0.1, max: 5}}
      - {shape: [30], labels: {classes: 520}}
