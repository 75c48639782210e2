# SPDX-License-Identifier: GPL-2.0-only
"""Many runs of slicing-sim from one file: `plan` reads it, `runner` runs it on Dask."""
