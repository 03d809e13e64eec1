//! What a BMFont `.fnt` file says, in its text, XML and binary forms.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use usvg::roxmltree::Document;

use crate::budget::Budget;
use crate::bytes::Bytes;
use crate::diagnostic::excerpt;

const MAX_FILE_BYTES: usize = 32 << 20;
/// About what is made of a file while it is read.
const PARSED_BYTES_PER_BYTE: usize = 8;

#[derive(Default)]
pub struct Description {
    /// A negative one is that of the letters, and not of their lines.
    pub size: i32,
    pub line_height: i32,
    /// From the top of a line to its baseline.
    pub base: i32,
    /// The files, by their numbers.
    pub pages: BTreeMap<i32, String>,
    pub characters: Vec<Character>,
    /// Two characters, and what is added to the distance between them.
    pub kernings: Vec<(i32, i32, i32)>,
}

pub struct Character {
    pub id: i32,
    /// Its x, y, width and height on its page.
    pub region: [i32; 4],
    pub offset: (i32, i32),
    pub advance: i32,
    pub page: i32,
    /// A bit for each channel that it is in: blue, green, red and alpha.
    pub channels: i32,
}

pub fn read(bytes: &[u8], name: &str, budget: &Budget) -> Result<Description> {
    ensure!(bytes.len() <= MAX_FILE_BYTES, "{name} is larger than a font's limit of {} MiB", MAX_FILE_BYTES >> 20);
    budget.admit(PARSED_BYTES_PER_BYTE * bytes.len()).with_context(|| format!("cannot load {name}"))?;
    if let Some(blocks) = bytes.strip_prefix(b"BMF") {
        return binary(Bytes(blocks)).with_context(|| format!("cannot load {name}"));
    }
    // BMFont writes the name of the face, which is not read, in the system's own encoding.
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let mut description = Description::default();
    if text.trim_start().starts_with('<') {
        let document = Document::parse(text).map_err(|fault| anyhow!("{name}: not well-formed XML: {fault}"))?;
        for node in document.descendants().filter(|node| node.is_element()) {
            let added = description.add(node.tag_name().name(), &|key| node.attribute(key));
            added.map_err(|fault| anyhow!("{name}:{}: {fault}", document.text_pos_at(node.range().start).row))?;
        }
        return Ok(description);
    }
    for (number, line) in (1..).zip(text.lines()) {
        for record in line.split('\r').map(str::trim) {
            let (tag, rest) = record.split_once(char::is_whitespace).unwrap_or((record, ""));
            let added = description.add(tag, &|key| pairs(rest).find(|pair| pair.0 == key).map(|pair| pair.1));
            added.map_err(|fault| anyhow!("{name}:{number}: {fault}"))?;
        }
    }
    Ok(description)
}

/// The keys and values of a line such as `id=0 file="my font.png"`.
fn pairs(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (key, after) = rest.split_once('=')?;
        let value;
        (value, rest) = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
        };
        // Some tools write `letter="""`, which leaves a quote before the next key.
        Some((key.split_whitespace().last().unwrap_or_default(), value))
    })
}

impl Description {
    /// Takes in a line of text, or an element of XML.
    fn add<'a>(&mut self, tag: &str, value_of: &dyn Fn(&str) -> Option<&'a str>) -> Result<()> {
        let number = |key: &str| {
            let written = value_of(key).with_context(|| format!("'{tag}' has no '{key}'"))?;
            let number = written.trim().parse::<f64>().ok().filter(|number| number.abs() <= f64::from(u32::MAX));
            // An id of 4294967295 stands for -1.
            number
                .map(|number| number.round() as i64 as i32)
                .with_context(|| format!("'{key}' cannot be '{}'", excerpt(written)))
        };
        let optional = |key: &str| value_of(key).map_or(Ok(0), |_| number(key));
        match tag {
            "info" => self.size = optional("size")?,
            "common" => {
                self.line_height = number("lineHeight")?;
                self.base = optional("base")?;
            }
            "page" => _ = self.pages.insert(optional("id")?, value_of("file").context("'page' has no 'file'")?.into()),
            "char" => self.characters.push(Character {
                id: number("id")?,
                region: [number("x")?, number("y")?, number("width")?, number("height")?],
                offset: (optional("xoffset")?, optional("yoffset")?),
                advance: number("xadvance")?,
                page: optional("page")?,
                channels: optional("chnl")?,
            }),
            "kerning" => self.kernings.push((number("first")?, number("second")?, number("amount")?)),
            _ => {}
        }
        Ok(())
    }
}

fn binary(mut file: Bytes<'_>) -> Result<Description> {
    let version = file.u8()?;
    ensure!(version == 3, "it is in version {version} of BMFont's binary form, and only version 3 is read");
    let mut description = Description::default();
    while !file.0.is_empty() {
        let kind = file.u8()?;
        let length = file.u32()?;
        let mut block = Bytes(file.take(length as usize)?);
        match kind {
            1 => description.size = block.i16()?.into(),
            2 => {
                description.line_height = block.u16()?.into();
                description.base = block.u16()?.into();
            }
            3 => {
                let names = block.0.split(|&byte| byte == 0).filter(|name| !name.is_empty());
                description.pages = (0..).zip(names.map(|name| String::from_utf8_lossy(name).into_owned())).collect();
            }
            4 => {
                while !block.0.is_empty() {
                    description.characters.push(Character {
                        id: block.i32()?,
                        region: [block.u16()?, block.u16()?, block.u16()?, block.u16()?].map(i32::from),
                        offset: (block.i16()?.into(), block.i16()?.into()),
                        advance: block.i16()?.into(),
                        page: block.u8()?.into(),
                        channels: block.u8()?.into(),
                    });
                }
            }
            5 => {
                while !block.0.is_empty() {
                    description.kernings.push((block.i32()?, block.i32()?, block.i16()?.into()));
                }
            }
            _ => bail!("the file is damaged: it has a block of the unknown type {kind}"),
        }
    }
    Ok(description)
}
