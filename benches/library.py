"""Times the functions of Lua's library that Moonreel replaces, against stock Lua 5.4.

Usage: python3 benches/library.py [MOONREEL ...]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 3
NAMES = "local t = {} for i = 1, 10000 do t['key' .. i] = i end "
LIST = "local t = {} for i = 1, 10000 do t[i] = i end "
TEXT = "local s = ('the quick brown fox, 12 times; '):rep(30) "
CASES = {
    "next, emptying 10,000 keys": NAMES + "while true do local k = next(t) if not k then break end t[k] = nil end",
    "next, over 10,000 keys": NAMES + "for _ = 1, 100 do for _ in next, t do end end",
    "pairs, over a list": LIST + "for _ = 1, 200 do for _ in pairs(t) do end end",
    "pairs, over new records": "for i = 1, 150000 do for _ in pairs { x = i, y = i, w = i, h = i } do end end",
    "next, is it empty": "local t = { x = 1, y = 2 } for _ = 1, 1000000 do next(t) end",
    "setmetatable": "local class = {} for _ = 1, 1000000 do setmetatable({}, class) end",
    "table.insert": "for _ = 1, 200 do local t = {} for i = 1, 10000 do table.insert(t, i) end end",
    "string.format": "for i = 1, 400000 do local _ = ('%d of %s'):format(i, 'many') end",
    "string.gmatch": TEXT + "for _ = 1, 4000 do for _ in s:gmatch '%a+' do end end",
    "string.gsub": TEXT + "for _ = 1, 4000 do s:gsub('(%d+) ', '%1') end",
    "string.find, plain": TEXT + "for _ = 1, 200000 do s:find('zebra', 1, true) end",
}


def seconds(command: list[str]) -> float:
    """The least processor time of a few runs."""
    times = []
    for _ in range(RUNS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
        if times[-1] > 2:
            break
    return min(times)


def script_seconds(command: list[str], code: str) -> float:
    """What a script adds to the time of an empty one."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "case.lua")
        script.write_text("")
        empty = seconds([*command, str(script)])
        script.write_text(code)
        return seconds([*command, str(script)]) - empty


def main() -> None:
    programs = sys.argv[1:] or ["target/release/moonreel"]
    for name, code in CASES.items():
        stock = script_seconds(["lua5.4"], code)
        ours = [script_seconds([program, "check", "--frame", "0", "--timeout", "600"], code) for program in programs]
        ratios = "".join(f"{time / stock:9.2f}x" for time in ours)
        print(f"{name:28}{stock * 1000:7.0f} ms in Lua{ratios}", flush=True)


if __name__ == "__main__":
    main()
