# SPDX-License-Identifier: GPL-2.0-only
"""The extension's Environment in a process of its own, for when this one's simulator is taken."""

import os
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, cast

from .errors import SlicingError
from .extension import core

Arguments = tuple[bytes, list[str], bytes, int, int, int]


class RemoteEnvironment:
    """Starts the process with subprocess, since a vector environment's daemons may have no
    children through multiprocessing, and spawning would run the user's script again."""

    def __init__(self, arguments: Arguments) -> None:
        self._arguments = arguments
        self._start()

    def _start(self) -> None:
        self._parent = os.getpid()
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        try:
            self._call("open", *self._arguments)
        except SlicingError:
            self.close()
            raise

    def _is_open(self) -> bool:
        return not self._pipe.closed and self._parent == os.getpid()

    def _call(self, method: str, *arguments: object) -> Any:
        if not self._is_open():
            raise SlicingError("no episode is under way; call reset() first")
        try:
            self._pipe.send((method, arguments))
            answer = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            raise SlicingError(
                f"the environment's process ended with status {self._process.returncode}; "
                "reset() starts another"
            ) from None
        except BaseException:
            # After an interrupt, the answer still under way would be taken for the next one.
            self.close()
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def describe(self) -> tuple[list[str], int, int, int, int]:
        return cast("tuple[list[str], int, int, int, int]", self._call("describe"))

    def reset(self, run: int) -> bytearray:
        if not self._is_open():
            self._start()
        return cast("bytearray", self._call("reset", run))

    def step(self, action: list[float]) -> tuple[bytearray, float, bytearray]:
        return cast("tuple[bytearray, float, bytearray]", self._call("step", action))

    def close(self) -> None:
        if self._is_open():
            # It holds nothing to save, and a fork of this process may keep the pipe open.
            self._process.kill()
            self._process.wait()
        self._pipe.close()


def _serve(pipe: Connection) -> None:
    environment = None
    with suppress(EOFError, ConnectionError):
        while True:
            method, arguments = pipe.recv()
            answer: object = None
            try:
                if method == "open":
                    environment = core.Environment(*arguments)
                else:
                    answer = getattr(environment, method)(*arguments)
            except Exception as error:
                answer = error
            pipe.send(answer)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
