cases:
  - name: scale-cancels
    why: The mean square is 10, so the scale is 0 and the top infinite. Dividing alpha first leaves it below 0, and gives NaN.
    layer: {type: LRN, lrn_param: {local_size: 7, alpha: -0.1, norm_region: WITHIN_CHANNEL}}
    bottoms: [[[[[20, 9, 3]]]]]
