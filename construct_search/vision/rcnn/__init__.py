"""EuclidNet's Mask R-CNN. Only `diagrams` and `coco` can be imported without detectron2."""

import warnings

# Notices that detectron2 0.6 draws from newer libraries. A user can do nothing about them.
warnings.filterwarnings("ignore", "pkg_resources is deprecated")
warnings.filterwarnings("ignore", "torch.meshgrid")
