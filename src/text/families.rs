//! Which fonts belong together, by the names in their files.

use fontique::{Attributes, FontInfo, FontStyle, FontWeight};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

/// A font may name its family in each of these ways. The first that it has groups the fonts that differ in weight,
/// width and slant alone.
const FAMILY_NAMES: [StringId; 3] =
    [StringId::WWS_FAMILY_NAME, StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME];

/// Whether a font gives its family this name, in any of the ways and in any language. `name` is in lower case.
pub(super) fn has_family_name(data: &[u8], index: u32, name: &str) -> bool {
    FontRef::from_index(data, index).is_ok_and(|font| {
        let mut names = FAMILY_NAMES.iter().flat_map(|&id| font.localized_strings(id));
        names.any(|own| own.to_string().to_lowercase() == name)
    })
}

pub(super) fn attributes_of(font: &FontInfo) -> Attributes {
    Attributes::new(font.width(), font.style(), font.weight())
}

/// Least for the regular font of a group.
pub(super) fn irregularity(font: &FontInfo) -> (bool, u32) {
    (font.style() != FontStyle::Normal, (font.weight().value() - FontWeight::NORMAL.value()).abs() as u32)
}

/// Leaves a collection with the fonts of its first family alone.
pub(super) fn keep_first_family(data: &mut [u8]) {
    let family = |font: FontRef| {
        FAMILY_NAMES.iter().find_map(|&id| Some(font.localized_strings(id).english_or_first()?.to_string()))
    };
    let families: Vec<_> = FontRef::fonts(data).map_while(Result::ok).map(family).collect();
    let kept: Vec<u32> = (0..).zip(&families).filter(|(_, own)| **own == families[0]).map(|(index, _)| index).collect();
    keep_fonts(data, &kept);
}

/// Leaves a collection with the fonts at these rising indices, by rewriting its list. A single font stays as it is.
pub(super) fn keep_fonts(data: &mut [u8], indices: &[u32]) {
    const COUNT: usize = 8;
    const OFFSETS: usize = 12;
    if !data.starts_with(b"ttcf") {
        return;
    }
    for (place, &index) in indices.iter().enumerate() {
        let offset = OFFSETS + 4 * index as usize;
        data.copy_within(offset..offset + 4, OFFSETS + 4 * place);
    }
    // As version 1, since version 2 has more fields after the list.
    data[4..COUNT].copy_from_slice(&[0, 1, 0, 0]);
    data[COUNT..OFFSETS].copy_from_slice(&(indices.len() as u32).to_be_bytes());
}
