//! Reads MTL files.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use super::statement::{each_statement, finite, first_word};
use crate::diagnostic::unknown;
use crate::files::{Files, sibling};

/// The materials of all the files that a model names.
#[derive(Default)]
pub struct Library {
    pub materials: Vec<(tobj::Material, Option<TextureMap>)>,
    files: Vec<PathBuf>,
}

pub struct TextureMap {
    pub file: PathBuf,
    pub scale: Vec2,
    pub offset: Vec2,
    /// The file and line that name it.
    pub place: String,
}

impl Library {
    pub fn read(&mut self, files: &Files, name: &Path) -> Result<()> {
        if self.files.iter().any(|file| file == name) {
            return Ok(());
        }
        self.files.push(name.to_owned());
        let shown = files.path(name).display().to_string();
        let (mut text, mut maps, mut has_opacity) = (String::new(), Vec::new(), false);
        each_statement(files, name, |statement| {
            match (statement.keyword, maps.last_mut()) {
                ("newmtl", _) => {
                    maps.push(None);
                    has_opacity = false;
                    writeln!(text, "newmtl {}", if statement.rest.is_empty() { "(null)" } else { statement.rest })?;
                }
                (keyword @ ("kd" | "ks"), Some(_)) => {
                    let numbers = statement.numbers(1..=4)?;
                    ensure!(numbers.len() != 2, "a colour is 1 number or 3, not 2");
                    let [r, g, b] = [0, 1, 2].map(|channel| numbers[channel % numbers.len()]);
                    writeln!(text, "K{} {r} {g} {b}", &keyword[1..])?;
                }
                ("ns", Some(_)) => writeln!(text, "Ns {}", statement.numbers(1..=1)?[0])?,
                ("illum", Some(_)) => writeln!(text, "illum {}", statement.numbers(1..=1)?[0] as u8)?,
                ("d", Some(_)) => {
                    has_opacity = true;
                    writeln!(text, "d {}", statement.numbers(1..=1)?[0])?;
                }
                // Exporters disagree on which way Tr counts, so it yields to d.
                ("tr", Some(_)) if !has_opacity => writeln!(text, "d {}", 1.0 - statement.numbers(1..=3)?[0])?,
                ("map_kd", Some(map)) => {
                    *map = texture_map(name, statement.rest, format!("{shown}:{}", statement.line))?
                }
                _ => {}
            }
            Ok(())
        })?;
        let (materials, _) = tobj::load_mtl_buf(&mut text.as_bytes()).context(shown)?;
        self.materials.extend(materials.into_iter().zip(maps));
        Ok(())
    }

    /// The index of a material. `None` if the model has no materials, or for a name that exporters write for none.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        let names = || self.materials.iter().map(|(material, _)| &material.name);
        let found = names().rposition(|known| known == name);
        let found = found.or_else(|| names().rposition(|known| known.eq_ignore_ascii_case(name)));
        let means_none = ["", "none", "(null)", "default", "off"].contains(&name.to_lowercase().as_str());
        if found.is_none() && !means_none && !self.materials.is_empty() {
            return Err(unknown("material", name, names()));
        }
        Ok(found)
    }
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
    Ok((!file.is_empty()).then(|| TextureMap { file: sibling(library, file), scale, offset, place }))
}
