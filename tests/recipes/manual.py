"""Recipes as the docs print them."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def recipe(page, name, site):
    """The config that a page of the docs gives for a named source, pointed at a local site and not paced."""
    blocks = re.findall(r"```toml\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    (block,) = (block for block in blocks if f'name = "{name}"' in block)
    return '[defaults]\nhost_delay = "0s"\n\n' + block.replace("https://example.org", site.url)
