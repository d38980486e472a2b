import numpy as np
import pytest
from samples import PRECISIONS, Samples


@pytest.fixture(params=PRECISIONS)
def precision(request):
    with np.errstate(all="ignore"):
        yield request.param


@pytest.fixture
def samples(precision):
    return Samples(precision)
