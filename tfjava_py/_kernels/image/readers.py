"""From the bytes of an image file to its pixels, shaped [frames, height, width, channels].

Each reader takes the number of channels wanted, 0 meaning those of the file.
"""

from __future__ import annotations

import io
import itertools
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from tfjava_py._kernels import Array, require
from tfjava_py.exceptions import TFInvalidArgumentException

_END_OF_JPEG = b"\xff\xd9"
_SRGB_GAMMA = 0.45455
_GREY_WEIGHTS = np.array([9797, 19234, 3737], np.uint32)  # libpng's, out of 2**15
_PNG_CHANNELS = {0: 1, 2: 3, 3: 3, 4: 2, 6: 4}  # by colour type
_PNG_PALETTE = 3
_PNG_COLOUR_CHUNKS = (b"tRNS", b"gAMA", b"sRGB")  # the optional ones that change the pixels


@contextmanager
def opened(data: bytes, format: str) -> Iterator[Any]:
    """Pillow's image. Whatever it finds wrong with the data becomes our error."""
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(io.BytesIO(data), formats=[format]) as image:
            yield image
    except TFInvalidArgumentException:
        raise
    except (
        OSError,
        SyntaxError,
        ValueError,
        EOFError,
        IndexError,
        struct.error,
        Image.DecompressionBombError,
    ) as error:
        cause = "its header cannot be read" if isinstance(error, UnidentifiedImageError) else error
        raise TFInvalidArgumentException(f"Invalid {format} data of {len(data)} bytes: {cause}") from error


def _with_channels(pixels: Array, channels: int) -> Array:
    """Repeat grey as colour, and add or drop alpha."""
    held = pixels.shape[-1]
    if channels in (0, held):
        return pixels
    result = np.full((*pixels.shape[:-1], channels), np.iinfo(pixels.dtype).max, pixels.dtype)
    result[..., :3] = pixels[..., : 1 if held < 3 else 3]
    if channels == 4 and held == 2:
        result[..., 3] = pixels[..., 1]
    return result


def read_jpeg(
    data: bytes,
    channels: int,
    *,
    ratio: int = 1,
    smooth: bool = True,
    fast: bool = True,
    recover: bool = False,
    least_fraction: float = 1,
) -> Array:
    """The rows that a truncated file lacks are black or, with `recover`, grey."""
    require(channels != 4, "A JPEG cannot be decoded to 4 channels")
    with opened(data + _END_OF_JPEG if recover else data, "JPEG") as image:
        mode = "L" if (channels or image.layers) == 1 else "RGB"
        image.draft(mode, (image.width / ratio, image.height / ratio))
        # Pillow has one switch for both the fast transform and blocky chroma.
        has_full_chroma = mode == "L" or len({layer[1:3] for layer in image.layer}) == 1
        image.decoderconfig = (ratio, int(fast if has_full_chroma else not smooth))
        try:
            image.load()
            good = image.height
        except OSError:
            image.tile = []
            good = (image.getbbox() or (0,))[-1]
            if good < max(min(least_fraction, 1) * image.height, 1):
                raise
        pixels = np.atleast_3d(np.array(image if image.mode == mode else image.convert(mode)))
    pixels[good:] = 0
    return pixels[None]


def _deep_png(data: bytes, channels: int) -> Array:
    """Pillow keeps only the high bytes of 16-bit colour, so a second pass reads the low ones."""

    def unpacked(raw_mode: str) -> Array:
        with opened(data, "PNG") as image:
            image.tile = [tile._replace(args=raw_mode) for tile in image.tile]
            return np.atleast_3d(np.asarray(image))

    if channels <= 2:
        return (unpacked("I;16B") if channels == 1 else unpacked("RGBA").view(">u2")).astype(np.uint16)
    mode = "RGBA"[:channels]
    return np.asarray(unpacked(f"{mode};16B").astype(np.uint16) << 8 | unpacked(f"{mode};16L"))


def _grey(pixels: Array, gamma: float) -> Array:
    """As libpng mixes colours: in linear light, if the file says how it was encoded."""
    top, colour = np.iinfo(pixels.dtype).max, pixels[..., :3]
    if abs(gamma - 1) <= 0.05:
        grey = colour @ _GREY_WEIGHTS + (0 if top == 255 else 2**14) >> 15
    else:
        light = np.rint(np.rint((colour / top) ** (1 / gamma) * top) @ _GREY_WEIGHTS / 2**15)
        grey = np.where(np.ptp(colour, axis=-1), np.rint((light / top) ** gamma * top), colour[..., 0])
    return np.asarray(grey[..., None], pixels.dtype)


def read_png(data: bytes, channels: int) -> Array:
    """uint16 if the file has 16 bits, and otherwise uint8."""
    try:
        return _png_pixels(data, channels)
    except TFInvalidArgumentException:
        # Pillow refuses a large or damaged comment or colour profile, which libpng passes over.
        with suppress(TFInvalidArgumentException):
            return _png_pixels(_without_metadata(data), channels)
        raise


def _without_metadata(png: bytes) -> bytes:
    kept, start = [png[:8]], 8
    while start < len(png):
        name, end = png[start + 4 : start + 8], start + 12 + int.from_bytes(png[start : start + 4])
        if name in _PNG_COLOUR_CHUNKS or not name[:1].islower():  # a capital marks a chunk as essential
            kept.append(png[start:end])
        start = end
    return b"".join(kept)


def _png_pixels(data: bytes, channels: int) -> Array:
    with opened(data, "PNG") as image:
        depth, kind = data[24:26]
        require(kind in _PNG_CHANNELS and data[12:16] == b"IHDR", "Invalid PNG data: it lacks a header")
        clear = image.info.get("transparency")
        gamma = _SRGB_GAMMA if "srgb" in image.info else image.info.get("gamma") or 1
        if kind == _PNG_PALETTE:
            pixels = np.asarray(image.convert("RGB" if clear is None else "RGBA"))
        elif depth == 16:
            pixels = _deep_png(data, _PNG_CHANNELS[kind])
        else:
            pixels = np.atleast_3d(np.asarray(image.convert("L") if depth == 1 else image))
    if channels == 4 and pixels.shape[-1] % 2 and clear is not None:
        clear = np.multiply(clear, 255 // (2**depth - 1) if depth in (2, 4) else 1)
        alpha = (pixels != clear).any(axis=-1) * pixels.dtype.type(np.iinfo(pixels.dtype).max)
        pixels = np.dstack([pixels, alpha])
    if channels == 1 and pixels.shape[-1] > 2:
        pixels = _grey(pixels, gamma)
    return _with_channels(pixels, channels)[None]


def _frames(image: Any, most: int | None) -> Iterator[Any]:
    from PIL import ImageSequence

    return itertools.islice(ImageSequence.Iterator(image), most)


def read_gif(data: bytes, channels: int, most_frames: int | None) -> Array:
    """As in TensorFlow, each frame is painted over the one before it, and the first over black."""
    require(channels in (0, 3), f"channels must be 0 or 3 for a GIF, but is {channels}")
    with opened(data, "GIF") as image:
        canvas, frames = np.zeros((image.height, image.width, 3), np.uint8), []
        for frame in _frames(image, most_frames):
            left, top, right, bottom = frame.dispose_extent
            patch = np.asarray(frame.convert("RGBA"))[top:bottom, left:right]
            np.copyto(canvas[top:bottom, left:right], patch[..., :3], where=patch[..., 3:] > 0)
            frames.append(canvas.copy())
            frame.dispose = None
    return np.stack(frames)


def read_webp(data: bytes, channels: int, most_frames: int | None) -> Array:
    with opened(data, "WEBP") as image:
        mode = "RGBA" if image.is_animated else image.mode
        require(channels in (0, len(mode)), f"This WebP image has {len(mode)} channels, not {channels}")
        return np.stack([np.asarray(frame.convert(mode)) for frame in _frames(image, most_frames)])


def read_bmp(data: bytes, channels: int) -> Array:
    """The stored bytes, as in TensorFlow. Pillow would drop the alpha of most files that have one."""
    require(channels != 1, "channels must be 0, 3 or 4 for a BMP, but is 1")
    require(len(data) >= 32, f"Invalid BMP data: {len(data)} bytes do not hold a header")
    start, width, height, bits = struct.unpack_from("<10xI4xii2xH", data)
    require(bits in (8, 24, 32), f"A BMP must have 8, 24 or 32 bits for each pixel, but has {bits}")
    require(width > 0 and height, f"Invalid BMP data: its size is {width} by {height}")
    held = bits // 8
    stride = (width * held + 3) // 4 * 4
    needed = start + stride * abs(height)
    require(len(data) >= needed, f"Invalid BMP data: it needs {needed} bytes, but has {len(data)}")
    pixels = np.ndarray((abs(height), width, held), np.uint8, data, start, (stride, held, 1))
    pixels = pixels[:: -1 if height > 0 else 1].take([2, 1, 0, 3][:held] if held > 1 else [0], axis=2)
    return _with_channels(pixels, channels)[None]
