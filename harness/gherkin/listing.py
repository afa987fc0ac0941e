"""Listing each folder once. pytest would list it again for each of its files that it is given."""

from collections.abc import Generator

import pytest

_LISTING = pytest.StashKey[pytest.CollectReport]()


@pytest.hookimpl(tryfirst=True)
def pytest_make_collect_report(collector: pytest.Collector) -> pytest.CollectReport | None:
    return collector.stash.get(_LISTING, None)


@pytest.hookimpl(wrapper=True, specname="pytest_make_collect_report")
def pytest_keep_listing(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Directory) and collector.config.getoption("find_features"):
        collector.stash[_LISTING] = report
    return report
