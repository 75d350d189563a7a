"""From a prototxt and a caffemodel to a `Net`."""
