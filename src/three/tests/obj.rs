use std::path::Path;

use anyhow::Result;

use super::*;
use crate::files::Files;
use crate::reference::Reader;
use crate::test_support::{corpus, expected_rows, host};

const OBJ: &str = "mtllib my art.mtl\nv -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n\
                   usemtl Material #2\nf 1/1/1 2/2/1 3/3/1 4/4/1\n";
const MTL: &str = "newmtl Material #2\nKd 1 1 1\nmap_Kd maps/four colours.png\n";

/// Loads a model from a folder below the scene's, where every texture is `quarters`.
fn load(obj: impl AsRef<[u8]>, mtl: impl AsRef<[u8]>) -> Result<Vec<Part>> {
    let model = load_model(obj, mtl)?;
    anyhow::ensure!(model.missing.is_empty(), model.missing.concat());
    Ok(model.parts)
}

fn load_model(obj: impl AsRef<[u8]>, mtl: impl AsRef<[u8]>) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    let files = Files::new(host(), folder.path());
    std::fs::create_dir_all(files.path("models/maps")).unwrap();
    let texture = crate::pixels::Image::from_surface(quarters().surface()).encode("png").unwrap();
    let textures = ["maps/four colours.png", "wood.png"].map(|name| (name, &texture[..]));
    for (name, bytes) in [("a.obj", obj.as_ref()), ("my art.mtl", mtl.as_ref())].into_iter().chain(textures) {
        std::fs::write(files.path("models").join(name), bytes).unwrap();
    }
    load_obj(&Reader::new(&files, &plenty()), Path::new("models/a.obj"))
}

fn triangles(parts: &[Part]) -> Vec<[Vertex; 3]> {
    parts.iter().flat_map(|part| part.mesh.triangles()).collect()
}

#[test_with::path(../shared/corpus/obj)]
#[test]
fn the_corpus_loads_with_its_triangle_counts() {
    let folder = corpus("obj");
    let rows = expected_rows(&folder);
    assert!(!rows.is_empty());
    for row in rows {
        let parts = load_obj(&Reader::new(&Files::new(host(), &folder), &plenty()), Path::new(&row[0])).unwrap().parts;
        assert_eq!(triangles(&parts).len().to_string(), row[1], "{}", row[0]);
        assert!(parts.iter().any(|part| part.color == RED));
    }
}

#[test]
fn a_texture_shows_the_right_way_up() {
    let Part { mesh, texture, .. } = load(OBJ, MTL).unwrap().remove(0);
    let material = Material { texture, ..Material::default() };
    let picture = world([Solid { mesh, material, ..square(1.0, 0.0, RED) }]).render(100, 100);
    let seen = [(32, 32), (67, 32), (32, 67), (67, 67)].map(|(x, y)| pixel(&picture, x, y));
    assert_eq!(seen, [RED, GREEN, BLUE, Color::WHITE].map(Color::channels));
}

#[test]
fn other_ways_to_write_a_model_give_the_same_one() {
    let clean = triangles(&load(OBJ, MTL).unwrap());
    let variants: [fn(&str) -> String; 14] = [
        |text| text.replace('\n', "\r"),
        |text| text.replace("maps/four colours.png", "C:\\art\\wood.png"),
        |text| text.replace("maps/four colours.png", "/Users/artist/wood.png"),
        |text| text.replace("my art.mtl", "D:\\exports\\my art.mtl").replace("maps/four colours", "textures/wood"),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', " # note\n\n  \t"),
        |text| text.replace("v ", "V\t").replace("usemtl ", "UseMtl\t").replace("map_Kd", "map_kd"),
        |text| text.replace("1/1/1 2/2/1", "-4/-4/-1 \\\n-3/-3/-1"),
        |text| text.replace("maps/", "-bm 0.5 -s 1 1 1 -clamp on -o 0 maps\\"),
        |text| text.replace("Kd 1 1 1", "Kd 1\nKa 1\nKe"),
        |text| text.replace("Kd 1 1 1", "Kd 0 0 0"),
        |text| text.replace("3/3/1", "3/3").replace("1/1/1", "1//1"),
        |text| text.replace("v 2 2 0", "v 2e0 +2. 0 1 1 1").replace("vt 1 0", "vt 1").replace("vt 1 1", "vt 1 1 0"),
        |text| text.replace("my art.mtl", "my art.mtl \"my art.mtl\"\nl 1 2\no thing\ns off"),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        let parts = load(variant(OBJ), variant(MTL)).unwrap();
        assert_eq!(triangles(&parts), clean, "variant {index}");
        assert!(parts[0].texture.is_some() && parts[0].color == Color::WHITE, "variant {index}");
    }
}

#[test]
fn latin_1_is_harmless_in_comments_and_names() {
    let latin_1 = |text: String| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let obj = format!("# créé par André\n{}", OBJ.replace("Material #2", "café"));
    let mtl = "# © 1999\nnewmtl café\nKd 1 0 0 # rosé\nnewmtl cafè\nKd 0 0 1\n";
    let parts = load(latin_1(obj), latin_1(mtl.into())).unwrap();
    assert_eq!((triangles(&parts), parts[0].color), (triangles(&load(OBJ, MTL).unwrap()), RED));
    assert_error(load(b"\xff\xfev\0", MTL), "a.obj: the file is UTF-16");
}

#[test]
fn a_model_does_without_the_files_that_are_missing() {
    for (from, to, place, color) in [
        ("my art.mtl", "gone.mtl", "a.obj:1: cannot read", Color::WHITE),
        ("maps/four colours.png", "gone.png", "my art.mtl:3: cannot read", RED),
    ] {
        let model = load_model(OBJ.replace(from, to), MTL.replace("1 1 1", "1 0 0").replace(from, to)).unwrap();
        assert!(model.missing.len() == 1 && model.missing[0].contains(place), "{:?}", model.missing);
        assert_eq!((triangles(&model.parts).len(), model.parts[0].color), (2, color));
        assert!(model.parts[0].texture.is_none());
    }
}

#[test]
fn reads_materials_and_vertex_colours() {
    let obj = "mtllib my art.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0 0 0 1\nvt 1 1\n\
               f 1 2 3\nusemtl a\nf 1 2 3\nusemtl b\nf 1/1 2/1 3/1\nusemtl a\nf 3 2 1\n";
    let mtl = "newmtl a\nKd 1 0.2 0\nd 0.4\nTr 0.4\nKs 0.5 0.5 0.5\nNs 80\n\
               newmtl b\nTr 0.2\nmap_Kd -s 2 3 -o 0.5 maps/four colours.png\nnewmtl unused\nmap_Kd absent.png";
    let parts = load(obj, mtl).unwrap();
    let summary: Vec<_> =
        parts.iter().map(|part| (part.mesh.triangle_count(), part.color.channels(), part.specular)).collect();
    assert_eq!(summary, [(1, [255; 4], 0.0), (2, [255, 51, 0, 102], 0.5), (1, [255, 255, 255, 204], 0.0)]);
    assert_eq!(parts[1].shininess, 80.0);
    assert_eq!(triangles(&parts)[0].map(|vertex| vertex.color), [RED, Color::WHITE, BLUE]);
    assert_eq!(triangles(&parts)[3][0].uv, Vec2::new(2.5, -2.0));
}

#[test]
fn a_concave_face_keeps_its_area_and_its_side() {
    let corners = "v 0 0 0\nv 0 3 0\nv 0 3 3\nv 0 2 3\nv 0 2 1\nv 0 1 1\nv 0 1 3\nv 0 0 3\n";
    for (face, side) in [("f 1 2 3 4 5 6 7 8", Vec3::X), ("f 4 3 2 1 8 7 6 5", Vec3::NEG_X)] {
        let mut area = 0.0;
        for [a, b, c] in triangles(&load(format!("{corners}{face}"), "").unwrap()) {
            let share = (b.position - a.position).cross(c.position - a.position).dot(side) / 2.0;
            assert!(share >= 0.0 && a.normal == side);
            area += share;
        }
        assert_eq!(area, 7.0);
    }
}

#[test]
fn faces_without_normals_are_smooth_only_within_a_smoothing_group() {
    let ridge = Vec3::new(1.0, 0.0, 1.0).normalize();
    for (first, second, expected) in [
        ("s 1", "", [ridge, ridge]),
        ("s on", "usemtl other", [ridge, ridge]),
        ("s 1", "s 2", [Vec3::Z, Vec3::X]),
        ("s off", "", [Vec3::Z, Vec3::X]),
    ] {
        let obj = format!("v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\nvn 0 1 0\n{first}\nf 1 2 3//1\n{second}\nf 1 4 2");
        let faces = triangles(&load(obj, "").unwrap());
        assert!(faces.iter().zip(expected).all(|(face, normal)| face[0].normal.abs_diff_eq(normal, 1e-6)), "{first}");
        assert_eq!(faces[0][2].normal, Vec3::Y);
    }
}

#[test]
fn faults_are_named_with_their_lines() {
    for (from, to, message) in [
        ("v 2 2 0", "v 2 nan 0", "a.obj:4: 'nan' is not a finite number"),
        ("v 2 2 0", "v 2 1e99 0", "a.obj:4: '1e99' is not a finite number"),
        ("v 2 2 0", "v 2,5 2 0", "write decimals with a point"),
        ("v 2 2 0", "v 2 2", "a.obj:4: 'v' needs 3 or more numbers"),
        ("4/4/1", "5/4/1", "a.obj:12: there is no vertex 5"),
        ("4/4/1", "4/0/1", "a.obj:12: there is no texture coordinate 0"),
        ("4/4/1", "4/4/-2", "a.obj:12: there is no normal -2"),
        ("4/4/1", "4/4/1/1", "a.obj:12: '4/4/1/1' is not a face's corner"),
        (" 3/3/1 4/4/1", "", "a.obj:12: a face needs from 3"),
        ("\nf ", "\n# ", "a.obj: the file has no faces"),
        ("my art", "my arts", "my arts.mtl: no such file; did you mean 'my art.mtl'?"),
        ("usemtl Material", "usemtl Materal", "a.obj:11: unknown material 'Materal #2'; did you mean 'Material #2'?"),
        ("Kd 1 1 1", "Kd 1 1", "my art.mtl:2: a colour is 1 number or 3"),
        ("four", "five", "my art.mtl:3: cannot read"),
    ] {
        assert_error(load(OBJ.replace(from, to), MTL.replace(from, to)), message);
    }
}

#[test]
fn mutated_files_load_whole_or_are_refused() {
    const PIECES: [&str; 16] = [
        " ",
        "\n",
        "/",
        "-",
        "#",
        "\\",
        "0",
        "3",
        "e38",
        "é",
        "\r",
        "\u{a0}",
        "9223372036854775807",
        "\nf 1 3 2 4 1 2\n",
        " -s ",
        "\nnewmtl ",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut texts = [OBJ, MTL].map(|text| text.as_bytes().to_vec());
        for _ in 0..random.usize(1..4) {
            let text = &mut texts[random.usize(..3) / 2];
            let start = random.usize(..text.len());
            text.splice(
                start..(start + random.usize(..3)).min(text.len()),
                PIECES[random.usize(..PIECES.len())].bytes(),
            );
        }
        match load(&texts[0], &texts[1]) {
            Ok(parts) => {
                loaded += 1;
                assert!(triangles(&parts).as_flattened().iter().all(|vertex| vertex.position.is_finite()));
            }
            Err(fault) => assert!(format!("{fault:#}").contains("models"), "{fault:#} names no file"),
        }
    }
    assert!(loaded > 100);
}
