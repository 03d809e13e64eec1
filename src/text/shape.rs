//! One paragraph through parley: bidirectional order, shaping and line breaks.

use std::borrow::Cow;
use std::ops::Range;

use kurbo::Affine;
use parley::{
    BreakReason, FontContext, FontFamily, FontFamilyName, FontWeight, LayoutContext, OverflowWrap, Run, StyleProperty,
};
use skrifa::instance::NormalizedCoord;

use super::face::Face;
use super::layout::{Glyph, Ink, Letter};
use super::lines::{Line, TAB_SPACES, WIDTH_SLACK};
use super::outlines::{Instance, Outlines, draws};
use super::style::{TextStyle, is_invisible};

/// Text is shaped at this size and then scaled, so that it grows evenly and any size is within the shaper's range.
const SHAPED_SIZE: f64 = 256.0;

#[derive(Default)]
pub(super) struct Shaper {
    context: LayoutContext<()>,
    layout: parley::Layout<()>,
    outlines: Outlines,
}

pub(super) struct Paragraph<'a> {
    pub text: &'a str,
    /// Where it starts in the whole text.
    pub start: usize,
    pub face: &'a Face,
    pub default: &'a Face,
    pub style: &'a TextStyle,
}

#[derive(Default)]
pub(super) struct Shaped {
    pub lines: Vec<Line>,
    /// Each character that was not drawn, with the bytes of its letter in the paragraph.
    pub missing: Vec<(char, Range<usize>)>,
}

impl Shaper {
    /// `overrides` gives other families to ranges of the paragraph.
    pub fn shape(
        &mut self,
        fonts: &mut FontContext,
        paragraph: &Paragraph,
        overrides: &[(String, Range<usize>)],
    ) -> Shaped {
        let Paragraph { face, style, .. } = *paragraph;
        // parley has no tab stops, so a tab goes in as a space of the greatest width that it can come to have.
        let text = paragraph.text.replace('\t', " ");
        let families = [face, paragraph.default].map(|face| FontFamilyName::Named(Cow::Borrowed(&face.family)));
        let weight = style.weight.map_or(face.attributes.weight, |weight| FontWeight::new(weight as f32));
        let mut builder = self.context.ranged_builder(fonts, &text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(Cow::Borrowed(&families))));
        builder.push_default(StyleProperty::FontSize(SHAPED_SIZE as f32));
        builder.push_default(StyleProperty::FontWeight(weight));
        builder.push_default(StyleProperty::FontStyle(face.attributes.style));
        builder.push_default(StyleProperty::FontWidth(face.attributes.width));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        for (tab, _) in paragraph.text.match_indices('\t') {
            builder
                .push(StyleProperty::WordSpacing((face.space * (TAB_SPACES - 1.0) * SHAPED_SIZE) as f32), tab..tab + 1);
        }
        for (family, bytes) in overrides {
            let family = FontFamily::Single(FontFamilyName::Named(Cow::Borrowed(family)));
            builder.push(StyleProperty::FontFamily(family), bytes.clone());
        }
        builder.build_into(&mut self.layout, &text);
        let room = style.width.map(|width| (width * WIDTH_SLACK * SHAPED_SIZE / style.size) as f32);
        self.layout.break_all_lines(room.filter(|room| room.is_finite()));

        let mut shaped = Shaped::default();
        for line in self.layout.lines() {
            let mut letters = Vec::new();
            for run in line.runs() {
                read_run(&run, paragraph, &mut self.outlines, &mut letters, &mut shaped.missing);
            }
            let wrapped = matches!(line.break_reason(), BreakReason::Regular | BreakReason::Emergency);
            shaped.lines.push(Line { letters, right_to_left: self.layout.is_rtl(), wrapped });
        }
        shaped.missing.sort_by_key(|(_, bytes)| bytes.start);
        shaped
    }
}

fn read_run(
    run: &Run<()>,
    paragraph: &Paragraph,
    outlines: &mut Outlines,
    letters: &mut Vec<Letter>,
    missing: &mut Vec<(char, Range<usize>)>,
) {
    let (font, size) = (run.font(), paragraph.style.size);
    let scaled = |length: f32| f64::from(length) * size / SHAPED_SIZE;
    let coords = run.normalized_coords().iter().map(|coord| NormalizedCoord::from_bits(coord.to_bits())).collect();
    let instance = Instance { blob: font.data.id(), index: font.index, coords };
    // Right to left, the letter that holds a ligature's glyphs comes last, this far from where they begin.
    let mut passed = 0.0;
    for cluster in run.visual_clusters() {
        let (bytes, joined) = (cluster.text_range(), cluster.is_ligature_continuation());
        let in_whole = paragraph.start + bytes.start..paragraph.start + bytes.end;
        let mut letter =
            Letter { joined, ..Letter::new(in_whole, scaled(cluster.advance()), [].into_iter().collect()) };
        let mut x = -passed;
        passed = if joined && run.is_rtl() { passed + letter.advance } else { 0.0 };
        let visible = paragraph.text[bytes.clone()].chars().filter(|&character| !is_invisible(character));
        for glyph in cluster.glyphs() {
            // Glyph 0 is the box for a character that the font lacks.
            let is_drawn = glyph.id != 0 || visible.clone().next().is_some();
            if is_drawn && let Some(outline) = outlines.get(font.data.as_ref(), &instance, glyph.id) {
                let transform = Affine::new([size, 0.0, 0.0, size, x + scaled(glyph.x), scaled(glyph.y)]);
                letter.glyphs.push(Glyph { ink: Ink::Outline(outline), transform });
            }
            x += scaled(glyph.advance);
        }
        if (letter.glyphs.is_empty() && !joined) || cluster.glyphs().any(|glyph| glyph.id == 0) {
            let undrawn = visible.filter(|&character| !draws(font.data.as_ref(), font.index, character));
            missing.extend(undrawn.map(|character| (character, bytes.clone())));
        }
        letters.push(letter);
    }
}
