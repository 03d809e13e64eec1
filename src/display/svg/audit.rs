//! Names what usvg leaves out of its tree: elements and properties that it does not know, and values that it cannot read.
//! Only what could change the picture is named, since it makes the file an error.

use std::str::FromStr;

use rustc_hash::FxHashSet;
use svgtypes::{FilterValueListParser, Length, LengthListParser, NumberListParser, Paint, PathParser};
use usvg::roxmltree::{Document, Node};

use super::css::{declarations, element_keys, properties, rules, selector_key, style_sheets};
use super::expansion::References;
use super::notes::Notes;
use crate::diagnostic::excerpt;

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

const DRAWN: &str = "a circle clipPath defs ellipse filter g image line linearGradient marker mask path pattern \
    polygon polyline radialGradient rect stop style svg switch symbol text textPath tref tspan use \
    feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap \
    feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode \
    feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence";
const INVISIBLE: &str = "title desc metadata view cursor color-profile font font-face";
/// Elements that show only where something refers to them or to what they hold.
const DEFINITIONS: &str = "defs symbol clipPath mask pattern marker linearGradient radialGradient filter";
/// Elements of text, which editors leave behind empty.
const TEXT_BOXES: &str = "flowRoot foreignObject";
const CLIP_PATH_CHILDREN: &str = "circle ellipse line path polygon polyline rect text use";

const IGNORED_PROPERTIES: &str = "animation animation-name backdrop-filter clip direction font-feature-settings \
    font-size-adjust font-variant-caps font-variant-ligatures font-variant-numeric font-variant-position inline-size \
    mask-composite mask-image mask-mode scale shape-inside side text-shadow text-transform transform-box translate \
    unicode-bidi vector-effect";
/// Editors write these beside the same text in lines, for programs that do not wrap it.
const WRAPPING: &str = "inline-size shape-inside";
/// Values that ask for nothing, which editors write out in full or by mistake.
const NEUTRAL_VALUES: &str = "none normal auto inherit initial ltr left view-box null undefined";
const LENGTHS: &str = "width height cx cy r rx ry x1 y1 x2 y2 fx fy offset stroke-width stroke-dashoffset opacity \
    fill-opacity stroke-opacity stop-opacity";

pub(super) fn audit<'a>(xml: &'a Document<'a>, references: &References<'a>, notes: &Notes) {
    for node in xml.root().children().filter(|node| node.pi().is_some_and(|pi| pi.target == "xml-stylesheet")) {
        notes.add_for(node, "an external style sheet");
    }
    // The tags, classes and ids of the elements that show.
    let mut keys = FxHashSet::default();
    let mut seen = FxHashSet::default();
    let mut pending = vec![xml.root_element()];
    while let Some(node) = pending.pop() {
        if !seen.insert(node.id()) || !audit_element(node, notes) {
            continue;
        }
        keys.extend(element_keys(node));
        for reference in references.from(node) {
            let has_fallback =
                matches!(reference.property, "fill" | "stroke") && !reference.value.trim().ends_with(')');
            match reference.target {
                Some(target) => pending.push(target),
                None if has_fallback || listed(WRAPPING, reference.property) => {}
                None => {
                    let address = excerpt(reference.address);
                    notes.add_for(node, format!("a reference to '{address}', which is not in the file,"));
                }
            }
        }
        let shows = |child: &Node| child.is_element() && !listed(DEFINITIONS, child.tag_name().name());
        pending.extend(node.children().rev().filter(shows));
    }
    for (node, sheet) in style_sheets(xml) {
        audit_style_sheet(sheet, &keys, |what| notes.add_for(node, what));
    }
}

/// Whether the element is drawn, so that what it holds and refers to counts too.
fn audit_element(node: Node, notes: &Notes) -> bool {
    let tag = node.tag_name().name();
    let parent = node.parent_element().map(|parent| parent.tag_name().name());
    let is_editors_data = node.tag_name().namespace().is_some_and(|namespace| namespace != SVG_NAMESPACE);
    let has_stand_in = parent == Some("switch")
        && (node.has_attribute("requiredExtensions") || !listed(DRAWN, tag) && node.next_sibling_element().is_some());
    let display = properties(node).filter(|(name, _)| *name == "display").last();
    let is_hidden = display.is_some_and(|(_, value)| value.trim() == "none") && !listed(DEFINITIONS, tag);
    if is_editors_data || has_stand_in || is_hidden || listed(INVISIBLE, tag) || is_empty_text_box(node) {
        return false;
    }
    if tag == "script" {
        notes.warn("its <script> is not run");
        return false;
    }
    if !listed(DRAWN, tag) {
        notes.add_for(node, format!("<{}>", excerpt(tag)));
        return false;
    }
    if parent == Some("clipPath") && !listed(CLIP_PATH_CHILDREN, tag) {
        notes.add_for(node, format!("<{tag}> in a <clipPath>"));
    }
    let has_lines = node.children().any(|line| line.has_tag_name("tspan") && line.has_attribute("y"));
    for (name, value) in properties(node).filter(|(name, _)| !(has_lines && listed(WRAPPING, name))) {
        if let Some(what) = complaint(name, value) {
            notes.add_for(node, what);
        }
    }
    true
}

fn is_empty_text_box(node: Node) -> bool {
    let is_blank = |inner: Node| match inner.is_text() {
        true => inner.text().is_none_or(|text| text.trim().is_empty()),
        false => inner == node || inner.tag_name().name().starts_with("flow") || inner.has_tag_name("rect"),
    };
    listed(TEXT_BOXES, node.tag_name().name()) && node.descendants().all(is_blank)
}

fn audit_style_sheet(sheet: &str, keys: &FxHashSet<&str>, note: impl Fn(String)) {
    const NEVER_MET: [&str; 3] = ["print", "dark", "reduce"];
    const INTERACTIVE: [&str; 3] = [":hover", ":focus", ":active"];
    const UNKNOWN_SELECTORS: [&str; 7] = [":not(", ":nth-", ":last-", ":is(", ":has(", ":root", "::"];
    let mentions = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let mut conditions = sheet.split("@media").skip(1).filter_map(|rule| rule.split('{').next());
    let rules_that_count = [
        ("@import", true),
        ("@supports", true),
        ("@font-face", keys.contains("text")),
        ("@media", conditions.any(|condition| !mentions(condition, &NEVER_MET))),
    ];
    for (rule, counts) in rules_that_count {
        if counts && sheet.contains(rule) {
            note(format!("the CSS rule {rule}"));
        }
    }
    for (selectors, body) in rules(sheet).filter(|(selectors, _)| !selectors.contains('@')) {
        let may_match = |selector: &str| keys.contains(selector_key(selector)) && !mentions(selector, &INTERACTIVE);
        let sets_only_variables = declarations(body).all(|(name, _)| name.starts_with("--"));
        if sets_only_variables || !selectors.split(',').any(may_match) {
            continue;
        }
        if mentions(selectors, &UNKNOWN_SELECTORS) {
            note(format!("the CSS selector '{}'", excerpt(selectors)));
        }
        declarations(body).filter_map(|(name, value)| complaint(name, value)).for_each(&note);
    }
}

fn listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| entry == name)
}

fn complaint(name: &str, value: &str) -> Option<String> {
    let value = value.trim();
    let readable = match name {
        "d" if value != "none" => {
            let fault = PathParser::from(value).find_map(Result::err)?;
            return Some(format!("the rest of a path's data ({fault})"));
        }
        "points" => NumberListParser::from(value).all(|number| number.is_ok()),
        _ if value.is_empty() || listed(NEUTRAL_VALUES, value) || name.starts_with("--") => true,
        _ if listed(IGNORED_PROPERTIES, name) => return Some(format!("the property '{name}'")),
        "fill" | "stroke" | "color" | "stop-color" | "flood-color" => Paint::from_str(value).is_ok(),
        "transform" | "gradientTransform" | "patternTransform" => svgtypes::Transform::from_str(value).is_ok(),
        "viewBox" => svgtypes::ViewBox::from_str(value).is_ok(),
        "filter" => FilterValueListParser::from(value).all(|function| function.is_ok()),
        "clip-path" | "mask" => svgtypes::FuncIRI::from_str(value).is_ok(),
        "x" | "y" | "stroke-dasharray" => LengthListParser::from(value).all(|length| length.is_ok()),
        "width" | "height" | "r" => Length::from_str(value).is_ok_and(|length| length.number >= 0.0),
        "in" | "in2" => !listed("BackgroundImage BackgroundAlpha FillPaint StrokePaint", value),
        "stroke-linejoin" => value != "arcs",
        _ if listed(LENGTHS, name) => Length::from_str(value).is_ok(),
        _ => !value.starts_with("var("),
    };
    (!readable).then(|| format!("the value '{}' of '{name}'", excerpt(value)))
}
