"""Write the dashboards, message schemas, AsyncAPI document, metrics table and settings page."""

import argparse
import sys
from pathlib import Path

from .files import outdated


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="python -m deploy.generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on drift")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2])
    arguments = parser.parse_args()
    changes = outdated(arguments.root)
    if arguments.check and changes:
        sys.exit(f"error: out of date: {', '.join(changes)}. Run: make generate")
    for name, content in changes.items():
        path: Path = arguments.root / name
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        print("removed" if content is None else "wrote", name)


if __name__ == "__main__":
    main()
