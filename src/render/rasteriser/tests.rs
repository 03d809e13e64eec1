//! The rasteriser, against areas that are found by clipping and against kurbo's winding numbers.

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::Level;
use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape, Vec2};

use super::{Contours, FillRule, rasterise_at};
use crate::pixels::Area;

const SMOOTH: FillRule = FillRule { even_odd: false, antialias: true };

/// Each pixel's centre and coverage, which every CPU level has to agree on.
fn coverage(path: &BezPath, width: u32, height: u32, rule: FillRule) -> Vec<(Point, u8)> {
    let all = [Contours { path: Arc::new(path.clone()), transform: Affine::IDENTITY, reach: path.control_box() }];
    let blocks = rasterise_at(Level::new(), &all, width, height, rule);
    assert!(blocks == rasterise_at(Level::baseline(), &all, width, height, rule), "the CPU levels differ");
    let centre = |index: u32| Point::new(f64::from(index % width) + 0.5, f64::from(index / width) + 0.5);
    let mut pixels: Vec<_> = (0..width * height).map(|index| (centre(index), 0)).collect();
    for block in blocks {
        let whole = block.area();
        let part = whole.intersect(Area::of_size(width, height));
        for y in part.y0..part.y1 {
            for x in part.x0..part.x1 {
                pixels[(y * width as i32 + x) as usize].1 =
                    block.coverage((x - whole.x0) as usize, (y - whole.y0) as usize);
            }
        }
    }
    // Edges are bent in the first and the last column, where they leave the area.
    pixels.retain(|(centre, _)| centre.x > 1.0 && centre.x < f64::from(width - 1));
    pixels
}

fn polygon(corners: &[Point]) -> BezPath {
    let mut path = BezPath::new();
    path.move_to(corners[0]);
    corners[1..].iter().for_each(|&corner| path.line_to(corner));
    path
}

fn any_point(rng: &mut Rng, reach: f64) -> Point {
    Point::new(30.0 + (rng.f64() - 0.5) * reach, 20.0 + (rng.f64() - 0.5) * reach)
}

/// The area of a polygon within the pixel about `centre`, signed by its winding.
fn area_in_pixel(corners: &[Point], centre: Point) -> f64 {
    let mut corners: Vec<Vec2> = corners.iter().map(|&corner| corner - centre).collect();
    for outward in [Vec2::new(1.0, 0.0), Vec2::new(-1.0, 0.0), Vec2::new(0.0, 1.0), Vec2::new(0.0, -1.0)] {
        let mut kept = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [a, b] = [from, to].map(|corner| corner.dot(outward) - 0.5);
            if a <= 0.0 {
                kept.push(from);
            }
            if (a <= 0.0) != (b <= 0.0) {
                kept.push(from.lerp(to, a / (a - b)));
            }
        }
        corners = kept;
    }
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| from.cross(*to) / 2.0).sum()
}

#[test]
fn polygons_of_any_size_cover_their_exact_area() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..60 {
        let reach = [2.0, 30.0, 200.0, 1e7][round % 4];
        let mut corners: Vec<Point> = (0..rng.usize(2..6)).map(|_| any_point(rng, reach)).collect();
        corners.push(any_point(rng, 40.0));
        if rng.bool() {
            corners.iter_mut().for_each(|corner| *corner = corner.round());
        }
        let even_odd = rng.bool();
        for (centre, got) in coverage(&polygon(&corners), 61, 39, FillRule { even_odd, ..SMOOTH }) {
            let area = area_in_pixel(&corners, centre).abs();
            let share = if even_odd { 1.0 - (area % 2.0 - 1.0).abs() } else { area.min(1.0) };
            assert!((f64::from(got) - share * 255.0).abs() < 1.0, "{got} at {centre} of {corners:?}");
        }
    }
}

#[test]
fn curves_fill_by_their_winding_numbers() {
    let rng = &mut Rng::with_seed(2);
    for round in 0..24 {
        let mut path = BezPath::new();
        let mut point = || any_point(rng, [70.0, 900.0][round % 2]);
        for _ in 0..2 {
            path.move_to(point());
            path.curve_to(point(), point(), point());
            path.quad_to(point(), point());
            path.close_path();
        }
        let even_odd = round % 4 < 2;
        let is_inside = |at: Point| if even_odd { path.winding(at) % 2 != 0 } else { path.winding(at) != 0 };
        for (centre, got) in coverage(&path, 61, 39, FillRule { even_odd, antialias: false }) {
            let near = [(0.0, 0.0), (0.1, 0.0), (-0.1, 0.0), (0.0, 0.1), (0.0, -0.1)].map(|by| centre + Vec2::from(by));
            assert!(near.into_iter().any(|at| got == if is_inside(at) { 255 } else { 0 }), "{centre} of {path:?}");
        }
    }
}

#[test]
fn circles_are_round_from_a_pixel_to_several_slabs() {
    for radius in [1.0_f64, 2.5, 9.0, 390.0] {
        let circle = Circle::new((radius + 2.3, radius + 2.6), radius);
        let side = 2 * radius as u32 + 6;
        let on_circle = |step: u32| circle.center + Vec2::from_angle(f64::from(step).to_radians() / 2.0) * radius;
        let corners: Vec<Point> = (0..720).map(on_circle).collect();
        for (centre, got) in coverage(&circle.to_path(1e-4), side, side, SMOOTH) {
            let depth = radius - centre.distance(circle.center);
            let share = if depth.abs() < 1.0 { area_in_pixel(&corners, centre) } else { f64::from(depth > 0.0) };
            assert!((f64::from(got) - share * 255.0).abs() < 8.0, "{got} at {centre}, radius {radius}");
        }
    }
}

#[test]
fn contours_may_overlap_any_number_of_times() {
    let square = Rect::new(3.0, 2.0, 28.0, 7.0);
    let path: BezPath = (0..1024).flat_map(|_| square.path_elements(0.0)).collect();
    for (centre, got) in coverage(&path, 32, 9, SMOOTH) {
        assert_eq!(got, if square.contains(centre) { 255 } else { 0 }, "at {centre}");
    }
    assert!(coverage(&path, 32, 9, FillRule { even_odd: true, ..SMOOTH }).iter().all(|&(_, got)| got == 0));
}

#[test]
fn far_corners_bend_no_edge_and_impossible_ones_are_left_out() {
    let mut path = polygon(&[Point::new(10.0, 10.0), Point::new(1e90, 10.0)]);
    path.line_to((f64::MAX, f64::MAX));
    path.line_to((1e90, 1e90));
    for (centre, got) in coverage(&path, 40, 40, SMOOTH) {
        let expected = if centre.y < 10.0 { 0.0 } else { (centre.x - centre.y + 0.5).clamp(0.0, 1.0) * 255.0 };
        assert!((f64::from(got) - expected).abs() < 1.0, "{got} at {centre}");
    }
}
