"""Options for devices without double precision, and for those that are slow to compile."""

from ctypes import byref, c_int32

import pytest
from matrices import WORST
from objects import Failure, export

FUSION_ALWAYS = 2


def pytest_addoption(parser):
    parser.addoption("--no-doubles", action="store_true", help="skip tests at their first double")
    parser.addoption("--briefly", action="store_true", help="take only the first case of each test")


def pytest_configure(config):
    config.addinivalue_line("markers", "beyond_brief: --briefly takes no case of this test")


def pytest_terminal_summary(terminalreporter):
    for (measure, dtype), ratio in sorted(WORST.items()) if terminalreporter.verbosity > 0 else []:
        terminalreporter.write_line(f"{measure}, {dtype}: {ratio:.2g}")


def pytest_collection_modifyitems(config, items):
    if config.option.briefly:
        items[:] = [item for item in items if not item.get_closest_marker("beyond_brief")]
        first = {item.function: item for item in reversed(items)}
        items[:] = [item for item in items if first[item.function] is item]


@pytest.fixture
def fused():
    """For a test that counts launches or bytes. Those before it may have spent the compile budget."""
    export("Clv_GetFusion", byref(before := c_int32()))
    export("Clv_SetFusion", FUSION_ALWAYS)
    yield
    export("Clv_SetFusion", before)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except Failure as failure:
        if item.config.option.no_doubles and "has no double precision" in str(failure):
            pytest.skip(str(failure))
        raise
