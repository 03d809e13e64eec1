"""Runs Moonreel and its peers side by side, and prints the tables of docs/performance.md.

Usage: run.py BINARY [SECTION...], with a Python that has the peers installed (see ../shared/bench/README.md).
"""

import csv
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

HERE = Path(__file__).resolve().parent
PEERS = HERE.parent.parent / "shared" / "bench"
WORKLOADS = PEERS / "workloads.lua"
MOONREEL = sys.argv[1] if len(sys.argv) > 1 else sys.exit(__doc__)
TARGETS = {"sprites": 3, "spin": 3, "circles": 3, "strokes": 2.5, "mixed": 4}
# The mean difference from a peer's picture, in levels of 255, past which a figure would not count.
LARGEST_DIFFERENCE = 2
Word = str | Path


def output(*command: Word) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def frame_ms(scene: Path, *options: Word, runs: int = 3) -> float:
    times = (json.loads(output(MOONREEL, "bench", scene, "--json", *options))["frame_ms"] for _ in range(runs))
    return float(statistics.median(times))


def in_turns(first: Callable[[], float], second: Callable[[], float], rounds: int) -> tuple[float, float]:
    """A shared machine's speed drifts, so the two sides take turns, and the round with the median ratio counts."""
    return sorted(((first(), second()) for _ in range(rounds)), key=lambda pair: pair[0] / pair[1])[rounds // 2]


def wall_ms(*command: Word, runs: int = 3) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(runs))


def peak_mb(*options: Word) -> float:
    # Through GNU time, since a child of this process would start with its peak.
    done = subprocess.run(["time", "-f", "%M", MOONREEL, *options], check=True, capture_output=True, text=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def table(header: str, rows: Iterable[Iterable[object]]) -> None:
    print(f"| {header} |\n|{'---|' * (header.count('|') + 1)}")
    for row in rows:
        print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row) + " |", flush=True)
    print()


def difference(ours: Path, theirs: Path) -> float:
    apart = ImageChops.difference(Image.open(ours).convert("RGB"), Image.open(theirs).convert("RGB"))
    mean = statistics.mean(ImageStat.Stat(apart).mean)
    assert mean < LARGEST_DIFFERENCE, f"{ours.name} differs from {theirs.name} by {mean:.2f} levels"
    return round(mean, 2)


def drawing(scratch: Path) -> None:
    def row(name: str) -> list[object]:
        chosen = ("--set", f"workload={name}")
        peer_by_time: dict[float, str] = {}

        def fastest_peer() -> float:
            peers: dict[str, float] = json.loads(output(sys.executable, PEERS / "peers.py", name, "--png", scratch))
            best = min(peers, key=peers.__getitem__)
            peer_by_time[peers[best]] = best
            return peers[best]

        ours, theirs = in_turns(lambda: frame_ms(WORKLOADS, *chosen), fastest_peer, rounds=5)
        best, uncached = peer_by_time[theirs], frame_ms(WORKLOADS, *chosen, "--full-redraw")
        output(MOONREEL, "render", WORKLOADS, *chosen, "-o", scratch / f"{name}.png")
        apart = difference(scratch / f"{name}.png", scratch / f"{name}-skia.png")
        return [f"`{name}`", ours, uncached, f"{best} {theirs}", f"**{theirs / ours:.1f}**", TARGETS[name], apart]

    def sparse() -> list[object]:
        ours, whole = (frame_ms(WORKLOADS, "--set", "workload=sparse", *more) for more in ([], ["--full-redraw"]))
        return ["`sparse`", ours, whole, "our own `--full-redraw`", f"**{whole / ours:.1f}**", 20, ""]

    header = "workload | ms | with `--full-redraw` | fastest peer, ms | times as fast | target | difference from Skia"
    table(header, [*map(row, TARGETS), sparse()])


def pygame_blit_us(has_alpha: bool) -> float:
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import pygame

    source = pygame.image.frombytes(random.Random(1).randbytes(512 * 512 * 4), (512, 512), "BGRA")
    target = pygame.Surface((1280, 720), 0, 32)
    if not has_alpha:
        source = source.convert(target)
    times = []
    for _ in range(600):
        start = time.perf_counter()
        target.blit(source, (100, 100))
        times.append((time.perf_counter() - start) * 1e6)
    return statistics.median(times)


def blits(_: Path) -> None:
    def ours(option: str) -> Callable[[], float]:
        options = ("--threads", "1", "--frames", "0-12", "--set", f"option={option}")
        return lambda: frame_ms(HERE / "blits.lua", *options, runs=1) * 1000 / 20

    def against_pygame(name: str) -> list[object]:
        mine, peer = in_turns(ours(name), lambda: pygame_blit_us(name == "over"), rounds=15)
        return [name, mine, peer, peer / mine]

    def cost(option: str, plain: str = "over") -> str:
        with_option, without = in_turns(ours(option), ours(plain), rounds=7)
        return f"{option} {with_option / without:.1f}"

    table("blit | µs | pygame-ce, µs | times as fast", map(against_pygame, ("copy", "over")))
    options = """key tint opacity invert mask clip add subtract min max xor or and clear multiply screen overlay hard_light
        difference exclusion color_dodge color_burn soft_light hue saturation color luminosity from_indexed""".split()
    onto_palette = """opaque_to_indexed opaque_to_indexed_ordered opaque_to_indexed_new_palette to_indexed
        to_indexed_ordered to_indexed_new_palette""".split()
    print("Times as long as `over`:", ", ".join(map(cost, options + onto_palette)), "\n")
    options = [f"to_indexed_{option}" for option in "ordered key tint opacity mask clip copy xor multiply hue".split()]
    print("Times as long as `to_indexed`:", ", ".join(cost(option, "to_indexed") for option in options), "\n")


def export(scratch: Path) -> None:
    def row(name: str, *scene: Word) -> list[object]:
        ours, theirs, raw = scratch / f"{name}-ours", scratch / f"{name}-ffmpeg", scratch / f"{name}.rgba"
        theirs.mkdir()
        render: list[Word] = [MOONREEL, "render", *scene, "--frames", "0-59", "-o"]
        output(*render, ours / "%04d.png")
        raw.write_bytes(subprocess.run([*render, "-"], check=True, capture_output=True).stdout)
        size = "x".join(map(str, Image.open(ours / "0000.png").size))
        encode: list[Word] = ["ffmpeg", "-y", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", size, "-i", raw]
        our_ms, their_ms = in_turns(
            lambda: wall_ms(*render, ours / "%04d.png", runs=1),
            lambda: wall_ms(*encode, theirs / "%04d.png", runs=1),
            rounds=9,
        )
        our_bytes, their_bytes = (sum(file.stat().st_size for file in folder.iterdir()) for folder in (ours, theirs))
        return [f"{name}, {size}", round(our_ms), round(their_ms), their_ms / our_ms, our_bytes / their_bytes]

    rows = [row("circles", WORKLOADS, "--set", "workload=circles"), row("strokes", WORKLOADS, "--set", "workload=strokes"), row("demo")]
    table("60 PNG frames | ms, drawing included | ffmpeg, ms | times as fast | times as large", rows)


def worlds(scratch: Path) -> None:
    def row(samples: int) -> list[object]:
        scene, chosen = HERE / "world" / "scene.lua", ("--set", f"antialias={str(samples > 0).lower()}")
        theirs = float(output("xvfb-run", "-a", "love", HERE / "world" / "love", str(samples), scratch / "love.png").split()[-1])
        ours = frame_ms(scene, *chosen, "--frames", "0-19")
        output(MOONREEL, "render", scene, *chosen, "-o", scratch / "world.png")
        return [samples or "none", ours, theirs, f"**{theirs / ours:.1f}**", difference(scratch / "world.png", scratch / "love.png")]

    table("antialiasing samples | ms | llvmpipe, ms | times as fast | difference", map(row, (0, 4)))


def growth(scratch: Path) -> None:
    nodes = HERE / "nodes.lua"
    counts = [(f"{count:,}", ("--set", f"count={count}")) for count in (1000, 10_000, 100_000)]
    table("tweened nodes | ms | peak MB", ([name, frame_ms(nodes, *count), peak_mb("bench", nodes, *count)] for name, count in counts))
    churn = ("check", nodes, "--set", "count=0", "--set", "churn=true", "--duration")
    early, late = (peak_mb(*churn, str(frames / 60)) for frames in (10_000, 100_000))
    print(f"Adding and removing ten nodes a frame peaks at {early:.1f} MB after 10,000 frames and {late:.1f} MB after 100,000.")
    version, first = wall_ms(MOONREEL, "--version", runs=9), wall_ms(MOONREEL, "render", "-o", scratch / "demo.png", runs=9)
    print(f"The demo's first frame is rendered to a file in {first:.0f} ms; `--version` takes {version:.1f} ms.\n")


def large_files(scratch: Path) -> None:
    def scene(code: str) -> Path:
        (scratch / "scene.lua").write_text(f"stage {{ width = 1280, height = 720, fps = 30, duration = 3600 }} {code}")
        return scratch / "scene.lua"

    def csv_row(name: str, line: Callable[[], str]) -> list[object]:
        file = scratch / "rows.csv"
        with file.open("w") as out:
            size = out.write(",".join(f"column{index}" for index, _ in enumerate(next(csv.reader([line()])))) + "\n")
            while size < 25e6:
                size += out.write(line() + "\n")
        check = ("check", scene("asset.load 'rows.csv'"), "--frame", "0")
        python = (sys.executable, "-c", "import csv, sys; list(csv.DictReader(open(sys.argv[1], newline='')))", file)
        ours, theirs = in_turns(lambda: wall_ms(MOONREEL, *check, runs=1), lambda: wall_ms(*python, runs=1), rounds=5)
        return [name, round(ours), round(theirs), ours / theirs, peak_mb(*check)]

    pick = random.Random(1).randrange
    lines: dict[str, Callable[[], str]] = {
        "names, dates and numbers": lambda: f'{pick(10**6)},"Shop {pick(999)}, north",2024-05-{pick(10, 29)},{pick(10**5) / 100}',
        "single digits": lambda: ",".join(str(pick(10)) for _ in range(10)),
    }
    table("25 MB of CSV | ms | Python, ms | times as long | peak MB", (csv_row(*each) for each in lines.items()))

    Image.radial_gradient("L").resize((4000, 3000)).convert("RGB").save(scratch / "0.jpg")
    for index in range(1, 300):
        os.link(scratch / "0.jpg", scratch / f"{index}.jpg")
    slides = scene("timer.frame(function() draw.image { stage.frame .. '.jpg', w = 960 } end)")
    print(f"300 photos of 12 megapixels, one on each frame, peak at {peak_mb('bench', slides, '--frames', '0-299'):.0f} MB.")

    output("ffmpeg", "-f", "lavfi", "-i", "sine=duration=60", "-ac", "2", scratch / "minute.mp3")
    output("ffmpeg", "-stream_loop", "59", "-i", scratch / "minute.mp3", "-c", "copy", scratch / "hour.mp3")
    for name, code in (("with an hour of MP3", "sound.play 'hour.mp3'"), ("without", "")):
        render = ("render", scene(code), "--frame", "0", "-o", scratch / "frame.png")
        print(f"A frame {name} takes {wall_ms(MOONREEL, *render, runs=9):.0f} ms and {peak_mb(*render):.0f} MB.")


SECTIONS: dict[str, Callable[[Path], None]] = {
    run.__name__: run for run in (drawing, blits, export, worlds, growth, large_files)
}

if __name__ == "__main__":
    if not PEERS.is_dir():
        sys.exit(f"skipped: the peers' benchmarks are not in {PEERS}")
    for section in sys.argv[2:] or SECTIONS:
        with tempfile.TemporaryDirectory() as folder:
            SECTIONS[section](Path(folder))
