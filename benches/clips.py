"""How the cost of a scene in a clip grows with its length, and what it costs beside the scene alone.

Usage: python3 benches/clips.py [MOONREEL]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3
LENGTHS = [6, 60]
INNER = """
stage { duration = SECONDS }
local dots = {}
for i = 1, 100 do dots[i] = layers.objects:circle { x = 6 * i, y = 180, r = 4 } end
timer.every(0.25, function()
  for _, dot in ipairs(dots) do dot:to(0.25, { y = math.random(360) }, { ease = "in_out_sine" }) end
end)
"""
CASES = {
    "forwards": "layers.objects:scene 'inner.lua'",
    "at half speed, looping": "layers.objects:scene { 'inner.lua', speed = 0.5, start = SECONDS * 0.75, loops = true }",
    "at speed -1": "layers.objects:scene { 'inner.lua', speed = -1 }",
    "its time tweened backwards": "layers.objects:scene { 'inner.lua', time = SECONDS }"
    ":to(SECONDS, { time = 0 }, { ease = 'in_out_sine' })",
}


def least_seconds(command: list[str]) -> float:
    """The least time that a command takes, of several runs."""
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return min(times)


def seconds(program: str, outer: str | None, length: int) -> float:
    """The least time that drawing every frame takes: of `outer`, or else of the inner scene alone."""
    with tempfile.TemporaryDirectory() as folder:
        for name, code in [("inner.lua", INNER), ("outer.lua", f"stage {{ duration = SECONDS }} {outer}")]:
            Path(folder, name).write_text(code.replace("SECONDS", str(length)))
        return least_seconds([program, "bench", str(Path(folder, "outer.lua" if outer else "inner.lua"))])


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "target/release/moonreel"
    alone = [seconds(program, None, length) for length in LENGTHS]
    print(f"{'':28}{LENGTHS[0]:6} s{LENGTHS[1]:8} s    growth   beside the scene alone")
    for name, outer in [("the scene alone", None), *CASES.items()]:
        short, long = [seconds(program, outer, length) for length in LENGTHS] if outer else alone
        print(f"{name:28}{short:6.2f} s{long:8.2f} s{long / short:9.1f}x{long / alone[1]:9.2f}x", flush=True)


if __name__ == "__main__":
    main()
