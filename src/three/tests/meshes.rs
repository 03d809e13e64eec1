//! The built-in solids, grids, outlines and routes.

use std::f32::consts::{PI, TAU};

use kurbo::BezPath;

use super::*;

fn face([a, b, c]: [Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// By the divergence theorem, about a point away from the origin so that a missing face counts.
fn volume(mesh: &Mesh) -> f32 {
    mesh.triangles().map(|triangle| face(triangle).dot(triangle[0].position - 0.7) / 6.0).sum()
}

/// A square of 4 with a hole of 2, and a bar of 2 by 1 that overlaps it by half.
fn frame_with_bar() -> BezPath {
    BezPath::from_svg("M0 0H4V4H0Z M1 1V3H3V1Z M3 1H5V2H3Z").unwrap()
}

#[test]
fn solids_are_closed_and_have_their_volumes_and_outward_normals() {
    for (name, mesh, expected) in [
        ("box", solids::cuboid(vec3(1.0, -2.0, 3.0)), 6.0),
        ("ball", solids::ball(2.0, 99), 4.0 / 3.0 * PI * 8.0),
        ("cone", solids::cone(2.0, 3.0, 99), PI * 4.0),
        ("rod", solids::rod(&[Vec3::ZERO, Vec3::ZERO, vec3(0.0, -3.0, 4.0)], 0.5, 99, &plenty()), PI * 0.25 * 5.0),
        ("spiral", solids::spiral(2.0, 3.0, -2.5, 0.2, 60, &plenty()), PI * 0.04 * (2.5 * TAU * 2.0).hypot(3.0)),
        ("outline", solids::extruded(&frame_with_bar(), 2.0), 2.0 * 13.0),
    ] {
        let mesh = mesh.unwrap();
        assert!((volume(&mesh) / expected - 1.0).abs() < 0.01, "{name}: {} is not {expected}", volume(&mesh));
        let agrees =
            |triangle: [Vertex; 3]| triangle.iter().all(|vertex| vertex.normal.dot(face(triangle).normalize()) > 0.95);
        assert!(mesh.triangles().filter(|&triangle| face(triangle).length() > 1e-6).all(agrees), "{name}");
    }
    assert_eq!(solids::ball(1.0, 32).unwrap().triangle_count(), 960);
}

#[test]
fn every_solid_wears_a_texture_upright_and_unmirrored() {
    let outline = BezPath::from_svg("M-3 -3H3V3H-3Z").unwrap();
    for (name, mesh) in [
        ("box", solids::cuboid(Vec3::splat(4.0))),
        ("plane", solids::plane(4.0, 4.0)),
        ("ball", solids::ball(3.0, 16)),
        ("cone", solids::cone(4.0, 8.0, 16)),
        ("rod", solids::rod(&[Vec3::Y * -2.0, Vec3::Y * 2.0], 3.0, 16, &plenty())),
        ("outline", solids::extruded(&outline, 0.0)),
    ] {
        let mut solid = solid(mesh, Color::WHITE);
        solid.material = Material { texture: Some(quarters()), smooth: false, ..solid.material };
        let picture = world([solid]).render(100, 100);
        let seen = [(47, 35), (53, 35), (47, 65), (53, 65)].map(|(x, y)| pixel(&picture, x, y));
        assert_eq!(seen, [RED, GREEN, BLUE, Color::WHITE].map(Color::channels), "{name}");
    }
}

#[test]
fn a_rod_has_round_corners_however_sharp() {
    for end in [vec3(0.0, 4.0, 0.0), vec3(0.0, 0.1, 0.0), Vec3::ZERO] {
        let rod = solid(solids::rod(&[Vec3::ZERO, Vec3::X * 4.0, end], 0.5, 32, &plenty()), RED);
        assert!((rod.bounds().unwrap().1.x - 4.5).abs() < 0.02, "{end}: {:?}", rod.bounds());
    }
}

#[test]
fn an_outline_is_turned_upright_and_has_no_walls_where_contours_overlap() {
    let mesh = solids::extruded(&frame_with_bar(), 2.0).unwrap();
    assert_eq!(mesh.bounds, (vec3(0.0, -4.0, -1.0), vec3(5.0, 0.0, 1.0)));
    let area: f32 = mesh.triangles().map(|triangle| face(triangle).length() / 2.0).sum();
    assert!((area - (2.0 * 13.0 + 2.0 * (18.0 + 8.0))).abs() < 1e-3, "{area}");
    assert_eq!(solids::extruded(&BezPath::new(), 1.0).unwrap().triangle_count(), 0);
}

#[test]
fn the_glyphs_of_the_default_font_become_closed_solids() {
    use kurbo::Shape;
    use skrifa::MetadataProvider;
    use skrifa::outline::pen::SvgPen;

    let font = skrifa::FontRef::new(include_bytes!("../../../assets/fonts/Inter.ttf")).unwrap();
    for letter in '!'..='~' {
        let (glyph, mut pen) = (font.outline_glyphs().get(font.charmap().map(letter).unwrap()).unwrap(), SvgPen::new());
        glyph.draw(skrifa::instance::Size::new(10.0), &mut pen).unwrap();
        let outline = BezPath::from_svg(&pen).unwrap();
        let front = solids::extruded(&outline, 0.0).unwrap();
        let area: f32 = front.triangles().map(|triangle| face(triangle).z / 2.0).sum();
        // Overlapping contours count twice in the outline's own area.
        assert!((0.7..1.01).contains(&(area / outline.area().abs() as f32)), "{letter}");
        assert!((volume(&solids::extruded(&outline, 2.0).unwrap()) / area - 2.0).abs() < 1e-3, "{letter}");
    }
}

#[test]
fn a_grid_has_smooth_normals_across_its_seam_and_at_its_poles() {
    let (columns, rows) = (24, 12);
    let vertex = |index: usize| {
        let (u, v) = ((index % 25) as f32 / 24.0 * TAU, (index / 25) as f32 / 12.0 * PI);
        at(vec3(v.sin() * u.sin(), -v.cos(), v.sin() * u.cos()))
    };
    let globe = Mesh::grid(columns, rows, (0..25 * 13).map(vertex).collect()).unwrap();
    assert_eq!(globe.triangle_count(), 2 * columns * (rows - 1));
    assert!(globe.triangles().flatten().all(|vertex| vertex.normal.abs_diff_eq(vertex.position, 0.005)));
}

#[test]
fn bad_numbers_and_sizes_past_the_limit_are_refused() {
    let good = [Vec3::X, Vec3::Y, Vec3::Z].map(at);
    assert_error(
        Mesh::from_triangles(vec![good, [good[0], good[1], at(Vec3::NAN)]]),
        "triangle 2, vertex 3: the position",
    );
    assert_error(Mesh::grid(1, 1, vec![good[0], at(Vec3::INFINITY), good[1], good[2]]), "u = 1, v = 0");
    assert_error(Mesh::grid(1, 1, good.to_vec()), "need 4 vertices");
    assert_error(Mesh::grid(usize::MAX, 2, Vec::new()), "the limit is 4000000");
    assert_error(solids::ball(f32::NAN, 8), "r must be a finite number");
    assert_error(solids::cone(1.0, 1.0, 2), "steps must be from 3");
    assert_error(solids::spiral(1.0, 1.0, 1e30, 0.1, 8, &plenty()), "the limit is 4000000");
    assert_error(solids::rod(&[Vec3::X], 1.0, 8, &plenty()), "at least 2 points");
    assert_error(solids::rod(&[Vec3::MIN, Vec3::MAX], f32::MAX, 8, &plenty()), "too large");
    assert_error(Route::new(vec![Vec3::X, Vec3::X], true), "2 different points");
    assert_error(Route::new(vec![Vec3::X, Vec3::NAN], true), "point 2");
    assert_eq!(solids::ball(0.0, 8).unwrap().triangle_count(), 0);
}

#[test]
fn a_straight_route_is_travelled_by_length_and_goes_on_past_its_ends() {
    let route = Route::new(vec![Vec3::ZERO, Vec3::X * 3.0, vec3(3.0, 0.0, -1.0)], false).unwrap();
    assert_eq!(route.length(), 4.0);
    assert_eq!(route.at(0.5), (Vec3::X * 2.0, Vec3::X));
    assert_eq!(route.at(7.0), (vec3(3.0, 0.0, -1.0), Vec3::NEG_Z));
    assert_eq!(route.frame_at(-2.0), Affine3A::from_translation(Vec3::X * -2.0));
    let beyond = Affine3A::from_translation(vec3(3.0, 0.0, -3.0)) * Affine3A::from_rotation_y(PI / 2.0);
    assert!(route.frame_at(6.0).abs_diff_eq(beyond, 1e-6));
}

#[test]
fn a_smooth_route_through_points_of_a_circle_goes_round_it_at_constant_speed() {
    let on_circle = |turns: f32| vec3((turns * TAU).cos(), 0.0, (turns * TAU).sin());
    let route = Route::new((0..=16).map(|step| on_circle((step % 16) as f32 / 16.0)).collect(), true).unwrap();
    assert!((route.length() - TAU).abs() < 0.01);
    for fraction in (0..=100).map(|step| step as f32 / 100.0) {
        let (position, tangent) = route.at(fraction);
        assert!(
            position.abs_diff_eq(on_circle(fraction), 0.002) && tangent.abs_diff_eq(on_circle(fraction + 0.25), 0.01)
        );
    }
}
