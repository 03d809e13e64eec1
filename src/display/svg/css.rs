//! A rough reading of an SVG's styles, which is enough to count its elements and to name what is left out.

use usvg::roxmltree::{Document, Node};

const XLINK_NAMESPACE: &str = "http://www.w3.org/1999/xlink";

/// An element's attributes, with its `style` taken apart.
pub(super) fn properties<'a>(node: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let own = node.attributes().filter(|attribute| attribute.namespace().is_none_or(|space| space == XLINK_NAMESPACE));
    let plain = own.map(|attribute| (attribute.name(), attribute.value())).filter(|(name, _)| *name != "style");
    plain.chain(declarations(node.attribute("style").unwrap_or_default()))
}

pub(super) fn style_sheets<'a>(xml: &'a Document<'a>) -> impl Iterator<Item = (Node<'a, 'a>, &'a str)> {
    xml.descendants().filter(|node| node.has_tag_name("style")).filter_map(|node| Some((node, node.text()?)))
}

/// The selectors and the body of each rule.
pub(super) fn rules(sheet: &str) -> impl Iterator<Item = (&str, &str)> {
    sheet.split('}').filter_map(|rule| rule.rsplit_once('{')).map(|(selectors, body)| (past_comments(selectors), body))
}

/// The last tag, class or id that a selector names. It can only match an element that has this among its keys.
pub(super) fn selector_key(selector: &str) -> &str {
    let subject = selector.trim().rsplit([' ', '>', '+']).find(|part| !part.contains(']') || part.contains('['));
    let plain = subject.and_then(|subject| subject.split([':', '[']).next());
    plain.and_then(|plain| plain.rsplit(['.', '#']).next()).filter(|key| !key.is_empty()).unwrap_or("*")
}

pub(super) fn element_keys<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    let classes = node.attribute("class").unwrap_or_default().split_whitespace();
    classes.chain(node.attribute("id")).chain([node.tag_name().name(), "*"])
}

pub(super) fn declarations(body: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = body.split(';').filter_map(|declaration| past_comments(declaration).split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.split('!').next().unwrap_or_default().trim()))
}

fn past_comments(css: &str) -> &str {
    css.rsplit("*/").next().unwrap_or_default().trim()
}
