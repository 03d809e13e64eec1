//! Names what usvg leaves out of its tree: elements and properties that it does not know, and values that it cannot read.

use std::str::FromStr;

use svgtypes::{FilterValueListParser, Length, LengthListParser, NumberListParser, Paint, PathParser};
use usvg::roxmltree::{Document, Node};

use super::notes::Notes;
use crate::diagnostic::excerpt;

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
const XLINK_NAMESPACE: &str = "http://www.w3.org/1999/xlink";

const DRAWN: &str = "a circle clipPath defs ellipse filter g image line linearGradient marker mask path pattern \
    polygon polyline radialGradient rect stop style svg switch symbol text textPath tref tspan use \
    feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap \
    feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode \
    feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence";
const INVISIBLE: &str = "title desc metadata view cursor";
const CLIP_PATH_CHILDREN: &str = "circle ellipse line path polygon polyline rect text use";

const IGNORED_PROPERTIES: &str = "animation animation-name backdrop-filter clip direction font-feature-settings \
    font-size-adjust font-variant-caps font-variant-ligatures font-variant-numeric font-variant-position inline-size \
    mask-composite mask-image mask-mode scale shape-inside side text-shadow text-transform transform-box translate \
    unicode-bidi vector-effect";
/// Values that ask for nothing, which editors write out in full.
const NEUTRAL_VALUES: &str = "none normal auto inherit initial ltr left view-box";
const LENGTHS: &str = "width height cx cy r rx ry x1 y1 x2 y2 fx fy offset stroke-width stroke-dashoffset opacity \
    fill-opacity stroke-opacity stop-opacity";

pub(super) fn audit(xml: &Document, notes: &Notes) {
    let note = |node: Node, what: String| notes.add_at(what, || Some(xml.text_pos_at(node.range().start).row));
    for node in xml.root().children().filter(|node| node.pi().is_some_and(|pi| pi.target == "xml-stylesheet")) {
        note(node, "an external style sheet".to_owned());
    }
    let mut pending = vec![xml.root_element()];
    while let Some(node) = pending.pop() {
        let tag = node.tag_name().name();
        // Other namespaces hold editors' data, and the other branches of a switch stand in for one that is unknown.
        let foreign = node.tag_name().namespace().is_some_and(|namespace| namespace != SVG_NAMESPACE);
        let parent = node.parent_element().map(|parent| parent.tag_name().name());
        if foreign || listed(INVISIBLE, tag) || (parent == Some("switch") && node.has_attribute("requiredExtensions")) {
            continue;
        }
        if !listed(DRAWN, tag) {
            note(node, format!("<{}>", excerpt(tag)));
            continue;
        }
        if parent == Some("clipPath") && !listed(CLIP_PATH_CHILDREN, tag) {
            note(node, format!("<{tag}> in a <clipPath>"));
        }
        properties(node).filter_map(|(name, value)| complaint(name, value)).for_each(|what| note(node, what));
        pending.extend(node.children().rev().filter(Node::is_element));
    }
    for (node, sheet) in style_sheets(xml) {
        for rule in ["@import", "@font-face", "@keyframes", "@media", "@supports"] {
            if sheet.contains(rule) {
                note(node, format!("the CSS rule {rule}"));
            }
        }
        for (selectors, body) in rules(sheet).filter(|(selectors, _)| !selectors.contains('@')) {
            if [":not(", ":nth-", ":last-", ":is(", ":has(", ":root", "::"].iter().any(|kind| selectors.contains(kind))
            {
                note(node, format!("the CSS selector '{}'", excerpt(selectors)));
            }
            declarations(body).filter_map(|(name, value)| complaint(name, value)).for_each(|what| note(node, what));
        }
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
        _ if listed(NEUTRAL_VALUES, value) => true,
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

/// An element's attributes, with its `style` taken apart.
pub(super) fn properties<'a>(node: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let own = node.attributes().filter(|attribute| attribute.namespace().is_none_or(|space| space == XLINK_NAMESPACE));
    let plain = own.map(|attribute| (attribute.name(), attribute.value())).filter(|(name, _)| *name != "style");
    plain.chain(declarations(node.attribute("style").unwrap_or_default()))
}

pub(super) fn style_sheets<'a>(xml: &'a Document<'a>) -> impl Iterator<Item = (Node<'a, 'a>, &'a str)> {
    xml.descendants().filter(|node| node.has_tag_name("style")).filter_map(|node| Some((node, node.text()?)))
}

/// The selectors and the body of each rule. This is only ever used to warn and to count, so it can be rough.
pub(super) fn rules(sheet: &str) -> impl Iterator<Item = (&str, &str)> {
    sheet.split('}').filter_map(|rule| rule.rsplit_once('{')).map(|(selectors, body)| (past_comments(selectors), body))
}

pub(super) fn declarations(body: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = body.split(';').filter_map(|declaration| past_comments(declaration).split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.split('!').next().unwrap_or_default().trim()))
}

fn past_comments(css: &str) -> &str {
    css.rsplit("*/").next().unwrap_or_default().trim()
}
