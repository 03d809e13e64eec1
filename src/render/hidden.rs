//! Leaves out the operations that lie wholly under a later, opaque one.

use super::op::Op;
use crate::pixels::Area;

/// Only so many opaque areas are tried for each operation, so none of them should be a speck.
const MOST_COVERS: usize = 8;
const LEAST_COVER_PIXELS: u64 = 128 * 128;

/// Empties the bounds of each operation that does not show within `drawn`. Returns whether all of `drawn` is covered.
pub fn hide(ops: &mut [Op<'_>], drawn: Area) -> bool {
    let mut covers: Vec<Area> = Vec::new();
    let is_covered = |area: Area, covers: &[Area]| covers.iter().any(|cover| cover.intersect(area) == area);
    for op in ops.iter_mut().rev() {
        if is_covered(op.bounds.intersect(drawn), &covers) {
            op.bounds = Area::EMPTY;
        } else if op.bounds.pixel_count() >= LEAST_COVER_PIXELS {
            let cover = op.opaque_area().intersect(drawn);
            if !cover.is_empty() {
                covers.push(cover);
                covers.sort_by_key(|cover| std::cmp::Reverse(cover.pixel_count()));
                covers.truncate(MOST_COVERS);
            }
        }
    }
    is_covered(drawn, &covers)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use kurbo::{Affine, Size};

    use super::hide;
    use crate::pixels::{Area, Blend, Color, Surface, Texture};
    use crate::render::compositor::{Base, Target, paint};
    use crate::render::op::Op;

    const CANVAS: Area = Area { x0: 0, y0: 0, x1: 150, y1: 140 };

    fn any_op<'a>(rng: &mut Rng, textures: &'a [Texture]) -> Op<'a> {
        // On few places, so that edges often lie in the same pixel.
        let mut place = || [-20.0, 0.0, 0.3, 0.7, 8.0][rng.usize(..5)];
        let at = Affine::translate((place(), place()));
        let size = Size::new(150.0 - place(), 140.0 - place());
        let color = Color::new(rng.u8(..), rng.u8(..), rng.u8(..), [255, 255, 255, 254][rng.usize(..4)]);
        let op = if rng.bool() {
            Op::rect(size, at, Area::around(at.transform_rect_bbox(size.to_rect())), color, 255).unwrap()
        } else {
            let scale = Affine::scale([1.0, 1.0, 0.97][rng.usize(..3)]);
            Op::picture(&textures[rng.usize(..2)], at * scale, rng.bool(), color.premultiplied(), CANVAS)
        };
        Op { blend: if rng.u8(..6) == 0 { Blend::Add } else { Blend::Over }, ..op }
    }

    #[test]
    fn leaving_out_what_is_hidden_changes_no_pixel() {
        let rng = &mut Rng::with_seed(1);
        let plain = |pixel: u32| Texture::new(Surface { width: 150, height: 140, pixels: vec![pixel; 150 * 140] });
        let textures = [plain(0xff80_c040), plain(0x8040_6020)];
        let painted = |ops: &[Op<'_>], base: Base<'_>| {
            let mut surface = Surface::new(CANVAS.width(), CANVAS.height());
            paint(ops, &[CANVAS], base, &mut Target::whole(&mut surface));
            surface.pixels
        };
        let mut left_out = 0;
        for round in 0..40 {
            let mut ops: Vec<_> = (0..6).map(|_| any_op(rng, &textures)).collect();
            let whole = painted(&ops, Base::Color(u32::MAX));
            let base = if hide(&mut ops, CANVAS) { Base::Target } else { Base::Color(u32::MAX) };
            left_out += ops.iter().filter(|op| op.bounds.is_empty()).count();
            assert!(painted(&ops, base) == whole, "round {round}");
        }
        assert!(left_out > 5, "only {left_out} were left out");
    }
}
