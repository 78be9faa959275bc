"""Progress as a callback, so that the library never prints."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: Listener | None) -> Iterator[None]:
    """Call `listener(step, done, total)` as work inside the block advances."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(step: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(step, done, total)


def track(items: Iterable[T], step: str, total: int) -> Iterator[T]:
    report(step, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        report(step, done, total)
