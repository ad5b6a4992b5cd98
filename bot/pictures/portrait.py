"""A member's picture as a small square, which keeps none of the file's metadata."""

import io
import warnings
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.refusal import Refusal

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

SIDE = 192
MOST_PIXELS = 50_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def portrait_of(upload: bytes) -> bytes:
    from PIL import Image, ImageOps

    too_large = Refusal(f"That picture has over {MOST_PIXELS // 1_000_000} million pixels. Send a smaller one.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(upload), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.draft(None, (SIDE, SIDE))
            # Above the middle, where a tall picture has its face.
            square = ImageOps.fit(_in_colour(_upright(image)), (SIDE, SIDE), centering=(0.5, 0.25))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("I cannot read that file as a picture. Send a whole PNG, JPEG, WebP or GIF.") from None
    square.info.clear()
    png = io.BytesIO()
    square.save(png, "PNG", optimize=True)
    return png.getvalue()


def _upright(image: "Picture") -> "Picture":
    from PIL import ImageOps

    image.load()  # First, so that damaged pixels are not passed over as well.
    with suppress(Exception):  # Damaged EXIF makes Pillow raise errors of any type.
        return ImageOps.exif_transpose(image)
    return image


def _in_colour(image: "Picture") -> "Picture":
    if not image.mode.startswith("I"):
        return image.convert("RGBA")
    import numpy as np
    from PIL import Image

    # Pillow would clip 16-bit grey at 255.
    levels = np.asarray(image)
    grey = Image.fromarray((levels >> 8).astype(np.uint8))
    grey.putalpha(Image.fromarray(levels != image.info.get("transparency", -1)))
    return grey.convert("RGBA")
