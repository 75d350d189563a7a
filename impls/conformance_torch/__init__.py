"""Caffe-exact layers for PyTorch, on any device and in the input's dtype.

Each layer is a function named as its file in `layers/` is, such as `softmax_with_loss`. `Layer` is a
module built from a layer's parameters, `Net` is a whole model, `Solver` trains it as Caffe does, and
`TorchPort` puts your own functions under test.
"""

from conformance_torch.layers.abs_val import abs_val
from conformance_torch.layers.accuracy import accuracy
from conformance_torch.layers.arg_max import arg_max
from conformance_torch.layers.batch_norm import batch_norm
from conformance_torch.layers.batch_reindex import batch_reindex
from conformance_torch.layers.bias import bias
from conformance_torch.layers.bnll import bnll
from conformance_torch.layers.clip import clip
from conformance_torch.layers.concat import concat
from conformance_torch.layers.contrastive_loss import contrastive_loss
from conformance_torch.layers.convolution import convolution
from conformance_torch.layers.crop import crop
from conformance_torch.layers.deconvolution import deconvolution
from conformance_torch.layers.dropout import dropout
from conformance_torch.layers.eltwise import eltwise
from conformance_torch.layers.elu import elu
from conformance_torch.layers.embed import embed
from conformance_torch.layers.euclidean_loss import euclidean_loss
from conformance_torch.layers.exp import exp
from conformance_torch.layers.filler import fill_
from conformance_torch.layers.filter import filter
from conformance_torch.layers.flatten import flatten
from conformance_torch.layers.hinge_loss import hinge_loss
from conformance_torch.layers.im2col import im2col
from conformance_torch.layers.infogain_loss import infogain_loss
from conformance_torch.layers.inner_product import inner_product
from conformance_torch.layers.log import log
from conformance_torch.layers.lrn import lrn
from conformance_torch.layers.lstm import lstm
from conformance_torch.layers.lstm_unit import lstm_unit
from conformance_torch.layers.multinomial_logistic_loss import multinomial_logistic_loss
from conformance_torch.layers.mvn import mvn
from conformance_torch.layers.parameter import parameter
from conformance_torch.layers.pooling import pooling
from conformance_torch.layers.power import power
from conformance_torch.layers.prelu import prelu
from conformance_torch.layers.reduction import reduction
from conformance_torch.layers.relu import relu
from conformance_torch.layers.reshape import reshape
from conformance_torch.layers.rnn import rnn
from conformance_torch.layers.scale import scale
from conformance_torch.layers.sigmoid import sigmoid
from conformance_torch.layers.sigmoid_cross_entropy_loss import sigmoid_cross_entropy_loss
from conformance_torch.layers.silence import silence
from conformance_torch.layers.slice import slice
from conformance_torch.layers.softmax import softmax
from conformance_torch.layers.softmax_with_loss import softmax_with_loss
from conformance_torch.layers.split import split
from conformance_torch.layers.spp import spp
from conformance_torch.layers.swish import swish
from conformance_torch.layers.tanh import tanh
from conformance_torch.layers.threshold import threshold
from conformance_torch.layers.tile import tile
from conformance_torch.module import Layer
from conformance_torch.net import Net
from conformance_torch.optimizer import Solver
from conformance_torch.port import TorchPort

__all__ = [
    "Layer",
    "Net",
    "Solver",
    "TorchPort",
    "abs_val",
    "accuracy",
    "arg_max",
    "batch_norm",
    "batch_reindex",
    "bias",
    "bnll",
    "clip",
    "concat",
    "contrastive_loss",
    "convolution",
    "crop",
    "deconvolution",
    "dropout",
    "eltwise",
    "elu",
    "embed",
    "euclidean_loss",
    "exp",
    "fill_",
    "filter",
    "flatten",
    "hinge_loss",
    "im2col",
    "infogain_loss",
    "inner_product",
    "log",
    "lrn",
    "lstm",
    "lstm_unit",
    "multinomial_logistic_loss",
    "mvn",
    "parameter",
    "pooling",
    "power",
    "prelu",
    "reduction",
    "relu",
    "reshape",
    "rnn",
    "scale",
    "sigmoid",
    "sigmoid_cross_entropy_loss",
    "silence",
    "slice",
    "softmax",
    "softmax_with_loss",
    "split",
    "spp",
    "swish",
    "tanh",
    "threshold",
    "tile",
]
