//! SVG files, from their text to their pixels.

use std::path::Path;

use kurbo::Affine;

use super::render;
use crate::budget::Budget;
use crate::display::svg::Svg;
use crate::files::Files;
use crate::pixels::{self, LoadOptions, Surface};
use crate::reference::Reader;
use crate::test_support::{corpus, expected_rows, host};

/// Premultiplied, as all the expected pixels here are.
const CLEAR: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn plenty() -> Budget {
    Budget::new(1 << 30)
}

fn draw(svg: &Svg, width: u32, height: u32, transform: Affine) -> Surface {
    let mut surface = Surface::new(width, height);
    render(&[svg.item.transformed(transform)], &mut surface);
    surface
}

/// A document of 100 by 100, with a picture of a red and a blue pixel beside it.
fn load(body: &str) -> Svg {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("<svg xmlns='http://www.w3.org/2000/svg' width='100' height='100'>{body}</svg>");
    std::fs::write(folder.path().join("a.svg"), text).unwrap();
    image::save_buffer(folder.path().join("two.png"), &[RED, BLUE].concat(), 2, 1, image::ColorType::Rgba8).unwrap();
    let svg = Svg::load(&Reader::new(&Files::new(host(), folder.path()), &plenty()), Path::new("a.svg")).unwrap();
    assert_eq!(svg.omissions, [""; 0]);
    svg
}

/// Checks the pixels at points of the document, drawn as it is and three times as large.
#[track_caller]
fn check(body: &str, expected: &[(u32, u32, [u8; 4])]) {
    let svg = load(body);
    for scale in [1, 3] {
        let surface = draw(&svg, 120 * scale, 120 * scale, Affine::scale(scale.into()));
        for &(x, y, wanted) in expected {
            let pixel = surface.row(y * scale + scale / 2)[(x * scale + scale / 2) as usize].to_le_bytes();
            let near = pixel.iter().zip(wanted).all(|(channel, wanted)| channel.abs_diff(wanted) <= 4);
            assert!(near, "({x}, {y}) at scale {scale} is {pixel:?}, not {wanted:?}, in {body}");
        }
    }
}

fn filtered(primitives: &str) -> String {
    format!(
        "<filter id='f' filterUnits='userSpaceOnUse' x='0' y='0' width='90' height='90' \
        color-interpolation-filters='sRGB'>{primitives}</filter>\
        <rect x='20' y='20' width='40' height='40' fill='red' filter='url(#f)'/>"
    )
}

/// A file's omissions, and by how much its channels differ from those of the picture beside it, on average.
fn compared_with_reference(folder: &Path, name: &str) -> (Vec<String>, f64) {
    let svg = Svg::load(&Reader::new(&Files::new(host(), folder), &plenty()), Path::new(name)).unwrap();
    let bytes = std::fs::read(folder.join(name).with_extension("png")).unwrap();
    let image = pixels::decode(&bytes, name, LoadOptions::default(), &plenty()).unwrap();
    let reference = image.to_surface(image.area());
    let drawn = draw(&svg, image.width(), image.height(), Affine::scale(f64::from(image.width()) / svg.size.width));
    let [drawn, reference] = [&drawn, &reference].map(|surface| bytemuck::cast_slice::<u32, u8>(&surface.pixels));
    let error: f64 = drawn.iter().zip(reference).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    let mean = error / drawn.len() as f64;
    println!("{name}: mean error {mean:.3}");
    (svg.omissions, mean)
}

#[test_with::path(../shared/corpus/svg)]
#[test]
fn the_corpus_matches_its_references() {
    let folder = corpus("svg");
    let rows = expected_rows(&folder);
    assert!(!rows.is_empty());
    for row in rows {
        let (omissions, mean) = compared_with_reference(&folder, &row[0]);
        assert!(mean < 2.0 && omissions.is_empty(), "{}: {mean}, {omissions:?}", row[0]);
    }
}

#[test_with::path(../shared/corpus/svg-filters)]
#[test]
fn the_corpus_of_filters_matches_its_references_or_names_what_it_lacks() {
    let folder = corpus("svg-filters");
    let mut drawn = 0;
    for entry in std::fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        // That reference shows a far smaller blur than its file asks for.
        if name.ends_with(".svg") && !name.contains("huge-stdDeviation") {
            let (omissions, mean) = compared_with_reference(&folder, &name);
            assert!(mean < 2.0 || !omissions.is_empty(), "{name}: {mean}");
            drawn += usize::from(omissions.is_empty());
        }
    }
    assert!(drawn >= 21, "only {drawn} are drawn");
}

#[test]
fn viewports_clip() {
    check("<rect width='200' height='200'/>", &[(99, 99, BLACK), (100, 50, CLEAR)]);
    check(
        "<svg x='10' width='20' height='20' viewBox='0 0 2 2'><rect x='1' width='9' height='9'/></svg>",
        &[(19, 5, CLEAR), (20, 5, BLACK), (30, 5, CLEAR)],
    );
}

#[test]
fn strokes_have_their_order_dots_and_markers() {
    let square = "<rect x='20' y='20' width='40' height='40' fill='red' stroke='blue' stroke-width='10'";
    check(&format!("{square}/>"), &[(22, 40, BLUE)]);
    check(&format!("{square} paint-order='stroke'/>"), &[(22, 40, RED), (17, 40, BLUE)]);
    let pen = "stroke='red' stroke-width='10' stroke-linecap='round'";
    check(&format!("<path d='M50 50z' {pen}/>"), &[(47, 50, RED), (52, 50, RED), (56, 50, CLEAR)]);
    check(
        &format!("<path d='M10 50H95' stroke-dasharray='0 20' {pen}/>"),
        &[(10, 50, RED), (20, 50, CLEAR), (72, 50, RED)],
    );
    check(
        "<marker id='m' markerWidth='9' markerHeight='9' orient='auto'><rect width='9' height='4' fill='red'/></marker>\
        <path d='M50 10V50' marker-end='url(#m)'/>",
        &[(47, 57, RED), (55, 52, CLEAR)],
    );
}

#[test]
fn gradients_repeat_and_have_a_focus() {
    let stops = "gradientUnits='userSpaceOnUse'><stop/><stop offset='1' stop-color='red'/>";
    let fill = "<rect width='100' height='100' fill='url(#g)'/>";
    let red = |share: f64| [(share * 255.0) as u8, 0, 0, 255];
    check(
        &format!("<linearGradient id='g' x2='40' spreadMethod='repeat' {stops}</linearGradient>{fill}"),
        &[(50, 5, red(10.5 / 40.0))],
    );
    check(
        &format!("<radialGradient id='g' cx='50' cy='50.5' r='50' fx='20' {stops}</radialGradient>{fill}"),
        &[(60, 50, red(40.5 / 80.0)), (10, 50, red(9.5 / 20.0))],
    );
}

#[test]
fn patterns_tile_and_clip_their_tiles() {
    let pattern = |attributes: &str, content: &str| {
        format!(
            "<pattern id='p' patternUnits='userSpaceOnUse' {attributes}>{content}</pattern>\
            <rect width='90' height='90' fill='url(#p)'/>"
        )
    };
    let tile = "x='5' width='20' height='20'";
    let inner = "<rect x='2' y='2' width='5' height='5' fill='red'/>";
    check(&pattern(tile, inner), &[(48, 63, RED), (45, 63, CLEAR), (89, 3, RED), (90, 3, CLEAR)]);
    check(&pattern(tile, "<circle r='8' fill='red'/>"), &[(47, 42, RED), (43, 42, CLEAR), (47, 38, CLEAR)]);

    let turned =
        load(&pattern("width='7.3' height='7.3' patternTransform='rotate(20)'", "<rect width='7.3' height='7.3'/>"));
    let faintest = draw(&turned, 90, 90, Affine::IDENTITY).pixels.iter().map(|pixel| pixel >> 24).min();
    assert!(faintest >= Some(245), "seams between tiles: {faintest:?}");
}

#[test]
fn blends_stay_within_their_group() {
    let (under, over) = (
        "<rect width='50' height='50' fill='#f80'/>",
        "<rect width='90' height='90' fill='#88f' style='mix-blend-mode:multiply'/>",
    );
    check(&format!("{under}{over}"), &[(5, 5, [136, 73, 0, 255]), (70, 70, [136, 136, 255, 255])]);
    check(&format!("{under}<g style='isolation:isolate'>{over}</g>"), &[(5, 5, [136, 136, 255, 255])]);
    assert!(load(over).item.gathered().is_none(), "nor do they reach the scene under the SVG");
}

#[test]
fn masks_and_clips_have_their_kinds_and_regions() {
    let masked = |kind: &str| {
        format!(
            "<mask id='m' mask-type='{kind}' x='0' width='0.5'><rect width='100' height='100' fill='lime' opacity='.5'/></mask>\
            <rect width='100' height='100' mask='url(#m)'/>"
        )
    };
    check(&masked("alpha"), &[(49, 5, [0, 0, 0, 128]), (50, 5, CLEAR)]);
    check(&masked("luminance"), &[(49, 5, [0, 0, 0, 91])]);
    check(
        "<clipPath id='a'><rect width='100' height='30'/></clipPath>\
        <clipPath id='b' clip-path='url(#a)' transform='translate(10 10)'>\
        <rect width='20' height='90' fill='none' opacity='.1' stroke='red' stroke-width='9'/></clipPath>\
        <rect width='100' height='100' clip-path='url(#b)'/>",
        &[(15, 25, BLACK), (15, 35, CLEAR), (8, 25, CLEAR)],
    );
}

#[test]
fn draws_images_and_text() {
    let image = "<image href='two.png' width='100' height='100' image-rendering='optimizeSpeed'/>";
    check(image, &[(49, 50, RED), (50, 50, BLUE), (50, 20, CLEAR)]);
    let inner =
        "%3Csvg xmlns=%22http://www.w3.org/2000/svg%22 viewBox=%220 0 2 2%22%3E%3Ccircle r=%221%22/%3E%3C/svg%3E";
    check(
        &format!("<image href='data:image/svg+xml,{inner}' x='20' width='80' height='80'/>"),
        &[(25, 5, BLACK), (15, 5, CLEAR)],
    );
    // Inter's capitals are 0.727 of the size high, and the stem of its I covers 0.1 to 0.17 of it.
    check(
        "<text y='90' font-size='100' fill='red'>I</text>",
        &[(13, 19, RED), (13, 88, RED), (13, 15, CLEAR), (22, 50, CLEAR)],
    );
    check("<text y='90' font-size='100' font-weight='900' fill='red'>I</text>", &[(21, 50, RED)]);
}

#[test]
fn filters_blur_shift_and_recolour() {
    // Half a pixel inside an edge, and 4.5 outside it, a Gaussian of deviation 4 leaves 55% and 13%.
    check(&filtered("<feGaussianBlur stdDeviation='4'/>"), &[(20, 40, [140, 0, 0, 140]), (15, 40, [33, 0, 0, 33])]);
    check(&filtered("<feOffset dx='40'/>"), &[(59, 40, CLEAR), (89, 40, RED), (90, 40, CLEAR)]);
    check(&filtered("<feColorMatrix type='saturate' values='0'/>"), &[(40, 40, [54, 54, 54, 255])]);
    check(&filtered("<feColorMatrix type='hueRotate' values='90'/>"), &[(40, 40, [0, 91, 0, 255])]);
    check(&filtered("<feFlood flood-color='blue' x='10' width='5'/>"), &[(12, 5, BLUE), (16, 5, CLEAR)]);
    check("<rect width='50' height='50' fill='red' filter='invert(1) opacity(0.5)'/>", &[(5, 5, [0, 128, 128, 128])]);
    let shadow = filtered("<feDropShadow dx='10' dy='0' stdDeviation='0' flood-color='blue'/>");
    check(&shadow, &[(55, 40, RED), (65, 40, BLUE)]);
    check(&format!("<g transform='rotate(90 40 40)'>{shadow}</g>"), &[(65, 40, CLEAR), (40, 65, BLUE)]);
    check(
        &filtered(
            "<feOffset in='SourceAlpha' dy='10'/><feMerge><feMergeNode/><feMergeNode in='SourceGraphic'/></feMerge>",
        ),
        &[(40, 55, RED), (40, 65, BLACK)],
    );
}

#[test]
fn filters_composite() {
    for (operator, [source_only, both, flood_only]) in [
        ("over", [RED, RED, BLUE]),
        ("in", [CLEAR, RED, CLEAR]),
        ("out", [RED, CLEAR, CLEAR]),
        ("atop", [CLEAR, RED, BLUE]),
        ("xor", [RED, CLEAR, BLUE]),
    ] {
        let primitives =
            format!("<feFlood flood-color='blue' x='40'/><feComposite in='SourceGraphic' operator='{operator}'/>");
        check(&filtered(&primitives), &[(30, 40, source_only), (50, 40, both), (70, 40, flood_only)]);
    }
}

#[test]
fn arithmetic_weighs_both_inputs_and_may_fill_what_is_empty() {
    let arithmetic = |weights: &str| {
        filtered(&format!(
            "<feFlood flood-color='blue' x='40' width='30'/><feComposite in='SourceGraphic' operator='arithmetic' {weights}/>"
        ))
    };
    let mixed = [(30, 40, [64, 0, 0, 64]), (50, 40, [64, 0, 128, 191]), (65, 40, [0, 0, 128, 128]), (80, 40, CLEAR)];
    check(&arithmetic("k2='.25' k3='.5'"), &mixed);
    check(&arithmetic("k1='1'"), &[(30, 40, CLEAR), (50, 40, BLACK), (65, 40, CLEAR)]);
    check(&arithmetic("k4='.2'"), &[(5, 5, [51; 4]), (95, 5, CLEAR)]);
}

/// As Figma writes it.
#[test]
fn an_inner_shadow_lies_inside_its_shape() {
    let primitives = "<feColorMatrix in='SourceAlpha' values='0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0' result='hard'/>\
        <feOffset dy='10'/><feGaussianBlur stdDeviation='1'/><feComposite in2='hard' operator='arithmetic' k2='-1' k3='1'/>\
        <feColorMatrix values='0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 1 0'/><feBlend in2='SourceGraphic'/>";
    check(&filtered(primitives), &[(40, 18, CLEAR), (40, 24, BLUE), (40, 40, RED), (40, 65, CLEAR)]);
}

#[test]
fn morphology_and_blurs_have_a_radius_for_each_axis() {
    let dilated = filtered("<feMorphology operator='dilate' radius='7 2'/>");
    check(&dilated, &[(12, 40, CLEAR), (13, 18, RED), (66, 61, RED), (67, 40, CLEAR), (40, 62, CLEAR)]);
    check(&format!("<g transform='rotate(90 40 40)'>{dilated}</g>"), &[(18, 13, RED), (17, 40, CLEAR)]);
    check(&filtered("<feMorphology radius='5'/>"), &[(24, 40, CLEAR), (25, 25, RED), (54, 54, RED), (40, 55, CLEAR)]);
    check(
        &filtered("<feGaussianBlur stdDeviation='4 0'/>"),
        &[(15, 20, [33, 0, 0, 33]), (40, 19, CLEAR), (40, 20, RED)],
    );
    // A band 40 wide holds 13% of a Gaussian of deviation 120. It is drawn shrunk, but only across.
    check(&filtered("<feGaussianBlur stdDeviation='120 0'/>"), &[(40, 20, [33, 0, 0, 33]), (40, 19, CLEAR)]);
}

#[test]
fn morphology_and_blurs_turn_with_their_group() {
    let turned = |primitive: &str| format!("<g transform='rotate(45 40 40)'>{}</g>", filtered(primitive));
    // The square's sides are 20 from its centre, and the centres of these pixels 24.7 and 23.3.
    let streaked = turned("<feGaussianBlur stdDeviation='4 0'/>");
    check(&streaked, &[(57, 57, [30, 0, 0, 30]), (23, 56, CLEAR), (27, 52, RED)]);
    check(&turned("<feMorphology operator='dilate' radius='7 0'/>"), &[(57, 57, RED), (23, 56, CLEAR)]);
}

#[test]
fn a_tile_repeats_its_inputs_subregion() {
    let tiled = filtered("<feOffset x='15' y='15' width='10' height='10'/><feTile/>");
    check(&tiled, &[(2, 2, RED), (7, 2, CLEAR), (82, 72, RED), (82, 77, CLEAR), (92, 2, CLEAR)]);
}

#[test]
fn nothing_is_brought_in_from_outside_the_filters_region() {
    let moved = filtered("<feOffset dx='-40'/>").replace("x='20'", "x='70'");
    check(&moved, &[(30, 40, RED), (49, 40, RED), (50, 40, CLEAR)]);
}

#[test]
fn a_filters_image_fills_its_own_region() {
    let image = "<feImage href='two.png' x='30' y='40' width='40' height='20' image-rendering='optimizeSpeed'/>";
    let merged = format!("{image}<feMerge><feMergeNode in='SourceGraphic'/><feMergeNode/></feMerge>");
    check(&filtered(&merged), &[(25, 25, RED), (55, 50, BLUE)]);
    check(&filtered(image), &[(29, 50, CLEAR), (31, 41, RED), (69, 59, BLUE), (50, 61, CLEAR)]);
}

#[test]
fn transfer_functions_may_curve_and_fill_what_is_empty() {
    let transfer = |functions: &str| filtered(&format!("<feComponentTransfer>{functions}</feComponentTransfer>"));
    let grey = |filtered: String| filtered.replace("'red'", "'#808080'");
    let curves = "<feFuncR type='gamma' exponent='2'/><feFuncG type='table' tableValues='0 0.8 0'/>\
        <feFuncB type='discrete' tableValues='0 0.2 1'/>";
    check(&grey(transfer(curves)), &[(40, 40, [64, 203, 51, 255]), (70, 70, CLEAR)]);
    check(&transfer("<feFuncA type='table' tableValues='1 0'/>"), &[(40, 40, CLEAR), (70, 70, BLACK), (95, 5, CLEAR)]);
    let flooding = "<feColorMatrix values='1 0 0 0 0  0 0 0 0 0  0 0 0 -1 1  0 0 0 0 1'/>";
    check(&filtered(flooding), &[(40, 40, RED), (70, 70, BLUE)]);
}

/// Half of the light is 188 in sRGB.
#[test]
fn colours_mix_in_linear_light_where_the_file_asks() {
    let linear = |primitives: &str| filtered(primitives).replace("sRGB", "linearRGB");
    // Red has 0.213 of white's light.
    check(&linear("<feColorMatrix type='saturate' values='0'/>"), &[(40, 40, [127, 127, 127, 255])]);
    let halved = "<feComponentTransfer><feFuncR type='linear' slope='0.5'/></feComponentTransfer>";
    check(&linear(halved), &[(40, 40, [188, 0, 0, 255])]);
    let veil = "<feFlood flood-color='blue' flood-opacity='0.5' result='veil'/>";
    for over in [
        "<feComposite in2='SourceGraphic'/>",
        "<feBlend in2='SourceGraphic'/>",
        "<feMerge><feMergeNode in='SourceGraphic'/><feMergeNode in='veil'/></feMerge>",
    ] {
        check(&linear(&format!("{veil}{over}")), &[(40, 40, [188, 0, 188, 255])]);
    }
    check(
        "<filter id='f'><feGaussianBlur stdDeviation='9'/></filter><g filter='url(#f)'>\
        <rect width='100' height='100' fill='blue'/><rect width='50.5' height='100' fill='red'/></g>",
        &[(50, 50, [188, 0, 188, 255])],
    );
    check(
        "<linearGradient id='g' color-interpolation='linearRGB' x2='101' gradientUnits='userSpaceOnUse'>\
        <stop/><stop offset='1' stop-color='red'/></linearGradient><rect width='100' height='100' fill='url(#g)'/>",
        &[(50, 5, [188, 0, 0, 255]), (2, 5, [44, 0, 0, 255])],
    );
    check(
        "<mask id='m' color-interpolation='linearRGB'><rect width='100' height='100' fill='#bcbcbc'/></mask>\
        <rect width='100' height='100' mask='url(#m)'/>",
        &[(50, 5, [0, 0, 0, 128])],
    );
}
