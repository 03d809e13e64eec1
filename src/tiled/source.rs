//! Reads the files that make up a map, and counts their memory.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::xml::{self, FromXml};
use crate::budget::{Charge, Charged};
use crate::diagnostic::{excerpt, parse_json};
use crate::files;
use crate::pixels::{Color, Image, LoadOptions, decode};
use crate::reference::Reader;

const MAX_FILE_BYTES: usize = 256 << 20;
/// About what is made of the text, and of each element of XML or object of JSON, while a map is read.
const PARSED_BYTES_PER_BYTE: usize = 3;
const PARSED_BYTES_PER_ELEMENT: usize = 200;

pub struct MapReader<'a> {
    pub reader: &'a Reader<'a>,
    /// For what the map keeps.
    pub kept: Charge,
    parsed: Charge,
    images: FxHashMap<(PathBuf, Option<Color>), Rc<Charged<Image>>>,
}

impl<'a> MapReader<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Result<Self> {
        let budget = reader.budget;
        Ok(Self { reader, kept: budget.charge(0)?, parsed: budget.charge(0)?, images: FxHashMap::default() })
    }

    /// A map, a tile set or a template, as XML or as JSON.
    pub fn parse<T: FromXml + DeserializeOwned>(&mut self, name: &Path) -> Result<T> {
        let shown = self.reader.shown(name);
        let bytes = self.reader.read(name)?;
        ensure!(bytes.len() <= MAX_FILE_BYTES, "{shown} is larger than a map's limit of {} MiB", MAX_FILE_BYTES >> 20);
        let elements = memchr::memchr2_iter(b'<', b'{', &bytes).count();
        let parsed_bytes = PARSED_BYTES_PER_BYTE * bytes.len() + PARSED_BYTES_PER_ELEMENT * elements;
        self.parsed.grow(parsed_bytes).with_context(|| format!("cannot load {shown}"))?;
        let text = files::text(&bytes, &shown)?;
        ensure!(!text.trim().is_empty(), "cannot load {shown}: the file is empty");
        if text.trim_start().starts_with('<') {
            return xml::parse(text).map_err(|fault| anyhow!("{shown}:{fault}"));
        }
        parse_json(text, &shown)
    }

    /// The image that the file `from` refers to. Its pixels of the colour `clear` become transparent.
    pub fn image(&mut self, from: &Path, reference: &str, clear: Option<&str>) -> Result<Rc<Charged<Image>>> {
        let name = self.reader.resolve(from, reference);
        let key = clear.map(color).transpose()?;
        if let Some(known) = self.images.get(&(name.clone(), key)) {
            return Ok(known.clone());
        }
        let options = LoadOptions { key, indexed: false };
        let image = decode(&self.reader.read(&name)?, &self.reader.shown(&name), options, self.reader.budget)?;
        let bytes = image.byte_size();
        let image = self.reader.budget.hold(image, bytes)?;
        self.images.insert((name, key), image.clone());
        Ok(image)
    }
}

/// Tiled writes the alpha first, and may leave out the `#`.
pub fn color(written: &str) -> Result<Color> {
    let digits = written.trim_start_matches('#');
    let bits = u32::from_str_radix(digits, 16).ok().filter(|_| matches!(digits.len(), 6 | 8));
    let [a, r, g, b] = bits.with_context(|| format!("'{}' is not a colour", excerpt(written)))?.to_be_bytes();
    Ok(Color::new(r, g, b, if digits.len() == 8 { a } else { 255 }))
}
