cases:
  - name: many-classes
    why: Each label is the last class that counts as a hit or the first that does not, so no class may be lost or
      counted twice.
    rules: [accuracy.forward]
    matrix:
      s:
        - {id: 11x8-top1, shape: [11, 8], top_k: 1, labels: [5, 0, 3, 3, 1, 5, 2, 4, 5, 2, 4]}
        - {id: 11x16-top3, shape: [11, 16], top_k: 3, labels: [1, 13, 10, 12, 12, 1, 15, 8, 6, 10, 11]}
        - {id: 20x19-top1, shape: [20, 19], top_k: 1, labels: [14, 1, 2, 1, 6, 7, 7, 12, 16, 9, 0, 4, 11, 6, 14, 7, 10,
          15, 5, 0]}
        - {id: 11x19-top9, shape: [11, 19], top_k: 9, labels: [6, 4, 6, 7, 9, 13, 0, 8, 16, 17, 4]}
        - {id: 20x31-top1, shape: [20, 31], top_k: 1, labels: [23, 16, 12, 26, 18, 29, 11, 26, 4, 28, 12, 20, 22, 15, 2,
          9, 8, 30, 3, 18]}
        - {id: 20x70-top1, shape: [20, 70], top_k: 1, labels: [68, 64, 5, 13, 66, 43, 9, 55, 52, 2, 37, 41, 18, 6, 35,
          27, 47, 58, 3, 17]}
        - {id: 11x70-top5, shape: [11, 70], top_k: 5, labels: [48, 31, 37, 21, 30, 61, 15, 13, 26, 42, 37]}
        - {id: 11x70-top35, shape: [11, 70], top_k: 35, labels: [62, 36, 56, 12, 18, 4, 28, 21, 39, 23, 35]}
        - {id: 20x263-top1, shape: [20, 263], top_k: 1, labels: [60, 48, 221, 171, 229, 26, 238, 30, 135, 22, 114, 162,
          220, 151, 163, 224, 74, 84, 120, 82]}
        - {id: 11x263-top130, shape: [11, 263], top_k: 130, labels: [205, 236, 102, 105, 28, 110, 207, 208, 182, 248,
          21]}
        - {id: 11x1000-top1, shape: [11, 1000], top_k: 1, labels: [466, 735, 37, 647, 743, 670, 422, 151, 416, 956,
          324]}
        - {id: 11x1000-top5, shape: [11, 1000], top_k: 5, labels: [227, 903, 158, 269, 220, 904, 903, 160, 918, 877,
          667]}
        - {id: 8x1031-top520, shape: [8, 1031], top_k: 520, labels: [219, 504, 107, 509, 931, 564, 63, 695]}
        - {id: 5x4111-top5, shape: [5, 4111], top_k: 5, labels: [4048, 3324, 2468, 2023, 2291]}
        - {id: 5x4111-top2100, shape: [5, 4111], top_k: 2100, labels: [2639, 59, 3197, 3231, 2941]}
        - {id: 1x70001-top35000, shape: [1, 70001], top_k: 35000, labels: [23520]}
    layer: {type: Accuracy, accuracy_param: {top_k: $s.top_k}}
    bottoms: [{shape: $s.shape, uniform: {min: -4, max: 4}}, $s.labels]

  - name: late-ties
    why: Equal scores lie in different blocks of classes, and the labels are among the last of them.
    rules: [accuracy.forward]
    matrix:
      s:
        - {id: 11x19-top1, shape: [11, 19], top_k: 1, labels: [13, 8, 17, 12, 16, 15, 17, 17, 18, 17, 15]}
        - {id: 11x70-top1, shape: [11, 70], top_k: 1, labels: [68, 66, 69, 69, 65, 68, 67, 64, 67, 69, 65]}
        - {id: 11x70-top5, shape: [11, 70], top_k: 5, labels: [63, 55, 43, 60, 48, 61, 55, 53, 58, 51, 48]}
        - {id: 11x263-top1, shape: [11, 263], top_k: 1, labels: [261, 258, 252, 261, 259, 257, 262, 259, 261, 261, 258]}
        - {id: 8x1031-top1, shape: [8, 1031], top_k: 1, labels: [1024, 1027, 1029, 1029, 1028, 1030, 1028, 1026]}
        - {id: 8x1031-top5, shape: [8, 1031], top_k: 5, labels: [1022, 1007, 1019, 1013, 1012, 1012, 1016, 1013]}
        - {id: 1x66001-top1, shape: [1, 66001], top_k: 1, labels: [66000]}
    layer: {type: Accuracy, accuracy_param: {top_k: $s.top_k}}
    bottoms: [{shape: $s.shape, choice: [0, 1, 2]}, $s.labels]

  - name: position-blocks
    why: Hits are counted over many blocks of positions, for packed and for unpacked classes.
    rules: [accuracy.forward]
    matrix:
      p: [{top_k: 1}, {top_k: 2}]
      s: [{n: 37, c: 3, h: 1, w: 1}, {n: 263, c: 4, h: 1, w: 1}, {n: 1100, c: 3, h: 1, w: 1}, {n: 2, c: 8, h: 7, w: 11},
        {n: 2, c: 16, h: 9, w: 15}, {n: 2, c: 21, h: 17, w: 31}, {n: 2, c: 3, h: 67, w: 70}]
    layer: {type: Accuracy, accuracy_param: {top_k: $p.top_k}}
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -4, max: 4}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c}}

  - name: large-counts-per-class
    why: Each class keeps its own counts, past 8 bits of classes and of hits.
    rules: [accuracy.forward]
    matrix:
      s: [{n: 2, c: 19, h: 9, w: 15, top_k: 5}, {n: 3, c: 3, h: 37, w: 41, top_k: 1},
        {n: 263, c: 300, h: 1, w: 1, top_k: 150}, {n: 70, c: 8, h: 1, w: 1, top_k: 2}]
    layer: {type: Accuracy, accuracy_param: {top_k: $s.top_k, ignore_label: -1}}
    tops: 2
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -4, max: 4}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c, ignore: -1}}

  - name: past-16-bits
    why: More than 65,536 positions count, and more than that many are hits.
    rules: [accuracy.forward]
    layer: {type: Accuracy, accuracy_param: {top_k: 2, ignore_label: 255}}
    tops: 2
    bottoms:
      - {shape: [1, 3, 331, 337], uniform: {min: -1, max: 1}}
      - {shape: [1, 331, 337], labels: {classes: 3, ignore: 255, share: 0.05}}

  - name: boxes
    why: Detectors score the classes along the last axis.
    rules: [accuracy.forward]
    layer: {type: Accuracy, accuracy_param: {axis: 2, top_k: 5}}
    bottoms: [{shape: [2, 263, 21], uniform: {min: -1, max: 1}}, {shape: [2, 263], labels: {classes: 21}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [accuracy.forward]
    matrix:
      e: [{n: 2, c: 5, h: 4, w: 6}, {n: 3, c: 5, h: 7, w: 9}, {n: 1, c: 5, h: 2, w: 3}, {n: 4, c: 5, h: 3, w: 4},
        {n: 2, c: 4, h: 5, w: 6}]
    layer: {type: Accuracy, accuracy_param: {ignore_label: 255, top_k: 2}}
    tops: 2
    after:
      - {shape: [$e.n, $e.c, $e.h, $e.w], uniform: {min: -3, max: 3}}
      - {shape: [$e.n, $e.h, $e.w], labels: {classes: $e.c, ignore: 255}}
    bottoms: [{shape: [2, 5, 4, 6], uniform: {min: -3, max: 3}}, {shape: [2, 4, 6], labels: {classes: 5, ignore: 255}}]

  - name: called-again-with-many-classes
    why: The counts of each class start from zero in every call, however many classes there are.
    rules: [accuracy.forward]
    matrix: {c: [21, 70]}
    layer: {type: Accuracy, accuracy_param: {top_k: 9}}
    tops: 2
    after: [{shape: [2, $c, 9, 11], uniform: {min: -3, max: 3}}, {shape: [2, 9, 11], labels: {classes: $c}}]
    bottoms: [{shape: [2, $c, 9, 11], uniform: {min: -3, max: 3}}, {shape: [2, 9, 11], labels: {classes: $c}}]
