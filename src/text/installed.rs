//! Searching all of the system's fonts.

use fontique::{Collection, GenericFamily};
use parley::FontContext;
use rustc_hash::{FxHashMap, FxHashSet};

use super::face::FontFile;
use super::outlines::draws;

/// Starts the family name that each loaded file is given.
pub(super) const LOADED_PREFIX: &str = "moonreel font ";

/// Finds an installed font that draws a character.
#[derive(Default)]
pub(super) struct Rescuers {
    /// The name and the regular font of every family, those that the system prefers first.
    candidates: Option<Vec<(String, FontFile)>>,
    found: FxHashMap<char, Option<usize>>,
}

impl Rescuers {
    pub fn find(&mut self, system: &mut FontContext, character: char) -> Option<&(String, FontFile)> {
        let candidates = self.candidates.get_or_insert_with(|| candidates(system));
        let search = || candidates.iter().position(|(_, file)| draws(file.data.as_ref(), file.index, character));
        candidates.get((*self.found.entry(character).or_insert_with(search))?)
    }
}

fn candidates(FontContext { collection, source_cache }: &mut FontContext) -> Vec<(String, FontFile)> {
    let mut ids: Vec<_> = collection.generic_families(GenericFamily::SansSerif).collect();
    ids.extend(installed_names(collection).iter().filter_map(|name| collection.family_id(name)));
    let mut seen = FxHashSet::default();
    let families = ids.into_iter().filter(|&id| seen.insert(id)).filter_map(|id| collection.family(id));
    let regular =
        families.filter_map(|family| Some((family.name().into(), FontFile::of(family.default_font()?, source_cache)?)));
    regular.collect()
}

/// Sorted, so that a search gives the same font on every run. Loaded files and the system's hidden fonts are left out.
pub(super) fn installed_names(collection: &mut Collection) -> Vec<String> {
    let public = collection.family_names().filter(|name| !name.starts_with(LOADED_PREFIX) && !name.starts_with('.'));
    let mut names: Vec<String> = public.map(String::from).collect();
    names.sort();
    names
}
