"""An option for devices without double precision."""

import pytest
from objects import Failure


def pytest_addoption(parser):
    parser.addoption("--no-doubles", action="store_true", help="skip tests at their first double")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except Failure as failure:
        if item.config.option.no_doubles and "has no double precision" in str(failure):
            pytest.skip(str(failure))
        raise
