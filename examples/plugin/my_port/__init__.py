"""A first attempt at SoftmaxWithLoss in PyTorch. It looks right, and breaks several of Caffe's rules."""

from torch.nn.functional import cross_entropy

from conformance_torch import TorchPort

port = TorchPort("my-port")


@port.layer("SoftmaxWithLoss")
def loss(call, scores, labels):
    param = call.layer.loss_param
    scores = scores.movedim(call.layer.softmax_param.axis, -1)
    ignore = param.ignore_label if param.HasField("ignore_label") else -100
    return cross_entropy(scores.reshape(-1, scores.shape[-1]), labels.flatten().long(), ignore_index=ignore)
