# SPDX-License-Identifier: GPL-2.0-only
"""The extension's Environment in a process of its own, since ns-3 has one simulator in each.

Steps go through shared memory and a core.Channel, and all else through a pipe.
"""

import os
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

from .buffers import Buffers, Layout
from .errors import SlicingError
from .extension import core
from .values import bind


class Worker:
    """Starts the process with subprocess, since a vector environment's daemons may have no
    children through multiprocessing, and spawning would run the user's script again."""

    def __init__(self, buffers: int) -> None:
        """`buffers` is the descriptor of the memory that the Buffers will be in."""
        self._parent = os.getpid()
        self._pipe, theirs = Pipe()
        signals = core.create_shared_memory()
        try:
            self.channel = core.Channel(signals, self._pipe.fileno(), True)
            files = [theirs.fileno(), signals, buffers]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *map(str, files)],
                pass_fds=files,
                stdin=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        finally:
            theirs.close()
            os.close(signals)

    def is_open(self) -> bool:
        return not self._pipe.closed and self._parent == os.getpid()

    def send(self, method: str, *arguments: object) -> None:
        """Begin a call, which `receive` ends."""
        self.channel.announce_call()
        with suppress(OSError):
            self._pipe.send((method, arguments))

    def receive(self) -> Any:
        """Return the answer to a call, or the exception of a call or a step that failed."""
        try:
            return self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            return SlicingError(
                f"the environment's process ended with status {self._process.returncode}; "
                "reset() starts another"
            )

    def close(self) -> None:
        if self.is_open():
            # It holds nothing to save, and a fork of this process may keep the pipe open.
            self._process.kill()
            self._process.wait()
        self._pipe.close()


def _serve(pipe: Connection, channel: core.Channel, buffers: int) -> None:
    environment = None
    while True:
        answer: object = None
        try:
            if not channel.serve(environment):
                return
            method, arguments = pipe.recv()
            if method == "open":
                environment = core.Environment(*arguments)
            elif method == "bind" and environment:
                layout = Layout(**environment.describe())
                bind(environment, Buffers(layout, arguments[0], buffers), *arguments[1:])
            else:
                answer = getattr(environment, method)(*arguments)
        except Exception as error:
            answer = error
        pipe.send(answer)


if __name__ == "__main__":
    pipe, signals, buffers = map(int, sys.argv[1:])
    with suppress(ConnectionError):
        _serve(Connection(pipe), core.Channel(signals, pipe, False), buffers)
