#!/usr/bin/env bash
# Runs the shard recipe of docs/exporting.md as it is written, and compares its film with one rendered whole.
# Usage: tests/docs/shards.sh PATH_OF_MOONREEL
set -euo pipefail

for tool in ffmpeg ffprobe parallel; do
  command -v "$tool" > /dev/null || { echo "skipped: $tool is not installed"; exit 0; }
done
fail() { echo "shards: $*" >&2; exit 1; }

page=$(realpath "$(dirname "$0")/../../docs/exporting.md")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
mkdir "$folder/bin"
ln -s "$(realpath "${1:?give the path of moonreel}")" "$folder/bin/moonreel"
PATH=$folder/bin:$PATH
cd "$folder"

# 70 frames do not divide evenly, each is unlike the next, and the sounds lie across the seams.
ffmpeg -v error -f lavfi -i sine=frequency=440:duration=0.7 tone.wav
cat > scene.lua << 'END'
stage { width = 160, height = 96, fps = 30, duration = 70 / 30 }
timer.frame(function() draw.rect { x = stage.frame * 32 % 160, y = stage.frame // 5 * 6, w = 32, h = 16 } end)
timer.every(0.4, function(count) sound.play("tone.wav", { pan = count % 3 - 1 }) end)
END

awk '/^## /{ section = $0 } /^```$/{ inside = 0 } inside; /^```sh$/{ inside = section == "## In shards" }' "$page" > recipe.sh
bash -euo pipefail recipe.sh
moonreel render scene.lua -o whole.mp4

times() { ffprobe -v error -select_streams v -show_entries frame=pts_time -of default=nw=1:nk=1 "$1"; }
[ "$(times film.mp4 | wc -l)" -eq 70 ] || fail "the film does not have 70 frames"
diff <(times film.mp4) <(times whole.mp4) || fail "the frames have other times"

# Both are lossy. A frame that is out of place scores far lower.
worst=$(ffmpeg -i film.mp4 -i whole.mp4 -lavfi psnr -an -f null - 2>&1 | sed -n 's/.*PSNR.* min:\([^ ]*\).*/\1/p')
[ "$worst" = inf ] || [ "${worst%.*}" -ge 35 ] || fail "a frame differs: $worst dB"

# What is left when one soundtrack is taken from the other.
level() { ffmpeg "$@" -vn -f null - 2>&1 | sed -n 's/.*mean_volume: \(-[0-9]*\).*/\1/p'; }
[ "$(level -i film.mp4 -af volumedetect)" -gt -30 ] || fail "the film is silent"
rest=$(level -i film.mp4 -i whole.mp4 -lavfi '[0:a][1:a]amerge,pan=stereo|c0=c0-c2|c1=c1-c3,volumedetect')
[ "$rest" -le -55 ] || fail "the sound differs: $rest dB"
echo "the shards join: the worst frame scores $worst dB, and the sounds differ by $rest dB"
