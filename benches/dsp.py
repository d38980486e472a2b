"""Spectra, images, and long and recursive filters: beside PyTorch and CuPy, or SciPy on a CPU."""

import statistics
from typing import Any

import numpy as np
import peers
from clvec import Vector
from cpu import on_host
from peers import COMPILE, CUPY, TORCH
from race import OPTIONS, ROWS, Entry, Goal, label, race, stored
from scipy import fft, signal
from signals import centred

FRAME, HOP, TAPS, SAME = 1024, 512, 4096, 1
LENGTHS = [*(1 << bits for bits in range(6, 21, 2)), 1000, 4099, 44100]
WINDOW = signal.get_window("hann", FRAME).astype("f")
SECTIONS = signal.butter(8, 0.2, output="sos").astype("f")


def _ours(method: str, *arguments: Any) -> Entry:
    y = Vector(kind="Vector" if method == "Welch" else "Matrix")
    operands = [Vector(a) if isinstance(a, np.ndarray) else a for a in arguments]
    return stored(y, y.step(method, *operands))


def _densities(xp: Any, x: Any, window: Any) -> Any:
    if xp.__name__ == "torch":
        frames = x.unfold(0, FRAME, HOP)
    else:
        shape, strides = ((len(x) - FRAME) // HOP + 1, FRAME), (HOP * x.itemsize, x.itemsize)
        frames = xp.lib.stride_tricks.as_strided(x, shape, strides)
    bins = xp.fft.rfft(frames * window)
    power = (bins.real**2 + bins.imag**2) * (2 / (0.375 * FRAME))
    power[:, :: FRAME // 2] /= 2
    return power


def _convolved(xp: Any, x: Any, taps: Any) -> Any:
    if xp.__name__ == "cupy":
        return _cupy_signal().oaconvolve(x, taps)
    outputs, size = len(x) + TAPS - 1, 8 * TAPS
    hop = size - TAPS + 1
    blocks = xp.nn.functional.pad(x, (TAPS - 1, size)).unfold(0, size, hop)
    filtered = xp.fft.irfft(xp.fft.rfft(blocks) * xp.fft.rfft(taps, size))
    return filtered[:, TAPS - 1 :].reshape(-1)[:outputs]


def _blurred(xp: Any, image: Any, kernel: Any) -> Any:
    if xp.__name__ == "cupy":
        return _cupy_signal().convolve2d(image, kernel, "same")
    return xp.conv2d(image[None, None], kernel.flip(0, 1)[None, None], padding="same")


def _cosines(_: Any, x: Any) -> Any:
    import cupyx.scipy.fft

    return cupyx.scipy.fft.dct(x, norm="ortho")


def _cupy_signal() -> Any:
    import cupyx.scipy.signal

    return cupyx.scipy.signal


def transforms_on_a_gpu() -> None:
    for dtype in "FD":
        numbers, first = centred(1 << 25, dtype), len(ROWS)
        for length in LENGTHS:
            x = numbers[: len(numbers) // length * length].reshape(-1, length)
            others = peers.entries((TORCH, CUPY), lambda xp, x: xp.fft.fft(x), x)
            race(f"FFT, {len(x)} x {length} {label(dtype)}", _ours("FFT", x), others, Goal(0.7))
        if OPTIONS.has_peers:
            times = [row.seconds for row in ROWS[first:]]
            mean = statistics.geometric_mean(min(t[TORCH], t[CUPY]) / t["clvec"] for t in times)
            print(f"    geometric mean {mean:.3f} (target 0.95)")
    x = centred((4096, 4096), "F")
    others = peers.entries((TORCH, CUPY), lambda xp, x: xp.fft.fft2(x), x)
    race("FFT2D, 4096 x 4096 complex f32", _ours("FFT2D", x), others, Goal(0.9))


def on_a_gpu() -> None:
    def row(name: str, ours: Entry, others: list[Entry], *goals: Goal) -> None:
        race(f"{name} f32", ours, others, *goals, tolerance=1e-4)

    names = TORCH, COMPILE, CUPY
    x, taps = centred(1 << 26, "f"), centred(TAPS, "f")
    others = peers.entries(names, _densities, x, WINDOW)
    row("Spectrogram, 2^26", _ours("Spectrogram", x, FRAME, HOP, 1.0), others, Goal(2))
    others = peers.entries(names, lambda *operands: _densities(*operands).mean(0), x, WINDOW)
    row("Welch, 2^26", _ours("Welch", x, FRAME, HOP, 1.0), others, Goal(2))
    others = peers.entries(names, _convolved, x, taps)
    row(f"ConvolveFFT, {TAPS} taps, 2^26", _ours("ConvolveFFT", x, taps), others, Goal(2))

    # Or PyTorch would round the operands to 11 bits.
    if OPTIONS.has_peers:
        peers.load(TORCH).xp.backends.cudnn.allow_tf32 = False
    image = x.reshape(8192, 8192)
    for side, goals in (3, [Goal(0.5, ("copy",))]), (7, []):
        kernel = centred((side, side), "f")
        others = [*peers.entries(names, _blurred, image, kernel), peers.copy_limit(2 * x.nbytes)]
        ours = _ours("Convolve2D", image, kernel, SAME)
        row(f"Convolve2D, {side} x {side}, 8192 x 8192", ours, others, Goal(2, names), *goals)

    for rows in image, x.reshape(-1, 8):
        others = peers.entries((CUPY,), _cosines, rows)
        row(f"DCT, {len(rows)} x {rows.shape[1]}", _ours("DCT", rows), others)

    for channels in 1, 1024:
        data = x.reshape(channels, -1), SECTIONS
        others = peers.entries((CUPY,), lambda _, x, sos: _cupy_signal().sosfilt(sos, x), *data)
        name = f"IIRFilter, 4 sections, {channels} x {len(x) // channels}"
        row(name, _ours("IIRFilter", *data), others, Goal(2))


def on_a_cpu() -> None:
    def row(name: str, ours: Entry, *call: Any, **options: Any) -> None:
        race(f"{name} f32", ours, [on_host("SciPy", *call, **options)], Goal(1), tolerance=1e-4)

    def spectrogram(*arguments: Any, **options: Any) -> np.ndarray:
        return signal.spectrogram(*arguments, **options)[2].T

    def welch(*arguments: Any, **options: Any) -> np.ndarray:
        return signal.welch(*arguments, **options)[1]

    x, taps = centred(1 << 22, "f"), centred(TAPS, "f")
    image, z = x.reshape(2048, 2048), centred((2048, 2048), "F")
    for length in 64, 4096, 1 << 20, 1000, 4099, 44100:
        rows = z.ravel()[: z.size // length * length].reshape(-1, length)
        row(f"FFT, {len(rows)} x {length} complex", _ours("FFT", rows), fft.fft, rows)
    row("FFT2D, 2048 x 2048 complex", _ours("FFT2D", z), fft.fft2, z)
    for name, peer in ("Spectrogram", spectrogram), ("Welch", welch):
        ours = _ours(name, x, FRAME, HOP, 1.0)
        row(f"{name}, 2^22", ours, peer, x, window=WINDOW, noverlap=FRAME - HOP, detrend=False)
    row(
        f"ConvolveFFT, {TAPS} taps, 2^22", _ours("ConvolveFFT", x, taps), signal.oaconvolve, x, taps
    )
    for side in 3, 7:
        kernel = centred((side, side), "f")
        ours = _ours("Convolve2D", image, kernel, SAME)
        row(
            f"Convolve2D, {side} x {side}, 2048 x 2048",
            ours,
            signal.convolve2d,
            image,
            kernel,
            "same",
        )
    for channels in 1, 1024:
        rows = x.reshape(channels, -1)
        name = f"IIRFilter, 4 sections, {channels} x {rows.shape[1]}"
        row(name, _ours("IIRFilter", rows, SECTIONS), signal.sosfilt, SECTIONS, rows)
    row(
        "Resample, 160 / 147, 2^22",
        _ours("Resample", x, 160, 147),
        signal.resample_poly,
        x,
        160,
        147,
    )
    row("Hilbert, 2048 x 2048", _ours("Hilbert", image), signal.hilbert, image)
    for rows in image, x.reshape(-1, 8):
        for name, peer in ("DCT", fft.dct), ("IDCT", fft.idct):
            work = f"{name}, {len(rows)} x {rows.shape[1]}"
            row(work, _ours(name, rows), peer, rows, norm="ortho")
