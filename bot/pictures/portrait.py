"""A member's picture as a small square, which keeps none of the file's metadata."""

import io
import warnings

from bot.refusal import Refusal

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
            square = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGBA"), (SIDE, SIDE), centering=(0.5, 0.25))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("I cannot read that file as a picture. Send a whole PNG, JPEG, WebP or GIF.") from None
    square.info.clear()
    png = io.BytesIO()
    square.save(png, "PNG", optimize=True)
    return png.getvalue()
