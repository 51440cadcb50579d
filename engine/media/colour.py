"""Convert wide-gamut and HDR pictures to sRGB. Read as if they were sRGB already, they look washed out."""

import io
from contextlib import suppress
from functools import cache

import numpy as np
from PIL import Image, ImageCms, ImageFilter

# The codes of ITU-T H.273, which video and HEIC files both use.
PQ, HLG = 16, 18
BT2020, DISPLAY_P3 = 9, 12
# From linear light in these primaries to linear sRGB.
_TO_SRGB = {
    BT2020: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    DISPLAY_P3: [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]],
}
WHITE_NITS = 203  # The brightness of white paper in an HDR picture, by ITU-R BT.2408.
KNEE = 0.75  # Light up to this share of white is kept as it is. Brighter light is compressed into the rest.
TABLE_SIDE = 65  # The largest that Pillow takes.


def from_profile(image: Image.Image, profile: bytes | None) -> Image.Image:
    """An RGB picture in sRGB. A profile that is damaged, or is for another mode, is ignored, as browsers do."""
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")


def from_coded(image: Image.Image, primaries: int, transfer: int) -> Image.Image:
    """An RGB picture in sRGB, given the H.273 codes of its primaries and transfer function."""
    is_srgb = primaries not in _TO_SRGB and transfer not in (PQ, HLG)
    return image if is_srgb else image.filter(_table(primaries, transfer))


@cache
def _table(primaries: int, transfer: int) -> ImageFilter.Color3DLUT:
    """FFmpeg's scaler can tone-map too, but it takes seconds to build its table."""
    blue, green, red = np.meshgrid(*[np.linspace(0, 1, TABLE_SIDE, dtype=np.float32)] * 3, indexing="ij")
    light = _linear(np.stack([red, green, blue], axis=-1), transfer)
    light = (light @ np.transpose(_TO_SRGB.get(primaries, np.eye(3)))).clip(0)
    if transfer in (PQ, HLG):
        # All three channels are scaled by the brightest, which keeps the hue of a highlight.
        peak = light.max(axis=-1, keepdims=True).clip(KNEE)
        excess = (peak - KNEE) / (1 - KNEE)
        light *= (KNEE + (1 - KNEE) * excess / (1 + excess)) / peak
    coded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return ImageFilter.Color3DLUT(TABLE_SIDE, coded.clip(0, 1).astype(np.float32))


def _linear(signal: np.ndarray, transfer: int) -> np.ndarray:
    """Displayed light, where 1 is white. The HDR formulas are those of ITU-R BT.2100, HLG's for 1,000 nits."""
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        return 10_000 / WHITE_NITS * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
    if transfer == HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        luminance = scene @ np.array([0.2627, 0.6780, 0.0593])
        return 1000 / WHITE_NITS * scene * luminance[..., None] ** 0.2
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
