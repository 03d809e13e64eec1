"""What scrolling a large map costs, beside a map that just fills the stage, and beside pygame-ce.

Usage: python3 benches/tilemap.py [MOONREEL]

Each draws the same tiles of 16x16 on 1280x720, on one thread: full ground, and two layers with a tile in a third and in
a tenth of their cells. The small map is the large one's corner. It is one tile wider and higher than the stage, and
scrolls within that tile. Times are means over all frames, so that the frames in which new tiles come into sight count
too.
"""

import base64
import os
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame  # noqa: E402

WIDTH, HEIGHT, TILE = 1280, 720, 16
SIDE = 1000
FRAMES = 2000
ROUNDS = 5
SHARES = [1.0, 1 / 3, 0.1]
TILES_IN_A_SET = 16
Layers = list[list[list[int]]]

SCENE = """
stage { width = 1280, height = 720, pixelated = true }
layers.objects:tilemap { stage.args.map }
local lap = tonumber(stage.args.lap)
timer.frame(function()
  stage.camera.x, stage.camera.y = 640 + 3 * stage.frame % lap, 360 + 2 * stage.frame % lap
end)
"""


def tile_set() -> pygame.Surface:
    """A row of opaque tiles, and a row of round ones."""
    noise = random.Random(1)
    page = pygame.Surface((TILES_IN_A_SET * TILE, 2 * TILE), pygame.SRCALPHA, 32)
    for y in range(2 * TILE):
        for x in range(TILES_IN_A_SET * TILE):
            is_clear = y >= TILE and (x % TILE - 7.5) ** 2 + (y % TILE - 7.5) ** 2 > 56
            page.set_at((x, y), (*noise.randbytes(3), 0 if is_clear else 255))
    return page


def random_layers() -> Layers:
    noise = random.Random(2)

    def tile(share: float) -> int:
        first = 1 if share == 1 else 1 + TILES_IN_A_SET
        return first + noise.randrange(TILES_IN_A_SET) if noise.random() < share else 0

    return [[[tile(share) for _ in range(SIDE)] for _ in range(SIDE)] for share in SHARES]


def tmx(layers: Layers, columns: int, rows: int) -> str:
    text = f'<map orientation="orthogonal" width="{columns}" height="{rows}" tilewidth="{TILE}" tileheight="{TILE}">'
    text += f'<tileset firstgid="1" tilewidth="{TILE}" tileheight="{TILE}"><image source="tiles.png"/></tileset>'
    for layer in layers:
        ids = b"".join(struct.pack(f"<{columns}I", *row[:columns]) for row in layer[:rows])
        data = base64.b64encode(zlib.compress(ids)).decode()
        text += f'<layer><data encoding="base64" compression="zlib">{data}</data></layer>'
    return text + "</map>"


def moonreel_ms(program: str, folder: Path, name: str, lap: int) -> float:
    """A frame's share of what a run of all the frames takes beyond a run of one."""

    def seconds(frames: int) -> float:
        settings = ["--set", f"map={name}", "--set", f"lap={lap}", "--frames", f"0-{frames}"]
        began = time.perf_counter()
        command = [program, "bench", str(folder / "scene.lua"), *settings]
        subprocess.run(command, check=True, capture_output=True, env={**os.environ, "RAYON_NUM_THREADS": "1"})
        return time.perf_counter() - began

    return (seconds(FRAMES) - seconds(0)) * 1000 / FRAMES


def pygame_ms(page: pygame.Surface, layers: Layers) -> float:
    """With the ground's tiles converted to have no alpha, and one call of `fblits` for each layer."""
    screen = pygame.Surface((WIDTH, HEIGHT), 0, 32)
    cut = [page.subsurface((x * TILE, y * TILE, TILE, TILE)) for y in range(2) for x in range(TILES_IN_A_SET)]
    tiles = [page, *(tile.convert(screen) for tile in cut[:TILES_IN_A_SET])]
    tiles += [tile.copy() for tile in cut[TILES_IN_A_SET:]]
    began = time.perf_counter()
    for frame in range(FRAMES):
        left, top = 3 * frame, 2 * frame
        columns = slice(left // TILE, (left + WIDTH - 1) // TILE + 1)
        rows = slice(top // TILE, (top + HEIGHT - 1) // TILE + 1)
        xs = range(-(left % TILE), WIDTH, TILE)
        ys = range(-(top % TILE), HEIGHT, TILE)
        for layer in layers:
            screen.fblits(
                [(tiles[tile], (x, y)) for y, row in zip(ys, layer[rows]) for x, tile in zip(xs, row[columns]) if tile]
            )
    return (time.perf_counter() - began) * 1000 / FRAMES


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "target/release/moonreel"
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    pygame.display.set_mode((1, 1))
    page = tile_set()
    layers = random_layers()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pygame.image.save(page, folder / "tiles.png")
        (folder / "scene.lua").write_text(SCENE)
        (folder / "large.tmx").write_text(tmx(layers, SIDE, SIDE))
        (folder / "small.tmx").write_text(tmx(layers, WIDTH // TILE + 1, HEIGHT // TILE + 1))
        rounds = [
            (
                moonreel_ms(program, folder, "large.tmx", SIDE * TILE),
                moonreel_ms(program, folder, "small.tmx", TILE),
                pygame_ms(page, layers),
            )
            for _ in range(ROUNDS)
        ]
    large, small, peer = (statistics.median(times) for times in zip(*rounds))
    print(f"{SIDE} x {SIDE} tiles      {large:6.3f} ms a frame")
    print(f"just fills the stage   {small:6.3f} ms; the large map costs {large / small:.2f} times that (target: 1.2)")
    print(f"pygame-ce              {peer:6.3f} ms; Moonreel is {peer / large:.2f} times as fast (target: 2)")


if __name__ == "__main__":
    main()
