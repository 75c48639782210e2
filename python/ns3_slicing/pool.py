# SPDX-License-Identifier: GPL-2.0-only
"""Spreads the members of an environment over this process and others."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import pairwise
from typing import Any

from .buffers import Buffers, Layout
from .errors import SlicingError
from .extension import core
from .remote import Worker
from .values import Search, bind

# ns-3 has one simulator in a process. The pool that holds this lock uses it.
_SIMULATOR = threading.Lock()


def _raise_first(answers: Sequence[object]) -> None:
    for answer in answers:
        if isinstance(answer, Exception):
            raise answer


class Pool:
    """Each process has one core.Environment, which runs a range of members."""

    def __init__(
        self, arguments: dict[str, Any], members: int, processes: int, search: Search
    ) -> None:
        self._search = search
        self._local: core.Environment | None = None
        self._workers: list[Worker] = []
        stack = ExitStack()
        self.close = weakref.finalize(self, stack.close)
        try:
            self._open(arguments, members, processes, stack)
        except BaseException:
            self.close()
            raise

    def _open(
        self, arguments: dict[str, Any], members: int, processes: int, stack: ExitStack
    ) -> None:
        memory = core.create_shared_memory()
        stack.callback(os.close, memory)

        def start(count: int) -> None:
            started = []
            for _ in range(count):
                started.append(worker := Worker(memory))
                stack.callback(worker.close)
                worker.send("open", arguments)
            _raise_first([worker.receive() for worker in started])
            self._workers += started

        if _SIMULATOR.acquire(blocking=False):
            stack.callback(_SIMULATOR.release)
            self._local = core.Environment(arguments)
            stack.callback(self._local.close)
        else:
            start(1)
        self._ranges = [range(members)]
        self.layout = Layout(**self.call("describe")[0])
        processes = min(processes, members) if self.layout.shares_process else members
        start(processes - 1)
        ends = [members * k // processes for k in range(processes + 1)]
        self._ranges = [range(*pair) for pair in pairwise(ends)]

        self.buffers = Buffers(self.layout, members, memory if self._workers else None)
        for worker, own in zip(self._workers, self._ranges[self.in_process :], strict=True):
            worker.send("bind", members, own, self._search)
        _raise_first([worker.receive() for worker in self._workers])
        if self._local:
            bind(self._local, self.buffers, self._ranges[0], self._search)
        self._stepper = core.Stepper(
            self._local,
            [worker.channel for worker in self._workers],
            [(p.name, p.size, p.low, p.high, p.whole) for p in self.layout.parts],
            self.buffers.actions,
        )

    def __getstate__(self) -> dict[str, Any]:
        """A copy is closed. It is made whenever a model that keeps its environment is pickled."""
        return {"_local": None, "_workers": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.close = weakref.finalize(self, ExitStack().close)
        self.close()

    @property
    def in_process(self) -> bool:
        return self._local is not None

    def is_open(self) -> bool:
        return self.close.alive and all(worker.is_open() for worker in self._workers)

    def call(
        self, method: str, arguments: Callable[[range], tuple[Any, ...]] = lambda _: ()
    ) -> list[Any]:
        """Call each process's Environment with the arguments for its members, all at once."""
        if not self.is_open():
            raise SlicingError("no episode is under way; call reset() first")
        given = [arguments(members) for members in self._ranges]
        answers = []
        try:
            for worker, own in zip(self._workers, given[self.in_process :], strict=True):
                worker.send(method, *own)
            try:
                answers += [getattr(self._local, method)(*given[0])] if self._local else []
            except Exception as error:
                answers.append(error)
            answers += [worker.receive() for worker in self._workers]
        except BaseException:
            # After an interrupt, an answer still under way would be taken for the next one.
            self.close()
            raise
        _raise_first(answers)
        return answers

    def run(self, command: int) -> None:
        """Have all members do a step, or a part of one, in one call into C++."""
        if (self._workers or self._local is None) and not self.is_open():
            raise SlicingError("no episode is under way; call reset() first")
        if not self._stepper.run(command):
            failures = [worker.receive() for worker in self._workers if worker.channel.has_failed()]
            self._stepper.rethrow()
            _raise_first(failures)
