# SPDX-License-Identifier: GPL-2.0-only
from pathlib import Path

import pytest

from ns3_slicing import SlicingError
from ns3_slicing.simulator import find_simulator


@pytest.fixture(scope="session")
def simulator() -> Path:
    try:
        return find_simulator()
    except SlicingError as error:
        pytest.skip(str(error))
