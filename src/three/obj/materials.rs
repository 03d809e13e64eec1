//! Reads MTL files.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};

use super::statement::{Statement, each_statement, finite, first_word};
use crate::diagnostic::unknown;
use crate::reference::Reader;

const MAX_MATERIALS: usize = 10_000;

/// The materials of all the files that a model names.
#[derive(Default)]
pub struct Library {
    materials: Vec<Rc<Mtl>>,
    files: Vec<PathBuf>,
    /// Whether a file could not be read, so that any material may have been in it.
    is_incomplete: bool,
}

/// A material as its file gives it.
#[derive(Default)]
pub struct Mtl {
    name: String,
    pub diffuse: Option<Vec3>,
    pub specular: Option<Vec3>,
    pub shininess: Option<f32>,
    pub illumination: Option<u8>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    pub map: Option<TextureMap>,
}

pub struct TextureMap {
    /// As it is written in `library`.
    pub file: String,
    pub library: PathBuf,
    pub scale: Vec2,
    pub offset: Vec2,
    /// The file and line that name it.
    pub place: String,
}

impl Mtl {
    /// Exporters disagree on which way Tr counts, so it yields to d.
    pub fn opacity(&self) -> f32 {
        self.dissolve.unwrap_or(1.0 - self.transparency.unwrap_or(0.0))
    }
}

impl Library {
    pub fn read(&mut self, reader: &Reader, name: &Path) -> Result<()> {
        if self.files.iter().any(|file| file == name) {
            return Ok(());
        }
        self.files.push(name.to_owned());
        let shown = reader.shown(name);
        let mut materials: Vec<Mtl> = Vec::new();
        let read = each_statement(reader, name, |statement| {
            let number = || statement.numbers(1..=1).map(|numbers| Some(numbers[0]));
            match (statement.keyword, materials.last_mut()) {
                ("newmtl", _) => {
                    let count = self.materials.len() + materials.len();
                    ensure!(count < MAX_MATERIALS, "the model has more than the limit of {MAX_MATERIALS} materials");
                    materials.push(Mtl { name: name_in(statement).to_owned(), ..Mtl::default() });
                }
                ("kd", Some(material)) => material.diffuse = Some(color(statement)?),
                ("ks", Some(material)) => material.specular = Some(color(statement)?),
                ("ns", Some(material)) => material.shininess = number()?,
                ("illum", Some(material)) => material.illumination = number()?.map(|model| model as u8),
                ("d", Some(material)) => material.dissolve = number()?,
                ("tr", Some(material)) => material.transparency = Some(statement.numbers(1..=3)?[0]),
                ("map_kd", Some(material)) => {
                    material.map = texture_map(name, statement.rest, format!("{shown}:{}", statement.line))?
                }
                _ => {}
            }
            Ok(())
        });
        self.is_incomplete |= read.is_err();
        self.materials.extend(materials.into_iter().map(Rc::new));
        read
    }

    /// A plain material if the model has none, or for a name that exporters write for none.
    pub fn find(&self, name: &str) -> Result<Rc<Mtl>> {
        if name.is_empty() {
            return Ok(Rc::default());
        }
        let found = self.materials.iter().rfind(|known| known.name == name);
        let found = found.or_else(|| self.materials.iter().rfind(|known| known.name.eq_ignore_ascii_case(name)));
        let means_none = ["none", "(null)", "default", "off"].contains(&name.to_lowercase().as_str());
        if found.is_none() && !means_none && !self.materials.is_empty() && !self.is_incomplete {
            return Err(unknown("material", name, self.materials.iter().map(|known| &known.name)));
        }
        Ok(found.cloned().unwrap_or_default())
    }
}

/// Blender writes a material with no name, and then uses it as "(null)".
fn name_in<'a>(statement: &Statement<'a>) -> &'a str {
    if statement.rest.is_empty() { "(null)" } else { statement.rest }
}

fn color(statement: &Statement) -> Result<Vec3> {
    let numbers = statement.numbers(1..=4)?;
    ensure!(numbers.len() != 2, "a colour is 1 number or 3, not 2");
    Ok([0, 1, 2].map(|channel| numbers[channel % numbers.len()]).into())
}

/// Reads the options of a `map_Kd`, of which only scale and offset matter here, and then its file's name.
fn texture_map(library: &Path, mut rest: &str, place: String) -> Result<Option<TextureMap>> {
    const ONE_WORD: [&str; 10] =
        ["-blendu", "-blendv", "-bm", "-boost", "-cc", "-clamp", "-colorspace", "-imfchan", "-texres", "-type"];
    let (mut scale, mut offset, mut unused) = (Vec2::ONE, Vec2::ZERO, Vec2::ZERO);
    loop {
        let (option, after) = first_word(rest);
        let target = match option {
            "-s" => &mut scale,
            "-o" => &mut offset,
            "-t" | "-mm" => &mut unused,
            _ if ONE_WORD.contains(&option) => {
                rest = first_word(after).1;
                continue;
            }
            _ => break,
        };
        rest = after;
        let mut numbers = Vec::new();
        while let Some(number) = finite(first_word(rest).0).filter(|_| numbers.len() < 3) {
            numbers.push(number);
            rest = first_word(rest).1;
        }
        ensure!(!numbers.is_empty(), "the option {option} needs a number");
        *target = Vec2::new(numbers[0], numbers.get(1).copied().unwrap_or(target.y));
    }
    let file = rest.trim_matches('"');
    Ok((!file.is_empty()).then(|| TextureMap {
        file: file.to_owned(),
        library: library.to_owned(),
        scale,
        offset,
        place,
    }))
}
