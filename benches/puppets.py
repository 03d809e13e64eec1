"""The time that a frame of puppets.lua takes before it is drawn: sampling, mixing, and putting its items together.

Usage: python3 benches/puppets.py [MOONREEL]
"""

import json
import sys
import tempfile
from pathlib import Path

from clips import least_seconds

FRAMES = 600
SCENE = Path(__file__).with_name("puppets.lua")


def seconds(program: str, frames: int, stats: Path) -> float:
    """The least time that `check` takes, which puts each frame together without drawing it."""
    return least_seconds([program, "check", str(SCENE), "--frames", f"0-{frames}", "--stats", str(stats)])


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "target/release/moonreel"
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        loading = seconds(program, 0, stats)
        playing = seconds(program, FRAMES, stats) - loading
        calls = sum(json.loads(stats.read_text())["lua_calls"][1:])
    print(f"{playing / FRAMES * 1000:.2f} ms a frame before drawing, with {calls} calls into Lua")


if __name__ == "__main__":
    main()
