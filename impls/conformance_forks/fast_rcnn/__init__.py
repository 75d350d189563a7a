"""Fast R-CNN, whose ROIPooling also serves Faster R-CNN."""

from conformance import Fork

FORK = Fork(
    __name__, "rbgirshick/caffe-fast-rcnn", "4115385deb3b907fcd428ac0ab53b694d741a3c4", {"ROIPooling": "roi_pooling"}
)
