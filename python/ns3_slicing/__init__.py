# SPDX-License-Identifier: GPL-2.0-only
"""The ns-3 slicing module from Python: a Gymnasium environment, agents, campaigns and reports.

Importing the package loads neither ns-3, PyTorch, pandas, Matplotlib nor Dask; its modules do.
"""

from importlib.util import find_spec
from pkgutil import extend_path

from .errors import SlicingError

__all__ = ["SlicingError"]

# In a checkout, the extension is in the build folder.
__path__ = extend_path(__path__, __name__)

if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "ns3_slicing/Slicing-v0",
        entry_point="ns3_slicing.env:SlicingEnv",
        vector_entry_point="ns3_slicing.vector:SlicingVectorEnv",
    )
