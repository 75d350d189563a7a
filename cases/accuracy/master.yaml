# Every expected value is recorded from Caffe master (9b89154) on the CPU.
cases:
  - name: master-all-tied-top-1
    why: A rival with the same score ranks above the true class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 1}}
    bottoms:
      - [[2, 2, 2], [2, 2, 2], [2, 2, 2]]
      - [0, 1, 2]
    expect: {tops: [0]}

  - name: master-all-tied-top-2
    why: A rival with the same score ranks above the true class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 2}}
    bottoms:
      - [[2, 2, 2], [2, 2, 2], [2, 2, 2]]
      - [0, 1, 2]
    expect: {tops: [0]}

  - name: master-all-tied-top-3
    why: A rival with the same score ranks above the true class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 3}}
    bottoms:
      - [[2, 2, 2], [2, 2, 2], [2, 2, 2]]
      - [0, 1, 2]
    expect: {tops: [1]}

  - name: master-coarse-batch
    why: Scores drawn from three values tie often; the second top is the recall per class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 1, axis: 1}}
    tops: 2
    bottoms:
      - [[0, 1, 1, 0], [0, 2, 0, 2], [0, 1, 2, 2], [1, 2, 1, 1], [2, 0, 1, 0], [0, 1, 0, 1], [2, 2, 0, 1], [1, 0, 0, 0]]
      - [3, 3, 0, 0, 3, 1, 0, 3]
    expect: {tops: [0, [0, 0, 0, 0]]}

  - name: master-coarse-ignoring-0
    why: Scores drawn from three values tie often; the second top is the recall per class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 2, axis: 1, ignore_label: 0}}
    tops: 2
    bottoms:
      - [[0, 0, 1, 2], [1, 2, 0, 1], [2, 1, 2, 1], [0, 0, 1, 0], [2, 2, 0, 0], [1, 2, 0, 2], [2, 2, 2, 2], [1, 2, 2, 2]]
      - [0, 1, 1, 0, 0, 3, 0, 3]
    expect: {tops: [0.5, [0, 0.5, 0, 0.5]]}

  - name: master-coarse-ignoring-255
    why: Scores drawn from three values tie often; the second top is the recall per class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 1, axis: 1, ignore_label: 255}}
    tops: 2
    bottoms:
      - [[[1, 0, 0, 1], [0, 0, 2, 2], [2, 0, 0, 0]], [[2, 2, 2, 0], [2, 1, 0, 0], [2, 0, 1, 0]]]
      - [[255, 1, 0, 255], [1, 2, 255, 1]]
    expect: {tops: [0, [0, 0, 0]]}

  - name: master-coarse-last-axis
    why: Scores drawn from three values tie often; the second top is the recall per class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 2, axis: -1}}
    tops: 2
    bottoms:
      - [[[0, 1, 0, 1], [0, 0, 2, 1], [2, 1, 0, 0]], [[2, 1, 0, 0], [1, 2, 1, 2], [0, 2, 2, 2]]]
      - [[3, 2, 3], [0, 0, 1]]
    expect: {tops: [0.5, [0.5, 0, 1, 0.5]]}

  - name: master-coarse-images
    why: Scores drawn from three values tie often; the second top is the recall per class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 2, axis: 1, ignore_label: -1}}
    tops: 2
    bottoms:
      - [[[[0, 2], [0, 2]], [[2, 2], [0, 2]], [[1, 0], [0, 2]]], [[[1, 2], [0, 2]], [[2, 0], [0, 1]], [[1, 2], [1, 1]]]]
      - [[[-1, 1], [2, -1]], [[1, 0], [-1, 2]]]
    expect: {tops: [0.6, [1, 1, 0]]}

  - name: master-coarse-columns
    why: Scores drawn from three values tie often; the second top is the recall per class.
    rules: [accuracy.ties]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 3, axis: 0}}
    tops: 2
    bottoms:
      - [[2, 2, 2, 2, 2], [1, 0, 2, 0, 1], [2, 0, 2, 1, 0], [1, 0, 2, 1, 0]]
      - [0, 0, 2, 3, 1]
    expect: {tops: [0.8, [1, 1, 0, 1]]}

  - name: master-nothing-counted
    why: With every label ignored the accuracy is 0.
    rules: [accuracy.all-ignored]
    revision: master
    layer: {type: Accuracy, accuracy_param: {ignore_label: 7}}
    tops: 2
    bottoms:
      - [[-2.4, -2.8, 1.2], [1.7, -0.7, -1.5]]
      - [7, 7]
    expect: {tops: [0, [0, 0, 0]]}

  - name: master-nan-true-class
    why: A NaN score of the true class is a hit.
    rules: [accuracy.non-finite]
    revision: master
    layer: {type: Accuracy}
    bottoms:
      - [[5, .nan, 1], [5, 2, 1]]
      - [1, 1]
    expect: {tops: [0.5]}

  - name: master-nan-rival
    why: A NaN rival never wins.
    rules: [accuracy.non-finite]
    revision: master
    layer: {type: Accuracy}
    bottoms:
      - [[.nan, 2, 1], [.nan, 2, 3]]
      - [1, 1]
    expect: {tops: [0.5]}

  - name: master-infinite-tie
    why: Two infinite scores tie.
    rules: [accuracy.non-finite]
    revision: master
    layer: {type: Accuracy}
    bottoms:
      - [[.inf, .inf, 0], [.inf, 1, 0]]
      - [1, 0]
    expect: {tops: [0.5]}

  - name: master-top-0
    why: No class is among the top 0.
    rules: [accuracy.top-0]
    revision: master
    layer: {type: Accuracy, accuracy_param: {top_k: 0}}
    bottoms:
      - [[1, 2]]
      - [1]
    expect: {tops: [0]}
