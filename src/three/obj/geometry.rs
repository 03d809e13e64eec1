//! Checks an OBJ file and writes it again so that every vertex has a colour, and every corner all three indices.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::materials::Library;
use super::statement::{Statement, each_statement};
use crate::diagnostic::excerpt;
use crate::files::{Files, sibling};
use crate::three::check_triangle_count;

const MAX_CORNERS: usize = 10_000;
const KINDS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Default)]
pub struct Regular {
    pub text: String,
    /// For each material in `text`, which names them by number, its index in the library. The first is none.
    pub materials: Vec<Option<usize>>,
    /// The value of a vertex colour's channel at its brightest: 1, or 255 if the file has greater ones.
    pub full_color: f32,
    /// How many of each of `KINDS` there have been.
    counts: [i64; 3],
    triangles: usize,
    positions: Vec<DVec3>,
    /// The smoothing group in force, or 0.
    group: u64,
    /// For corners without a normal: each vertex's normal in each smoothing group, as an index of `smooth_normals`.
    smoothed: FxHashMap<(i64, u64), usize>,
    smooth_normals: Vec<DVec3>,
}

/// Reads the file `name`, and into `library` the material files that it names.
pub fn regularise(files: &Files, name: &Path, library: &mut Library) -> Result<Regular> {
    let mut regular = Regular { materials: vec![None], full_color: 1.0, ..Regular::default() };
    let mut slots: HashMap<String, usize> = HashMap::new();
    let mut first_uses = Vec::new();
    each_statement(files, name, |statement| match statement.keyword {
        "v" => regular.add_vertex(statement),
        "vt" => {
            let uv = statement.numbers(1..=3)?;
            regular.counts[1] += 1;
            Ok(writeln!(regular.text, "vt {} {}", uv[0], uv.get(1).unwrap_or(&0.0))?)
        }
        "vn" => {
            statement.numbers(3..=3)?;
            regular.counts[2] += 1;
            Ok(writeln!(regular.text, "vn {}", statement.rest)?)
        }
        "s" => {
            regular.group = statement.rest.parse().unwrap_or(statement.rest.eq_ignore_ascii_case("on").into());
            Ok(())
        }
        "f" => regular.add_face(statement),
        "mtllib" => file_names(statement.rest).try_for_each(|file| library.read(files, &sibling(name, file))),
        "usemtl" => {
            let slot = *slots.entry(statement.rest.to_owned()).or_insert_with(|| {
                first_uses.push((statement.rest.to_owned(), statement.line));
                first_uses.len()
            });
            Ok(writeln!(regular.text, "usemtl {slot}")?)
        }
        _ => Ok(()),
    })?;
    let path = files.path(name);
    ensure!(
        regular.triangles > 0,
        "{}: the file has no faces ('f' lines), so there is nothing to draw",
        path.display()
    );
    for (material, line) in first_uses {
        regular
            .materials
            .push(library.find(&material).map_err(|fault| fault.context(format!("{}:{line}", path.display())))?);
    }
    // The first texture coordinate and the first normal stand in for those that a corner leaves out.
    let mut header = "mtllib slots\nvt 0 0\nvn 0 0 0\n".to_owned();
    for normal in regular.smooth_normals.iter().map(|sum| sum.normalize_or_zero().as_vec3()) {
        writeln!(header, "vn {} {} {}", normal.x, normal.y, normal.z)?;
    }
    regular.text.insert_str(0, &header);
    Ok(regular)
}

impl Regular {
    /// What tobj needs to tell the materials in `text` apart.
    pub fn material_slots<Map: FromIterator<(String, usize)>>(&self) -> (Vec<tobj::Material>, Map) {
        (Vec::new(), (0..self.materials.len()).map(|slot| (slot.to_string(), slot)).collect())
    }

    fn add_vertex(&mut self, statement: &Statement) -> Result<()> {
        self.counts[0] += 1;
        let numbers = statement.numbers(3..=7)?;
        self.positions.push(Vec3::from_slice(&numbers).as_dvec3());
        match numbers[..] {
            [_, _, _] => writeln!(self.text, "v {} 255 255 255", statement.rest)?,
            // The fourth number is a weight, which only curves use.
            [x, y, z, _] => writeln!(self.text, "v {x} {y} {z} 255 255 255")?,
            [x, y, z, r, g, b, ..] => {
                if r.max(g).max(b) >= 2.0 {
                    self.full_color = 255.0;
                }
                writeln!(self.text, "v {x} {y} {z} {r} {g} {b}")?
            }
            _ => bail!("a vertex is x y z, or x y z r g b, not 5 numbers"),
        }
        Ok(())
    }

    fn add_face(&mut self, statement: &Statement) -> Result<()> {
        let size = statement.rest.split_whitespace().count();
        ensure!((3..=MAX_CORNERS).contains(&size), "a face needs from 3 to {MAX_CORNERS} corners, not {size}");
        self.triangles += size - 2;
        check_triangle_count(self.triangles)?;
        let corners = statement.rest.split_whitespace().map(|corner| self.indices(corner));
        let corners: SmallVec<[_; 4]> = corners.collect::<Result<_>>()?;
        let offset =
            |corner: &[i64; 3]| self.positions[corner[0] as usize - 1] - self.positions[corners[0][0] as usize - 1];
        let area: DVec3 = corners[1..].windows(2).map(|pair| offset(&pair[0]).cross(offset(&pair[1]))).sum();
        self.text.push('f');
        for [vertex, uv, normal] in corners {
            let normal = match (normal, self.group) {
                (0, 0) => 1,
                (0, group) => {
                    let index = *self.smoothed.entry((vertex, group)).or_insert(self.smooth_normals.len());
                    self.smooth_normals.resize(self.smoothed.len(), DVec3::ZERO);
                    self.smooth_normals[index] += area;
                    index as i64 + 2
                }
                // Counted back, since an unknown number of smooth normals will come before the file's own.
                _ => normal - 1 - self.counts[2],
            };
            write!(self.text, " {vertex}/{}/{normal}", uv + 1)?;
        }
        self.text.push('\n');
        Ok(())
    }

    /// A corner's index for each of `KINDS`, from 1; 0 for one that it leaves out.
    fn indices(&self, corner: &str) -> Result<[i64; 3]> {
        let malformed = || anyhow!("'{}' is not a face's corner, such as 1, 1/2, 1//3 or 1/2/3", excerpt(corner));
        let mut indices = [0; 3];
        for (kind, word) in corner.split('/').enumerate().filter(|&(kind, word)| kind == 0 || !word.is_empty()) {
            let (index, &count) = word.parse::<i64>().ok().zip(self.counts.get(kind)).ok_or_else(malformed)?;
            indices[kind] = if index < 0 { count + 1 + index } else { index };
            let exists = (1..=count).contains(&indices[kind]);
            ensure!(exists, "there is no {} {index}: they count from 1, and the file has {count} so far", KINDS[kind]);
        }
        Ok(indices)
    }
}

/// The files of a `mtllib` statement. Spaces part them only after ".mtl", since names have spaces too.
fn file_names(list: &str) -> impl Iterator<Item = &str> {
    let lower = list.to_ascii_lowercase().replace('\t', " ");
    let mut ends: Vec<usize> = lower.match_indices(".mtl ").map(|(at, found)| at + found.len()).collect();
    ends.push(list.len());
    let names = ends.into_iter().scan(0, |start, end| Some(&list[std::mem::replace(start, end)..end]));
    names.map(|name| name.trim().trim_matches('"')).filter(|name| !name.is_empty())
}
