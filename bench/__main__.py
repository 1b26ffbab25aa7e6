"""The benchmarks: python -m bench NAME [ARGUMENTS]. With no name, list them."""

import ast
import runpy
import sys
from pathlib import Path


def benchmarks() -> dict[str, str]:
    """The first line of each module that can be run. The other modules serve those."""
    sources = {path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))}
    runnable = {name: source for name, source in sources.items() if '__name__ == "__main__"' in source}
    return {name: (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0] for name, source in runnable.items()}


if __name__ == "__main__":
    known = benchmarks()
    if not sys.argv[1:] or sys.argv[1] not in known:
        print(__doc__, *(f"  {name:16}{summary}" for name, summary in known.items()), sep="\n")
        sys.exit(2 if sys.argv[1:] else 0)
    del sys.argv[0]
    runpy.run_module(f"bench.{sys.argv[0]}", run_name="__main__", alter_sys=True)
