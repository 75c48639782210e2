# SPDX-License-Identifier: GPL-2.0-only
"""Sphinx's settings. architecture.md says how to build the manual."""

import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "doc"), str(ROOT / "python")]

project = "The slicing module for ns-3"
release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

extensions = ["myst_parser", "type_reference"]
myst_heading_anchors = 3
# Smart quotes would turn the two dashes of a flag into one.
smartquotes = False

pygments_style = "default"
html_title = project
html_show_copyright = False
html_show_sourcelink = False
html_static_path = ["manual.css"]
html_css_files = ["manual.css"]
html_sidebars = {"**": ["about.html", "searchbox.html", "navigation.html"]}
html_theme_options = {
    "page_width": "1240px",
    "sidebar_width": "230px",
    "body_max_width": "none",
    "show_powered_by": False,
}
