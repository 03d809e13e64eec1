//! Palette files: GIMP's `.gpl`, the several formats called `.pal`, Lospec's `.hex` and Photoshop's `.act`.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Color;
use crate::bytes::Bytes;
use crate::diagnostic::excerpt;
use crate::files::{self, has_extension};

pub const PALETTE_EXTENSIONS: &[&str] = &["gpl", "pal", "hex", "act"];

const MAX_COLORS: usize = 65_536;
/// Three levels for each of 256 colours.
const TABLE_BYTES: usize = 768;

/// The colours of a file, in the format that its start shows or else in that of its extension.
pub fn read_palette(bytes: &[u8], name: &str) -> Result<Vec<Color>> {
    let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let starts_with = |mark: &[u8]| start.get(..mark.len()).is_some_and(|own| own.eq_ignore_ascii_case(mark));
    let colors = if starts_with(b"GIMP Palette") {
        // The names of its colours are not read, so their encoding does not matter.
        gimp(&String::from_utf8_lossy(bytes), name)?
    } else if starts_with(b"JASC-PAL") {
        jasc(files::text(bytes, name)?, name)?
    } else if has_extension(name, &["hex"]) {
        hex(files::text(bytes, name)?, name)?
    } else {
        binary(bytes, name).with_context(|| format!("cannot load {name}"))?
    };
    ensure!(!colors.is_empty(), "cannot load {name}: it has no colours");
    Ok(colors)
}

/// The lines that hold something, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = (1..).zip(text.lines()).flat_map(|(number, line)| line.split('\r').map(move |part| (number, part)));
    parts.map(|(number, line)| (number, line.trim_start_matches('\u{feff}').trim())).filter(|line| !line.1.is_empty())
}

/// A colour for each line.
fn read_lines<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    name: &str,
    example: &str,
    read: impl Fn(&str) -> Option<Color>,
) -> Result<Vec<Color>> {
    let mut colors = Vec::new();
    for (number, line) in lines {
        ensure!(colors.len() < MAX_COLORS, "{name}:{number}: there are more than the limit of {MAX_COLORS} colours");
        let fault = || anyhow!("{name}:{number}: expected a colour such as '{example}', got '{}'", excerpt(line));
        colors.push(read(line).ok_or_else(fault)?);
    }
    Ok(colors)
}

/// The colour that a line's first three or four words are the levels of.
fn decimal(line: &str, channels: usize) -> Option<Color> {
    let mut levels = [255; 4];
    let mut words = line.split_whitespace();
    for level in &mut levels[..channels] {
        *level = words.next()?.parse().ok()?;
    }
    Some(levels.into())
}

fn gimp(text: &str, name: &str) -> Result<Vec<Color>> {
    let is_setting = |line: &str| line.starts_with(char::is_alphabetic) && line.contains(':');
    // Aseprite adds this setting.
    let has_alpha = lines(text).any(|(_, line)| line.starts_with("Channels:") && line.ends_with("RGBA"));
    let entries = lines(text).skip(1).filter(|(_, line)| !line.starts_with('#') && !is_setting(line));
    read_lines(entries, name, "255 128 0", |line| decimal(line, if has_alpha { 4 } else { 3 }))
}

fn jasc(text: &str, name: &str) -> Result<Vec<Color>> {
    // A DOS file may end with this character.
    let mut entries = lines(text.trim_end_matches('\u{1a}')).skip(2);
    let (number, line) = entries.next().with_context(|| format!("cannot load {name}: the file is cut short"))?;
    let count: usize = line
        .parse()
        .map_err(|_| anyhow!("{name}:{number}: expected the number of colours, got '{}'", excerpt(line)))?;
    let colors = read_lines(entries, name, "255 128 0", |line| decimal(line, 4).or_else(|| decimal(line, 3)))?;
    ensure!(colors.len() == count, "{name}:{number}: it says {count} colours, but has {}", colors.len());
    Ok(colors)
}

fn hex(text: &str, name: &str) -> Result<Vec<Color>> {
    let entries = lines(text).filter(|(_, line)| !line.starts_with(';') && !line.starts_with("//"));
    read_lines(entries, name, "ff8000", |line| {
        let digits = line.trim_start_matches('#').trim_start_matches("0x");
        Color::from_css(&format!("#{digits}")).filter(|_| matches!(digits.len(), 6 | 8))
    })
}

fn binary(bytes: &[u8], name: &str) -> Result<Vec<Color>> {
    ensure!(!has_extension(name, &["gpl"]), "it does not start with 'GIMP Palette'");
    if has_extension(name, &["act"]) {
        return photoshop(bytes);
    }
    if bytes.starts_with(b"RIFF") {
        return riff(bytes);
    }
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    ensure!(
        !is_text && bytes.len().is_multiple_of(3) && bytes.len() <= 2 * TABLE_BYTES,
        "it is not a JASC or RIFF palette, nor a table of three bytes for each colour"
    );
    // A dump of a VGA palette has six bits in a level.
    if bytes.len() == TABLE_BYTES && bytes.iter().all(|&level| level < 64) {
        let widened: Vec<_> = bytes.iter().map(|level| level << 2 | level >> 4).collect();
        return Ok(Color::from_rgb_bytes(&widened).collect());
    }
    Ok(Color::from_rgb_bytes(bytes).collect())
}

/// A full table, and perhaps the number of its colours that are used.
fn photoshop(bytes: &[u8]) -> Result<Vec<Color>> {
    let count = match bytes.get(TABLE_BYTES..) {
        Some([] | [0, 0, _, _]) => 256,
        Some(&[high, low, _, _]) => usize::from(u16::from_be_bytes([high, low])),
        _ => bail!("a colour table has 768 or 772 bytes, not {}", bytes.len()),
    };
    ensure!(count <= 256, "the file is damaged: it says {count} colours, but holds 256");
    Ok(Color::from_rgb_bytes(&bytes[..3 * count]).collect())
}

/// Microsoft's format.
fn riff(bytes: &[u8]) -> Result<Vec<Color>> {
    let mut file = Bytes(bytes);
    file.skip(8)?;
    ensure!(file.take(4)? == b"PAL ", "it is a RIFF file, but not a palette");
    while file.take(4)? != b"data" {
        let length = file.u32()? as usize;
        file.skip(length.next_multiple_of(2))?;
    }
    // The chunk's length, and a version.
    file.skip(6)?;
    (0..file.u16()?).map(|_| file.array().map(|[r, g, b, _flags]| Color::new(r, g, b, 255))).collect()
}
