"""The one thread for the studio's heavy work, so that however many editors there are, chats keep the others."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

THREAD = ThreadPoolExecutor(1, "kefu-studio")


def aside(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
    return asyncio.wrap_future(THREAD.submit(work, *args, **kwargs))
