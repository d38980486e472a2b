"""A comparison that tells the zeros apart."""

import numpy as np


def assert_same(
    got: np.ndarray,
    expected: np.ndarray,
    *arguments: np.ndarray,
    ulps: float = 0,
    unsigned: tuple[np.ndarray | bool, np.ndarray | bool] = (False, False),
) -> None:
    """Part by part; all NaNs are equal. `unsigned` frees signs of the real and imaginary parts."""
    assert np.iscomplexobj(got) == np.iscomplexobj(expected)
    assert got.shape == expected.shape
    expected = expected.astype(got.dtype)
    wrong = np.zeros(got.size, bool)
    for a, b, free in zip(
        (got.real, got.imag), (expected.real, expected.imag), unsigned, strict=True
    ):
        close = (abs(a) == abs(b)) | (abs(abs(a) - abs(b)) <= ulps * np.spacing(abs(b))) & (b != 0)
        wrong |= ~(close & (free | (np.signbit(a) == np.signbit(b))) | np.isnan(a) & np.isnan(b))
    lines = [
        f"{[x[at].item() for x in arguments]} gave {got[at].item()}, not {expected[at].item()}"
        for at in np.flatnonzero(wrong)[:12]
    ]
    assert not lines, f"{wrong.sum()} wrong:\n" + "\n".join(lines)
