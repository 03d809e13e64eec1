//! Morphs between paths with the same commands, whose corners their author has paired.
//!
//! They stay paired as written, unless a subpath runs the other way or starts elsewhere, which would fold or twist it.

use kurbo::{BezPath, Line, ParamCurve, PathSeg, Point, Vec2};

use super::contour::{Contour, append_matched, append_pieces, best_starts};
use super::pairing::outlines_around;

/// How many corners are compared, and how many starts are tried before those near the best of them.
const SAMPLES: usize = 256;

/// The subpaths, paired in order. `None` if that would turn a hole into something else.
pub(super) fn match_in_order(from: &[Contour], to: &[Contour]) -> Option<[BezPath; 2]> {
    let around = [outlines_around(from), outlines_around(to)];
    let opposed: Vec<Option<bool>> = from.iter().zip(to).map(|(from, to)| are_opposed(from, to)).collect();
    let mut paths = [BezPath::new(), BezPath::new()];
    for (index, (from, to)) in from.iter().zip(to).enumerate() {
        let mut is_opposed = opposed[index];
        let [before, after] = [around[0][index], around[1][index]];
        if let Some(outline) = before.or(after).filter(|_| from.is_loop || to.is_loop) {
            let changes_outline = after.is_some_and(|other| other != outline);
            let outline_is_hole = around.iter().any(|around| around[outline].is_some());
            let turns_alone = is_opposed.zip(opposed[outline]).is_some_and(|(own, outer)| own != outer);
            if changes_outline || outline_is_hole || turns_alone {
                return None;
            }
            is_opposed = is_opposed.or(opposed[outline]);
        }
        append_corner_to_corner(from, to, is_opposed == Some(true), &mut paths);
    }
    Some(paths)
}

/// Whether two subpaths run opposite ways, unless one has no area, or only one is a loop.
fn are_opposed(from: &Contour, to: &Contour) -> Option<bool> {
    if from.is_loop || to.is_loop {
        return Some(from.is_clockwise()? != to.is_clockwise()?);
    }
    let ([a, b], [c, d]) = (from.ends(), to.ends());
    // One that keeps an end in place swings about it, as a needle does.
    let turns_back = a != c && b != d && (b - a).normalize().dot((d - c).normalize()) < -0.7;
    (a != b && c != d).then_some(turns_back)
}

fn append_corner_to_corner(from: &Contour, to: &Contour, is_opposed: bool, paths: &mut [BezPath; 2]) {
    let mut pieces = [from, to].map(|contour| contour.path.segments().collect::<Vec<PathSeg>>());
    // Closing a subpath that is back at its start adds no segment.
    let count = pieces[0].len().max(pieces[1].len());
    for (pieces, contour) in pieces.iter_mut().zip([from, to]) {
        let [start, _] = contour.ends();
        pieces.resize(count, PathSeg::Line(Line::new(start, start)));
    }
    let [first, mut second] = pieces;
    if is_opposed {
        second = second.iter().rev().map(PathSeg::reverse).collect();
    }
    let start = if from.is_loop && to.is_loop { best_corner(&first, &second) } else { 0 };
    if !is_opposed && start == 0 {
        paths[0].extend(from.path.iter());
        paths[1].extend(to.path.iter());
        return;
    }
    // One outline that is written in two ways stays as it is, though its corners may not pair.
    let turned = if is_opposed { &to.reversed() } else { to };
    if best_starts(from, turned).1.sqrt() <= from.bounds.size().max_side() * 1e-6 {
        return append_matched(from, turned, paths);
    }
    second.rotate_left(start);
    append_pieces(first.into_iter().zip(second).map(<[PathSeg; 2]>::from), from.may_close() && to.may_close(), paths);
}

/// The segment of `to` to start at. It is the first, unless another fits at least twice as well.
fn best_corner(from: &[PathSeg], to: &[PathSeg]) -> usize {
    let (from, to, count) = (normalised_corners(from), normalised_corners(to), from.len());
    let step = count.div_ceil(SAMPLES);
    let misfit = |start: usize| -> f64 {
        (0..count).step_by(step).map(|index| (from[index] - to[(index + start) % count]).hypot2()).sum()
    };
    let best_of = |starts: &mut dyn Iterator<Item = usize>| {
        starts.map(|start| (start % count, misfit(start))).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let (rough, _) = best_of(&mut (0..count).step_by(step));
    let (best, least) = best_of(&mut (rough + count + 1 - step..rough + count + step));
    if least < misfit(0) / 2.0 { best } else { 0 }
}

/// Where each segment starts, with the place and the size of the whole taken out.
fn normalised_corners(segments: &[PathSeg]) -> Vec<Vec2> {
    let corners = segments.iter().map(|segment| segment.start() - Point::ZERO);
    let middle = corners.clone().fold(Vec2::ZERO, |sum, corner| sum + corner) / segments.len() as f64;
    let size = corners.clone().map(|corner| (corner - middle).hypot2()).sum::<f64>().sqrt();
    corners.map(|corner| (corner - middle) / size).collect()
}
