import io

import pytest
from PIL import Image

from bot.arena.fighters.picture import SIDE, portrait_of
from bot.core.errors import Refusal


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGBA"), ("JPEG", "CMYK"), ("WEBP", "RGB"), ("GIF", "P")])
@pytest.mark.parametrize("size", [(1, 1), (900, 40), (300, 700)])
def test_any_picture_becomes_a_small_square(kind, mode, size):
    result = Image.open(io.BytesIO(portrait_of(saved(Image.new(mode, size), kind))))
    assert (result.format, result.size) == ("PNG", (SIDE, SIDE))


@pytest.mark.parametrize(
    ("kind", "width", "height"), [("JPEG", 400, 400), ("JPEG", 9248, 6936), ("PNG", 4032, 3024), ("WEBP", 1600, 1600)]
)
def test_a_phones_photo_is_turned_upright_and_loses_its_metadata(kind, width, height):
    photo, exif = Image.new("L", (width, height), "black"), Image.Exif()
    photo.paste("white", (0, 0, width // 2, height))
    exif[0x0112], exif[0x010F] = 6, "A phone"  # Held on its side; the camera's maker.
    png = portrait_of(saved(photo, kind, exif=exif))
    result = Image.open(io.BytesIO(png)).convert("L")
    assert result.getpixel((SIDE - 5, 5)) > 200 > 50 > result.getpixel((5, SIDE - 5))
    assert b"A phone" not in png


@pytest.mark.parametrize(
    "data", [b"text", saved(Image.effect_noise((90, 90), 9))[:200], saved(Image.new("L", (9, 9)), "BMP")], ids=len
)
def test_a_file_that_is_not_a_whole_picture_is_refused(data):
    with pytest.raises(Refusal, match="PNG, JPEG, WebP or GIF"):
        portrait_of(data)


@pytest.mark.parametrize(
    ("kind", "size", "cause"),
    [("PNG", (7000, 7000), "25 million"), ("JPEG", (5001, 5000), "25 million"), ("PNG", (1, 30_001), "pixels long")],
)
def test_an_absurd_picture_is_refused_from_its_header(kind, size, cause):
    with pytest.raises(Refusal, match=cause):
        portrait_of(saved(Image.new("1", size), kind, progressive=True)[:1000])


def test_too_many_pixels_are_refused():
    with pytest.raises(Refusal, match="over 25 million pixels"):
        portrait_of(saved(Image.new("1", (5001, 5000))))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_picture_with_damaged_exif_is_still_used(kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F], exif[0x011A] = 6, "A phone", 72.0
    whole = exif.tobytes()
    for place in range(len(b"Exif\0\0"), len(whole)):
        for byte in (b"\x02", b"\x07", b"\xff"):
            assert portrait_of(saved(Image.new("RGB", (2, 2)), kind, exif=whole[:place] + byte + whole[place + 1 :]))


@pytest.mark.parametrize(
    ("level", "pixel"), [(0, (0, 0, 0, 255)), (20_000, (78, 78, 78, 255)), (65_535, (255,) * 4), (300, (0, 0, 0, 0))]
)
def test_16_bit_grey_keeps_its_shades_and_its_transparency(level, pixel):
    png = portrait_of(saved(Image.new("I;16", (9, 9), level), transparency=300))
    assert Image.open(io.BytesIO(png)).getpixel((5, 5)) == pixel
