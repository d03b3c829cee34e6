"""EuclidNet's Mask R-CNN. Only `diagrams` and `coco` can be imported without detectron2."""
