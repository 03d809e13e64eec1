//! The JSON that Aseprite and TexturePacker write beside a sheet. Both use the same form for frames.

use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::aseprite::set_pivots;
use super::layout::{check_count, check_tagged};
use super::{Cell, SheetLayout, Tag};
use crate::budget::Charge;
use crate::diagnostic::{choose, excerpt, parse_json, unknown};
use crate::files;
use crate::pixels::codec::aseprite::SliceKey;
use crate::pixels::image::check_region;
use crate::pixels::{Area, Image, LoadOptions, check_size, decode};
use crate::reference::Reader;

const MAX_JSON_BYTES: usize = 64 << 20;
/// About what is kept of the JSON that exporters write, with the cells that are made from it.
const PARSED_BYTES_PER_BYTE: usize = 3;
const MAX_PACKS: usize = 1024;

#[derive(Deserialize)]
#[serde(expecting = "an Aseprite or TexturePacker sheet")]
struct Atlas {
    frames: Option<Named<Frame>>,
    /// TexturePacker's form for several pages.
    #[serde(default)]
    textures: Vec<Page>,
    animations: Option<Named<Vec<String>>>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(expecting = "a page")]
struct Page {
    image: Option<String>,
    frames: Named<Frame>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<FrameTag>,
    slices: Vec<Slice>,
    /// The files that hold the other pages of a TexturePacker multipack.
    #[serde(alias = "related_multi_packs")]
    related_multi_packs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
struct Slice {
    #[serde(default)]
    keys: Vec<SliceFrame>,
}

#[derive(Deserialize)]
#[serde(expecting = "a key of a slice")]
struct SliceFrame {
    frame: usize,
    bounds: Rectangle,
    /// In pixels, from the corner of the bounds.
    pivot: Option<Point>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct Frame {
    filename: Option<String>,
    /// Its corner is on the page, but its size is the upright one.
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rectangle>,
    source_size: Option<Size>,
    duration: Option<f64>,
    pivot: Option<Point>,
    anchor: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "x, y, w and h")]
struct Rectangle {
    x: i32,
    y: i32,
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "w and h")]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "x and y")]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
struct FrameTag {
    name: String,
    from: usize,
    to: usize,
    direction: Option<String>,
    /// Aseprite writes this number as a string.
    repeat: Option<Value>,
}

pub fn load(reader: &Reader, name: &Path, json: &str) -> Result<(Vec<Image>, SheetLayout)> {
    let mut charge = reader.budget.charge(0)?;
    let mut packs = vec![(name.to_owned(), parse(reader, name, json, &mut charge)?)];
    let mut load_all = || {
        add_related_packs(reader, &mut packs, &mut charge)?;
        load_packs(reader, &packs)
    };
    load_all().map_err(|fault| anyhow!("{}: {fault:#}", reader.shown(name)))
}

fn parse(reader: &Reader, name: &Path, json: &str, charge: &mut Charge) -> Result<Atlas> {
    let shown = reader.shown(name);
    ensure!(json.len() <= MAX_JSON_BYTES, "{shown} is larger than a sheet's limit of {} MiB", MAX_JSON_BYTES >> 20);
    charge.grow(PARSED_BYTES_PER_BYTE * json.len()).with_context(|| format!("cannot load {shown}"))?;
    let mut atlas: Atlas = parse_json(json, &shown)?;
    if let Some(frames) = atlas.frames.take() {
        atlas.textures = vec![Page { image: atlas.meta.image.take(), frames }];
    }
    ensure!(
        !atlas.textures.is_empty(),
        "{shown}: it has no \"frames\", so it is not an Aseprite or TexturePacker sheet"
    );
    Ok(atlas)
}

/// Reads the other files of a multipack, each once: they name each other.
fn add_related_packs(reader: &Reader, packs: &mut Vec<(PathBuf, Atlas)>, charge: &mut Charge) -> Result<()> {
    let mut next = 0;
    while let Some((from, atlas)) = packs.get(next) {
        let related: Vec<_> = atlas.meta.related_multi_packs.iter().map(|name| reader.resolve(from, name)).collect();
        for name in related {
            if packs.iter().any(|(known, _)| known.file_name() == name.file_name()) {
                continue;
            }
            ensure!(packs.len() < MAX_PACKS, "its multipack has more than the limit of {MAX_PACKS} files");
            let bytes = reader.read(&name)?;
            let atlas = parse(reader, &name, files::text(&bytes, &reader.shown(&name))?, charge)?;
            packs.push((name, atlas));
        }
        next += 1;
    }
    Ok(())
}

fn load_packs(reader: &Reader, packs: &[(PathBuf, Atlas)]) -> Result<(Vec<Image>, SheetLayout)> {
    let listed = || packs.iter().flat_map(|(file, atlas)| atlas.textures.iter().map(move |page| (file, page)));
    check_count(listed().map(|(_, page)| page.frames.0.len()).sum())?;
    let mut pages = Vec::new();
    let mut cells = Vec::new();
    let mut names = Vec::new();
    let mut charge = reader.budget.charge(0)?;
    for (file, page) in listed().filter(|(_, page)| !page.frames.0.is_empty()) {
        let image = load_page(reader, file, page.image.as_deref())?;
        for (key, frame) in &page.frames.0 {
            let name = frame.filename.as_deref().unwrap_or(key);
            let cell = frame.cell(pages.len(), &image);
            cells.push(cell.with_context(|| format!("cell {} ('{}')", cells.len() + 1, excerpt(name)))?);
            names.push(name);
        }
        charge.grow(image.byte_size())?;
        pages.push(image);
    }
    let meta = &packs[0].1.meta;
    let tags = tags(&meta.frame_tags, &joined_animations(packs), &names)?;
    let slices: Vec<_> = meta.slices.iter().map(Slice::keys).collect();
    set_pivots(&mut cells, &slices, first_exported(&meta.frame_tags, &names));
    Ok((pages, SheetLayout { cells, tags }))
}

fn load_page(reader: &Reader, json: &Path, image: Option<&str>) -> Result<Image> {
    let name = match image.filter(|image| !image.is_empty()) {
        None => json.with_extension("png"),
        Some(image) => reader.resolve(json, image),
    };
    decode(&reader.read(&name)?, &reader.shown(&name), LoadOptions::default(), reader.budget)
}

impl Frame {
    fn cell(&self, page: usize, image: &Image) -> Result<Cell> {
        let mut frame = self.frame;
        let kept = self.sprite_source_size.unwrap_or(Rectangle { x: 0, y: 0, ..frame });
        // Aseprite counts its inner padding as part of the frame.
        let padding = frame.w.saturating_sub(kept.w) / 2;
        if frame.w.checked_sub(kept.w) == Some(2 * padding) && frame.h.checked_sub(kept.h) == Some(2 * padding) {
            let (x, y) = (frame.x.saturating_add_unsigned(padding), frame.y.saturating_add_unsigned(padding));
            frame = Rectangle { x, y, ..kept };
        }
        let (across, down) = if self.rotated { (frame.h, frame.w) } else { (frame.w, frame.h) };
        let packed = Area::new(frame.x, frame.y, across, down);
        check_region(packed, (image.width(), image.height()))?;
        let size = self.source_size.map_or((frame.w, frame.h), |size| (size.w, size.h));
        check_size(size.0.into(), size.1.into())?;
        check_region(Area::new(kept.x, kept.y, frame.w, frame.h), size)
            .context("its spriteSourceSize does not fit its sourceSize")?;
        let milliseconds = self.duration.unwrap_or(0.0);
        ensure!(milliseconds >= 0.0, "its duration is negative: {milliseconds}");
        Ok(Cell {
            page,
            size,
            pivot: self.pivot.or(self.anchor).map(|point| (point.x, point.y)),
            seconds: (milliseconds > 0.0).then_some(milliseconds / 1000.0),
            packed,
            rotated: self.rotated,
            trimmed: (kept.x as u32, kept.y as u32),
        })
    }
}

impl Slice {
    fn keys(&self) -> Vec<SliceKey> {
        let key = |SliceFrame { frame, bounds, pivot }: &SliceFrame| {
            let on_canvas = |pivot: Point| (f64::from(bounds.x) + pivot.x, f64::from(bounds.y) + pivot.y);
            SliceKey { frame: *frame, pivot: pivot.filter(|_| bounds.w > 0).map(on_canvas) }
        };
        self.keys.iter().map(key).collect()
    }
}

/// The animations of all the files of a multipack. Each file may list an animation whole, or its own share of it.
fn joined_animations(packs: &[(PathBuf, Atlas)]) -> Vec<(String, Vec<String>)> {
    let mut joined: Vec<(String, Vec<String>)> = Vec::new();
    let mut places = FxHashMap::default();
    for (_, atlas) in packs {
        let mut named_here = FxHashSet::default();
        for (name, frames) in atlas.animations.iter().flat_map(|named| &named.0) {
            if !named_here.insert(name) {
                continue;
            }
            let place = *places.entry(name).or_insert(joined.len());
            if place == joined.len() {
                joined.push((name.clone(), Vec::new()));
            }
            let listed: FxHashSet<_> = joined[place].1.iter().cloned().collect();
            joined[place].1.extend(frames.iter().filter(|&frame| !listed.contains(frame)).cloned());
        }
    }
    joined
}

fn tags(ranges: &[FrameTag], animations: &[(String, Vec<String>)], names: &[&str]) -> Result<Vec<Tag>> {
    let cell_named: FxHashMap<&str, usize> = names.iter().copied().zip(0..names.len()).rev().collect();
    let animation = |name: &str, frames: &[String]| {
        ensure!(!frames.is_empty(), "it has no frames");
        let cell =
            |frame: &String| cell_named.get(frame.as_str()).copied().ok_or_else(|| unknown("frame", frame, names));
        Ok(Tag::new(name, frames.iter().map(cell).collect::<Result<_>>()?))
    };
    let first = first_exported(ranges, names);
    let is_exported =
        |range: &&FrameTag| range.from > range.to || range.from >= first && range.to - first < names.len();
    let ranges = ranges.iter().filter(is_exported).map(|range| (&range.name, range.tag(first)));
    let mut tagged = 0;
    let checked = |(name, tag): (&String, Result<Tag>)| {
        let tag = tag.with_context(|| format!("tag '{}'", excerpt(name)))?;
        tagged += tag.cells.len();
        check_tagged(tagged)?;
        Ok(tag)
    };
    ranges.chain(animations.iter().map(|(name, frames)| (name, animation(name, frames)))).map(checked).collect()
}

/// The number that the sheet's first frame has in its tags. An export of one tag still lists them all, with the frame
/// numbers of the whole sprite, and does not say which it holds. So that is told from its length and its frames' names.
fn first_exported(ranges: &[FrameTag], names: &[&str]) -> usize {
    if ranges.iter().all(|range| range.to < names.len()) {
        return 0;
    }
    let fitting: Vec<_> =
        ranges.iter().filter(|range| range.to.checked_sub(range.from) == Some(names.len() - 1)).collect();
    let words: Vec<_> = names[0].split(|letter: char| !letter.is_alphanumeric()).collect();
    let number = words.iter().rev().find_map(|word| word.parse::<usize>().ok());
    let by_name = fitting.iter().find(|range| words.contains(&range.name.as_str()));
    let by_number = fitting.iter().find(|range| Some(range.from) == number);
    by_name.or(by_number).or(fitting.first()).map_or(0, |range| range.from)
}

impl FrameTag {
    /// `first` is the number of the sheet's first frame.
    fn tag(&self, first: usize) -> Result<Tag> {
        const DIRECTIONS: [(&str, (bool, bool)); 4] = [
            ("forward", (false, false)),
            ("reverse", (true, false)),
            ("pingpong", (false, true)),
            ("pingpong_reverse", (true, true)),
        ];
        let Self { from, to, .. } = *self;
        ensure!(from <= to, "it starts at frame {from}, after its end at frame {to}");
        let direction = self.direction.as_deref().unwrap_or("forward").to_lowercase();
        let (reversed, yoyo) = choose("direction", &direction, &DIRECTIONS)?;
        let passes = self.repeat.as_ref().map(|repeat| {
            let written = repeat.as_str().map_or_else(|| repeat.to_string(), String::from);
            written.trim().parse().map_err(|_| anyhow!("its repeat is not a count: '{}'", excerpt(&written)))
        });
        let cells = from - first..=to - first;
        let cells = if reversed { cells.rev().collect() } else { cells.collect() };
        Ok(Tag { yoyo, loops: passes.transpose()?.filter(|&passes| passes > 0), ..Tag::new(&self.name, cells) })
    }
}

/// The items of an object, in file order and with any repeated names, or of an array, with empty names.
struct Named<T>(Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NamedVisitor(PhantomData))
    }
}

struct NamedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for NamedVisitor<T> {
    type Value = Named<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut items: A) -> Result<Named<T>, A::Error> {
        std::iter::from_fn(|| items.next_entry().transpose()).collect::<Result<_, _>>().map(Named)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Named<T>, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.map(|item| Ok((String::new(), item?))).collect::<Result<_, _>>().map(Named)
    }
}
