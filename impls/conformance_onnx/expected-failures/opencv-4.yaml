# Where OpenCV 4.14 gets the graphs of `onnx-inference` wrong, under the profile inference.
failures:
  - rule: pooling.average-padding
    reason: OpenCV's AveragePool ignores count_include_pad, and counts the padding only if PyTorch wrote the graph.
  - rule: spp.average-padding
    reason: OpenCV's AveragePool ignores count_include_pad, and counts the padding only if PyTorch wrote the graph.
  - rule: lrn.within-divisor
    reason: OpenCV's AveragePool ignores count_include_pad, and counts the padding only if PyTorch wrote the graph.
  - rule: deconvolution.dilation
    reason: OpenCV's ConvTranspose leaves the dilation out of the size of its output.
  - case:
      - deconvolution/half-a-pad[pad=(h=1)]
      - deconvolution/half-a-pad[pad=(w=1)]
      - deconvolution/pad-1
      - deconvolution/pad-h-and-w
      - deconvolution/square[kernel=1,stride=1,pad=1]
      - deconvolution/two-pads
    status: [fail, crash]
    reason: With a 1x1 kernel and a pad, OpenCV's ConvTranspose writes past the end of its output.
  - case:
      - bnll/large[x=100]
      - bnll/large[x=1e+30]
      - bnll/wide-range
    check: forward
    reason: OpenCV's Softplus overflows to infinity for inputs above 88.
  - case:
      - reduction/every-axis[operation=ASUM,axis=-4]
      - reduction/every-axis[operation=MEAN,axis=-4]
      - reduction/every-axis[operation=SUM,axis=-4]
      - reduction/every-axis[operation=SUMSQ,axis=-4]
      - reduction/everything-by-default[shape=2x1x3x2]
      - reduction/everything-by-default[shape=2x3]
      - reduction/mean-of-all-axes
      - reduction/sizes[p=(op=ASUM),s=(shape=2x3x37x47)]
      - reduction/sizes[p=(op=MEAN),s=(shape=2x3x37x47)]
      - reduction/sizes[p=(op=SUM),s=(shape=2x3x37x47)]
      - reduction/sizes[p=(op=SUMSQ),s=(shape=2x3x37x47)]
    status: [fail, crash]
    reason: OpenCV crashes on a reduction that names every axis and keeps none.
  - case:
      - reduction/unit-axes[operation=ASUM,shape=1x3x1]
      - reduction/unit-axes[operation=SUMSQ,shape=1x3x1]
    check: forward
    reason: Over axes of size 1, OpenCV's ReduceL1 and ReduceSumSquare return their input as it is.
  - case:
      - reduction/coefficients[operation=ASUM,coeff=-1.5]
      - reduction/coefficients[operation=ASUM,coeff=0.01]
      - reduction/coefficients[operation=MEAN,coeff=-1.5]
      - reduction/coefficients[operation=MEAN,coeff=0.01]
      - reduction/coefficients[operation=SUM,coeff=-1.5]
      - reduction/coefficients[operation=SUM,coeff=0.01]
      - reduction/coefficients[operation=SUMSQ,coeff=-1.5]
      - reduction/coefficients[operation=SUMSQ,coeff=0.01]
      - reduction/sizes[p=(op=ASUM),s=(shape=263x9,axis=1)]
      - reduction/sizes[p=(op=ASUM),s=(shape=3x16,axis=1)]
      - reduction/sizes[p=(op=ASUM),s=(shape=3x263,axis=1)]
      - reduction/sizes[p=(op=ASUM),s=(shape=5x31,axis=1)]
      - reduction/sizes[p=(op=MEAN),s=(shape=263x9,axis=1)]
      - reduction/sizes[p=(op=MEAN),s=(shape=3x16,axis=1)]
      - reduction/sizes[p=(op=MEAN),s=(shape=3x263,axis=1)]
      - reduction/sizes[p=(op=MEAN),s=(shape=5x31,axis=1)]
      - reduction/sizes[p=(op=SUM),s=(shape=263x9,axis=1)]
      - reduction/sizes[p=(op=SUM),s=(shape=3x16,axis=1)]
      - reduction/sizes[p=(op=SUM),s=(shape=3x263,axis=1)]
      - reduction/sizes[p=(op=SUM),s=(shape=5x31,axis=1)]
      - reduction/sizes[p=(op=SUMSQ),s=(shape=263x9,axis=1)]
      - reduction/sizes[p=(op=SUMSQ),s=(shape=3x16,axis=1)]
      - reduction/sizes[p=(op=SUMSQ),s=(shape=3x263,axis=1)]
      - reduction/sizes[p=(op=SUMSQ),s=(shape=5x31,axis=1)]
    check: forward
    reason: OpenCV's product of a reduction's vector and a number repeats the first value.
  - case:
      - mvn/long-items[shape=1x67x31x33]
      - mvn/long-items[shape=2x1031x1x1]
      - mvn/long-items[shape=37x5x2x3]
      - mvn/other-parameters[p=(across=true),shape=2x16x7x11]
      - mvn/other-parameters[p=(across=true),shape=2x70x5x13]
      - mvn/other-parameters[p=(across=true),shape=5x19x3x5]
      - mvn/other-parameters[p=(across=true,variance=false),shape=2x16x7x11]
      - mvn/other-parameters[p=(across=true,variance=false),shape=2x70x5x13]
      - mvn/other-parameters[p=(across=true,variance=false),shape=5x19x3x5]
      - mvn/samples[shape=2x3x2x3,variance=false]
      - mvn/samples[shape=2x3x2x3,variance=true]
      - mvn/samples[shape=3x4x1x1,variance=false]
      - mvn/samples[shape=3x4x1x1,variance=true]
      - reduction/called-again
      - reduction/every-axis[operation=ASUM,axis=-3]
      - reduction/every-axis[operation=ASUM,axis=1]
      - reduction/every-axis[operation=MEAN,axis=-3]
      - reduction/every-axis[operation=MEAN,axis=1]
      - reduction/every-axis[operation=SUM,axis=-3]
      - reduction/every-axis[operation=SUM,axis=1]
      - reduction/every-axis[operation=SUMSQ,axis=-3]
      - reduction/every-axis[operation=SUMSQ,axis=1]
      - reduction/sizes[p=(op=ASUM),s=(shape=2x19x5x13,axis=1)]
      - reduction/sizes[p=(op=MEAN),s=(shape=2x19x5x13,axis=1)]
      - reduction/sizes[p=(op=SUM),s=(shape=2x19x5x13,axis=1)]
      - reduction/sizes[p=(op=SUMSQ),s=(shape=2x19x5x13,axis=1)]
    check: forward
    reason: OpenCV's reductions over three neighbouring axes can add up the wrong values.
  - case:
      - batch_reindex/called-again
      - batch_reindex/every-rank
      - batch_reindex/large-indices
      - batch_reindex/non-finite
      - batch_reindex/other-batch-size
      - batch_reindex/repeated-row[indices=0x1x0]
      - batch_reindex/repeated-row[indices=1x1]
      - batch_reindex/repeated-row[indices=1x1x1x0]
      - batch_reindex/rotation
      - batch_reindex/sampling
      - batch_reindex/sizes
      - batch_reindex/thousands-of-repeats
      - batch_reindex/unused-row[indices=(0)]
      - batch_reindex/unused-row[indices=(2)]
      - batch_reindex/unused-row[indices=2x1]
      - embed/bias-by-default
      - embed/large-indices[s=300]
      - embed/large-indices[s=5003]
      - embed/large-indices[s=70001]
      - embed/large-vocabulary
      - embed/long-sums
      - embed/many-repeats
      - embed/same-index-twice
      - embed/shapes[shape=(),rows=1,bias=false]
      - embed/shapes[shape=(),rows=1,bias=true]
      - embed/shapes[shape=(),rows=7,bias=false]
      - embed/shapes[shape=(),rows=7,bias=true]
      - embed/shapes[shape=(6),rows=1,bias=false]
      - embed/shapes[shape=(6),rows=1,bias=true]
      - embed/shapes[shape=(6),rows=7,bias=false]
      - embed/shapes[shape=(6),rows=7,bias=true]
      - embed/sizes[s=(shape=(19),rows=37,out=19)]
      - embed/sizes[s=(shape=(263),rows=1031,out=67)]
      - embed/sizes[s=(shape=(263),rows=50,out=3)]
      - embed/sizes[s=(shape=(3),rows=4,out=1031)]
      - embed/sizes[s=(shape=(37),rows=300,out=8)]
      - embed/sizes[s=(shape=(4),rows=7,out=263,bias=false)]
      - embed/square-weights
      - embed/two-indices
      - embed/without-bias
    check: forward
    reason: OpenCV 4 holds an input with fewer than two axes as a column, so Gather's output has axes too many.
  - case:
      - bias/axis-0
      - bias/from-a-bottom
      - bias/unused-filler
      - euclidean_loss/vectors
      - scale/axis-0
      - scale/bias-beside-a-bottom
      - scale/from-a-bottom
      - scale/unused-filler
      - sigmoid_cross_entropy_loss/any-shape[shape=(5)]
    check: forward
    reason: OpenCV 4 holds an input with fewer than two axes as a column, and broadcasts it against a row.
