"""Turns an uploaded picture into a small square portrait, without the file's metadata."""

import io
import warnings
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.core.errors import Refusal

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

SIDE = 192
MAX_PIXELS = 25_000_000
MAX_JPEG_PIXELS = 65_000_000
"""A camera's JPEG is decoded at an eighth of its size. Anything else is decoded whole."""
MAX_SIDE = 30_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def portrait_of(upload: bytes) -> bytes:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(upload), formats=FORMATS) as image:
            decodes_scaled = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
            max_pixels = MAX_JPEG_PIXELS if decodes_scaled else MAX_PIXELS
            if image.width * image.height > max_pixels:
                raise _too_large(max_pixels)
            if max(image.size) > MAX_SIDE:
                raise Refusal(f"That picture is over {MAX_SIDE:,} pixels long. Send a smaller one.")
            image.draft(None, (SIDE, SIDE))
            # Cropped above the middle, where a tall picture usually has the face.
            square = ImageOps.fit(_to_rgba(_upright(_downsampled(image))), (SIDE, SIDE), centering=(0.5, 0.25))
    except Image.DecompressionBombError:
        raise _too_large(MAX_JPEG_PIXELS) from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("I cannot read that file as a picture. Send a whole PNG, JPEG, WebP or GIF.") from None
    square.info.clear()
    png = io.BytesIO()
    square.save(png, "PNG", optimize=True)
    return png.getvalue()


def _too_large(max_pixels: int) -> Refusal:
    return Refusal(f"That picture has over {max_pixels // 1_000_000} million pixels. Send a smaller one.")


def _downsampled(image: "Picture") -> "Picture":
    """Done first, since rotating and converting each copy the picture. Leaves enough pixels for a smooth result."""
    from PIL import Image

    image.load()  # Now, since `_upright` would suppress an error in the pixels along with those in the EXIF.
    step = min(image.size) // (4 * SIDE)
    return image.resize((image.width // step, image.height // step), Image.Resampling.NEAREST) if step > 1 else image


def _upright(image: "Picture") -> "Picture":
    from PIL import ImageOps

    with suppress(Exception):  # Damaged EXIF makes Pillow raise errors of any type.
        return ImageOps.exif_transpose(image)
    return image


def _to_rgba(image: "Picture") -> "Picture":
    if not image.mode.startswith("I"):
        return image.convert("RGBA")
    import numpy as np
    from PIL import Image

    # Pillow would clip 16-bit grey at 255.
    levels = np.asarray(image)
    grey = Image.fromarray((levels >> 8).astype(np.uint8))
    grey.putalpha(Image.fromarray(levels != image.info.get("transparency", -1)))
    return grey.convert("RGBA")
