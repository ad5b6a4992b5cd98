"""/shop: buying, selling and packing gear."""
