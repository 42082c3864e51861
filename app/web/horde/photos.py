"""The photo of a real table that its map is drawn over."""

from base64 import b64decode, b64encode
from io import BytesIO

from PIL import Image

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say

LONGEST_SIDE = 2048  # pixels; the page shrinks a photo before it sends it


def as_stored(upload: bytes) -> str:
    """A JPEG made afresh, so that nothing but its pixels is kept."""
    jpeg = BytesIO()
    try:
        with Image.open(BytesIO(upload), formats=["JPEG", "PNG"]) as image:
            if max(image.size) > LONGEST_SIDE:
                raise ValueError
            image.convert("RGB").save(jpeg, "JPEG", quality=80)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        message = say("The photo must be a JPEG or a PNG of at most {n} pixels a side.", n=LONGEST_SIDE)
        raise InputError(message) from None
    return b64encode(jpeg.getvalue()).decode()


def as_jpeg(stored: str) -> bytes:
    try:
        return b64decode(stored)
    except ValueError:
        raise InputError(say("This file is damaged at {place}.", place="photo")) from None
