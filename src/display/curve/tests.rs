use std::f64::consts::{PI, TAU};

use kurbo::{Affine, BezPath, Circle, ParamCurveArclen, PathEl, Point, Rect, Shape};

use super::{Curve, Morph, arrows};
use crate::pixels::Color;

const SQUARE: &str = "M0 0H100V100H0Z";
const RING: &str = "M0 0H100V100H0Z M30 30V70H70V30Z";

fn curve(d: &str) -> Curve {
    Curve::parse(d).unwrap()
}

fn disc() -> Curve {
    curve("M50 0A50 50 0 0 1 50 100A50 50 0 0 1 50 0Z")
}

#[track_caller]
fn assert_place((point, heading): (Point, f64), expected: (f64, f64), degrees: f64) {
    assert!(point.distance(expected.into()) < 0.01 && (heading - degrees).abs() < 0.05, "{point} at {heading}");
}

fn random_curve(random: &mut fastrand::Rng, scale: f64) -> Curve {
    let mut path = BezPath::new();
    for index in 0..random.usize(0..10) {
        // A coarse grid makes points coincide: cusps, and segments of no length.
        let [a, b, c] =
            [(); 3].map(|()| Point::new(f64::from(random.u8(0..4)) * scale, f64::from(random.u8(0..4)) * scale));
        path.push(match random.u8(0..6) {
            _ if index == 0 => PathEl::MoveTo(a),
            0 => PathEl::MoveTo(a),
            1 => PathEl::ClosePath,
            2 => PathEl::LineTo(a),
            3 => PathEl::QuadTo(a, b),
            _ => PathEl::CurveTo(a, b, c),
        });
    }
    Curve::new(path).unwrap()
}

#[test]
fn reads_every_command() {
    for (d, absolute) in [
        ("m10,10 5,0 h5 v5 l-1-1 z l1 1", "M10,10 L15,10 L20,10 L20,15 L19,14 Z M10,10 L11,11"),
        ("M0 0c1 1 2 1 3 0s2-1 3 0", "M0,0 C1,1 2,1 3,0 C4,-1 5,-1 6,0"),
        ("M0 0q1 1 2 0t2 0", "M0,0 Q1,1 2,0 Q3,-1 4,0"),
        ("M0 0Q1 1 2 0S3 1 4 0T6 0", "M0,0 Q1,1 2,0 C2,0 3,1 4,0 Q4,0 6,0"),
        ("\r\n M.5.5+1e1-1E1 A0 5 0 0 0 3 4", "M0.5,0.5 L10,-10 L3,4"),
        (" ", ""),
    ] {
        assert_eq!(curve(d).path().to_svg(), absolute);
    }
    for radius in [1e-3, 1.0, 1e12] {
        let half = curve(&format!("M0 0a{radius} {radius} 0 01{} 0", 2.0 * radius));
        assert!((half.length() / radius - PI).abs() < 1e-4, "{radius}");
        assert_eq!(half.path().elements().len(), 5);
    }
}

#[test]
fn names_the_place_and_cause_of_bad_data() {
    for (d, expected) in [
        ("L1 2", "character 1 ('L1 2'): it must start with 'M'"),
        ("M0 0 X5", "character 6 ('X5'): 'X' is not a path command"),
        ("M0 0 L5", "it ends before 'L' has all its numbers"),
        ("M0 0 C1 2 3 L4 5", "character 13 ('L4 5'): 'C' needs more numbers"),
        ("M0 0 L1 1; L2 2", "character 10"),
        ("M0 0 L1 1 Z 4", "a command must follow 'Z'"),
        ("M0 0 A1 1 0 2 0 1 1", "flags must be 0 or 1"),
        ("M0 0 L1e999 0", "expected a finite number"),
        ("M0 0 L1e99 0", "command 2: a coordinate is larger"),
        ("M0 0 L1 é", "character 9 ('é')"),
    ] {
        let message = Curve::parse(d).unwrap_err().to_string();
        assert!(message.contains(expected), "{d}: {message}");
    }
    assert!(Curve::from_samples(vec![Point::ZERO, Point::new(f64::NAN, 0.0)], None).is_err());
    assert!(Curve::from_samples(vec![Point::ZERO], Some(Vec::new())).is_err());
}

#[test]
fn mutated_data_is_read_or_refused() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = ["M", "z", "A", "t", "-", ".", "e", "1e300", "1e-300", "0", " ", ",", "é", "9"];
    let mut read = 0;
    for _ in 0..5000 {
        let mut d: Vec<String> =
            "M1 2c1 2 3 4 5 6s1 2 3 4a5 6 7 1 0 8 9zq1 2 3 4t5 6".chars().map(String::from).collect();
        for _ in 0..random.usize(1..4) {
            let index = random.usize(..d.len());
            d[index] = random.choice(pieces).unwrap().to_owned();
        }
        if let Ok(curve) = Curve::parse(&d.concat()) {
            assert!(curve.at(0.3).0.is_finite() && curve.length().is_finite(), "{}", d.concat());
            read += 1;
        }
    }
    assert!(read > 100);
}

#[test]
fn walks_at_constant_speed() {
    assert_place(curve(SQUARE).at(0.375), (100.0, 50.0), 90.0);
    assert_place(curve(SQUARE).at(7.0), (0.0, 0.0), -90.0);
    let (uneven, disc) = (curve("M0 0C0 0 0 0 0 100"), disc());
    for fraction in (0..=1000).map(|step| f64::from(step) / 1000.0) {
        assert_place(uneven.at(fraction), (0.0, 100.0 * fraction), 90.0);
        let (sin, cos) = (fraction * TAU).sin_cos();
        assert!(disc.at(fraction).0.distance(Point::new(50.0 + 50.0 * sin, 50.0 - 50.0 * cos)) < 0.002);
    }
    assert_place(curve("M0 0H10M50 50V60").at(0.75), (50.0, 55.0), 90.0);
    assert_place(curve("M3 4").at(0.5), (3.0, 4.0), 0.0);
    assert_place(curve("").at(f64::NAN), (0.0, 0.0), 0.0);
}

#[test]
fn distances_continue_or_wrap() {
    assert_place(curve("M0 0H10V10").at_distance(-5.0), (-5.0, 0.0), 0.0);
    assert_place(curve("M0 0H10V10").at_distance(25.0), (10.0, 15.0), 90.0);
    assert_place(curve(SQUARE).at_distance(-50.0), (0.0, 50.0), -90.0);
    assert_place(curve(SQUARE).at_distance(850.0), (50.0, 0.0), 0.0);
}

#[test]
fn colours_follow_the_length() {
    let points = [0.0, 10.0, 10.0, 40.0].map(|x| Point::new(x, 0.0)).to_vec();
    let red = |red| Color::new(red, 0, 0, 255);
    let line = Curve::from_samples(points, Some([0, 100, 50, 250].map(red).to_vec())).unwrap();
    assert_eq!([0.125, 0.625, 1.0].map(|fraction| line.color_at(fraction).unwrap().r), [50, 150, 250]);
    assert_eq!(curve(SQUARE).color_at(0.5), None);

    let other = Curve::from_samples(vec![Point::ZERO, Point::new(40.0, 0.0)], Some(vec![red(0); 2])).unwrap();
    let half = Morph::new(&line, &other).at(0.5);
    assert_eq!(half.colors().unwrap().len(), half.path().elements().len());
    assert_eq!(half.color_at(1.0), Some(red(125)));
}

#[test]
fn trims_across_subpaths() {
    let two = curve("M0 0H10V10H0Z M20 0H60");
    assert_eq!(two.trimmed(-1.0, 2.0), **two.path());
    assert_eq!(two.trimmed(0.0, 0.75).to_svg(), "M0,0 L10,0 L10,10 L0,10 Z M20,0 L40,0");
    assert_eq!(two.trimmed(0.75, 0.3125).to_svg(), "M5,10 L0,10 L0,0 M20,0 L40,0");
    assert!(two.trimmed(0.3, 0.3).elements().is_empty());
}

#[test]
fn random_paths_of_any_size_keep_their_measure() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..300 {
        let scale = [1e-6, 30.0, 1e12][round % 3];
        let (curve, other) = (random_curve(&mut random, scale), random_curve(&mut random, scale));
        let length = |path: &BezPath| path.segments().map(|part| part.to_cubic().arclen(scale * 1e-7)).sum::<f64>();
        let whole = length(curve.path());
        assert!((curve.length() - whole).abs() <= whole * 2e-4, "{}", curve.path().to_svg());
        let (from, to) = (random.f64(), random.f64());
        assert!((length(&curve.trimmed(from, to)) - (from - to).abs() * whole).abs() <= whole * 1e-3);
        let (line, heads) = arrows(curve.path(), random.f64() * 9.0, true, true);
        assert!(line.is_finite() && heads.is_finite());

        let morph = Morph::new(&curve, &other);
        for (t, end) in [(1e-9, &curve), (1.0 - 1e-9, &other)] {
            let shown = format!("{} to {}", curve.path().to_svg(), other.path().to_svg());
            assert!((morph.at(t).length() - end.length()).abs() <= scale * 0.02, "{shown}");
        }
        assert!(morph.at(f64::INFINITY).path().is_finite());
    }
}

#[test]
fn like_paths_morph_point_by_point_and_overshoot() {
    let morph = Morph::new(&curve("M0 0Q2 2 4 0"), &curve("M4 0Q2 6 12 0"));
    assert_eq!(morph.at(0.25).path().to_svg(), "M1,0 Q2,3 6,0");
    assert_eq!(morph.at(1.5).path().to_svg(), "M6,0 Q2,8 16,0");
    for (from, to, half) in [
        // A needle, a bar that grows from nothing, and a chart whose values move along by one.
        ("M0 0L0 -8", "M0 0L2 8", "M0,0 L1,0"),
        ("M0 0H4V0H0Z", "M0 0H4V-80H0Z", "M0,0 L4,0 L4,-40 L0,-40 Z"),
        ("M0 9V2L4 6L8 0L12 4V9Z", "M0 9V6L4 0L8 4L12 2V9Z", "M0,9 L0,4 L4,3 L8,2 L12,3 L12,9 Z"),
    ] {
        assert_eq!(Morph::new(&curve(from), &curve(to)).at(0.5).path().to_svg(), half);
    }
}

#[test]
fn like_paths_match_their_directions_and_starts() {
    for (from, to, half) in [
        (SQUARE, "M0 0V100H100V0Z", "M0,0 L100,0 L100,100 L0,100 L0,0 Z"),
        (SQUARE, "M100 100H0V0H100Z", "M0,0 L100,0 L100,100 L0,100 L0,0 Z"),
        (SQUARE, "M300 0H0V100H300Z", "M0,0 L200,0 L200,100 L0,100 L0,0 Z"),
        ("M0 0H100", "M100 10H0", "M0,5 L100,5"),
    ] {
        assert_eq!(Morph::new(&curve(from), &curve(to)).at(0.5).path().to_svg(), half);
    }
}

#[test]
fn a_polygon_keeps_its_area_however_it_is_written() {
    let mut random = fastrand::Rng::with_seed(8);
    for count in (3..40).chain([700, 5001]) {
        let corner = |index: usize| kurbo::Vec2::from_angle(TAU * index as f64 / count as f64);
        let mut corners: Vec<_> = (0..count).map(|index| corner(index) * (50.0 + 10.0 * random.f64())).collect();
        let polygon = |corners: &[kurbo::Vec2], x: f64| {
            let numbers: Vec<_> = corners.iter().map(|corner| format!("{} {}", corner.x + x, corner.y)).collect();
            curve(&format!("M{}Z", numbers.join(" ")))
        };
        let from = polygon(&corners, 0.0);
        corners.rotate_left(random.usize(..count));
        if random.bool() {
            corners.reverse();
        }
        let half = Morph::new(&from, &polygon(&corners, 500.0)).at(0.5);
        assert!((half.path().area() / from.path().area() - 1.0).abs() < 1e-9, "{count} corners");
    }
}

#[test]
fn like_paths_keep_their_holes() {
    for to in
        ["M0 0V100H100V0Z M30 30H70V70H30Z", "M70 70V30H30V70Z M100 0V100H0V0Z", "M30 30H70V70H30Z M0 0V100H100V0Z"]
    {
        let half = Morph::new(&curve(RING), &curve(to)).at(0.5);
        assert_eq!(half.path().area().round(), 10_000.0 - 1600.0, "{to}");
        assert_eq!(half.path().winding(Point::new(50.0, 50.5)), 0, "{to}");
    }
    // By the nonzero rule this one has no hole, so the ring's closes up.
    let nearly = Morph::new(&curve(RING), &curve("M0 0H100V100H0Z M30 30H70V70H30Z")).at(0.99);
    assert_ne!(nearly.path().winding(Point::new(40.0, 40.5)), 0);
}

#[test]
fn thousands_of_figures_pair_by_place_and_keep_their_holes() {
    let rings = |ring: &str, places: &mut dyn Iterator<Item = i32>| {
        let ring = curve(ring);
        let ring_at = |place: i32| Affine::translate((f64::from(place % 40) * 200.0, f64::from(place / 40) * 200.0));
        Curve::new(places.flat_map(|place| ring_at(place) * &**ring.path()).collect()).unwrap()
    };
    let from = rings(RING, &mut (0..1200));
    let to = rings("M0 0V50V100H100V0Z M30 30H70V70H30Z", &mut (0..1200).map(|place| place * 7 % 1200));
    let half = Morph::new(&from, &to).at(0.5);
    assert_eq!(half.path().area().round(), 1200.0 * 8400.0);
    assert!(half.path().subpaths().all(|subpath| [0.0, 30.0].contains(&(subpath.bounding_box().x0.round() % 200.0))));
}

#[test]
fn unlike_paths_neither_twist_nor_turn_inside_out() {
    for square in [SQUARE, "M100 100H0V0H100Z", "M0 100H100V0H0Z"] {
        let half = Morph::new(&curve(square), &disc()).at(0.5);
        let area = half.path().area().abs();
        assert!((area - f64::midpoint(10_000.0, 2500.0 * PI)).abs() < 150.0, "{square}: {area}");
        assert_eq!(half.path().elements().last(), Some(&PathEl::ClosePath));
    }
    let half = Morph::new(&curve("M0 0H100"), &curve("M100 10H50H0")).at(0.5);
    assert_eq!(half.path().to_svg(), "M0,5 L50,5 L100,5");
    let opened = Morph::new(&disc(), &curve("M0 0H100")).at(0.5);
    assert!(opened.at(0.0).0.distance(opened.at(1.0).0) > 49.0);
}

#[test]
fn holes_stay_holes() {
    // The other way round, and with the hole first.
    let mut round = Circle::new((50.0, 50.0), 10.0).to_path(0.01);
    round.extend(Circle::new((50.0, 50.0), 50.0).to_path(0.01).reverse_subpaths());
    for (to, hole_area) in [(Curve::new(round).unwrap(), 830.0), (disc(), 400.0)] {
        let half = Morph::new(&curve(RING), &to).at(0.5);
        assert_eq!(half.path().winding(Point::new(50.0, 50.5)), 0);
        assert_ne!(half.path().winding(Point::new(15.0, 50.5)), 0);
        let hole = half.path().subpaths().nth(1).unwrap().area();
        assert!((hole + hole_area).abs() < 30.0, "{hole}");
    }
}

#[test]
fn figures_pair_by_place_and_the_rest_shrink() {
    let square_at = |x: f64| Affine::translate((x, 0.0)) * &**curve(SQUARE).path();
    let row = |places: &[f64]| Curve::new(places.iter().flat_map(|&x| square_at(x)).collect()).unwrap();
    let half = Morph::new(&row(&[0.0, 200.0, 400.0]), &row(&[400.0, 0.0])).at(0.5);
    let boxes: Vec<Rect> = half.path().subpaths().map(|subpath| subpath.bounding_box().round()).collect();
    assert_eq!(boxes.len(), 3);
    for (x0, y0, x1, y1) in [(0.0, 0.0, 100.0, 100.0), (400.0, 0.0, 500.0, 100.0), (225.0, 25.0, 275.0, 75.0)] {
        assert!(boxes.contains(&Rect::new(x0, y0, x1, y1)), "{boxes:?}");
    }
}

#[test]
fn arrowheads_end_where_the_line_did() {
    let (line, heads) = arrows(curve("M0 0H100").path(), 5.0, false, true);
    assert_eq!(line.bounding_box().round(), Rect::new(0.0, 0.0, 81.0, 0.0));
    assert_eq!(heads.bounding_box(), Rect::new(80.0, -8.0, 100.0, 8.0));
    let (line, heads) = arrows(curve("M0 0H10").path(), 5.0, true, true);
    assert!(line.is_empty());
    assert_eq!(heads.bounding_box(), Rect::new(0.0, -2.0, 10.0, 2.0));
    assert!(arrows(curve("M0 0H0").path(), 5.0, true, true).1.is_empty());
}
