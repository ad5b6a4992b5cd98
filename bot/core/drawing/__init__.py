"""Colours, charts and a canvas for pictures. Only worker processes import matplotlib and Pillow."""
