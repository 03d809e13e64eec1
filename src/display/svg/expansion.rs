//! How large and how deep a document is once its references are followed, found before usvg follows them.

use rustc_hash::FxHashMap;
use usvg::roxmltree::{Document, Node, NodeId};

use super::audit::{declarations, properties, rules, style_sheets};
use super::notes::Notes;
use crate::diagnostic::excerpt;

pub(super) const MAX_ELEMENTS: usize = 500_000;
const MAX_DEPTH: usize = 200;

/// The element at fault, and the cause.
type Refusal<'a> = (Node<'a, 'a>, String);

#[derive(Clone, Copy, Default)]
struct Extent {
    elements: usize,
    depth: usize,
    /// About how many markers it has room for.
    vertices: usize,
}

struct Walk<'a> {
    by_id: FxHashMap<&'a str, Node<'a, 'a>>,
    /// The properties with a reference that style sheets give to a tag, class or id. Other conditions are taken as met.
    styled: FxHashMap<&'a str, Vec<(&'a str, &'a str)>>,
    /// `None` while the element is being measured.
    extents: FxHashMap<NodeId, Option<Extent>>,
    notes: &'a Notes,
}

/// The number of elements, with every copy counted. Notes the references that lead nowhere or in a circle.
pub(super) fn expanded_size<'a>(xml: &'a Document<'a>, notes: &'a Notes) -> Result<usize, Refusal<'a>> {
    let by_id = xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut styled = FxHashMap::<_, Vec<_>>::default();
    for (selectors, body) in style_sheets(xml).flat_map(|(_, sheet)| rules(sheet)) {
        for selector in selectors.split(',') {
            let subject = selector.split([':', '[']).next().unwrap_or_default().trim();
            let key = subject.rsplit([' ', '>', '+', '.', '#']).next().unwrap_or_default();
            styled.entry(key).or_default().extend(declarations(body).filter(|(_, value)| value.contains("url(")));
        }
    }
    Ok(Walk { by_id, styled, extents: FxHashMap::default(), notes }.measure(xml.root_element(), 0)?.elements)
}

impl<'a> Walk<'a> {
    fn measure(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<Extent, Refusal<'a>> {
        let too_deep = || (node, format!("elements and references are nested more than {MAX_DEPTH} deep"));
        match self.extents.get(&node.id()) {
            Some(Some(known)) if depth + known.depth > MAX_DEPTH => return Err(too_deep()),
            Some(Some(known)) => return Ok(*known),
            Some(None) => {
                self.note(node, format!("a circular reference to '#{}'", node.attribute("id").unwrap_or_default()));
                return Ok(Extent::default());
            }
            None if depth >= MAX_DEPTH => return Err(too_deep()),
            None => self.extents.insert(node.id(), None),
        };
        let data = node.attribute("d").or(node.attribute("points")).unwrap_or_default();
        let numbers = data.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
        let mut extent = Extent { elements: 1, depth: 1, vertices: numbers / 2 + 1 };
        let children = node.children().filter(|child| child.is_element() && !child.has_tag_name("stop"));
        for (inner, property) in children.map(|child| (child, "")).chain(self.references(node)) {
            let inner = self.measure(inner, depth + 1)?;
            let copies = if matches!(property, "marker" | "marker-mid") { extent.vertices } else { 1 };
            extent.elements = extent.elements.saturating_add(inner.elements.saturating_mul(copies));
            extent.depth = extent.depth.max(inner.depth + 1);
            if matches!(property, "" | "href") {
                extent.vertices = extent.vertices.saturating_add(inner.vertices);
            }
            if extent.elements > MAX_ELEMENTS {
                return Err((node, format!("with every copy counted, the SVG has more than {MAX_ELEMENTS} elements")));
            }
        }
        self.extents.insert(node.id(), Some(extent));
        Ok(extent)
    }

    /// What an element refers to, each with the property that does.
    fn references(&self, node: Node<'a, 'a>) -> Vec<(Node<'a, 'a>, &'a str)> {
        let tag = node.tag_name().name();
        let classes = node.attribute("class").unwrap_or_default().split_whitespace();
        let keys = classes.chain(node.attribute("id")).chain([tag, "*"]);
        let styled = keys.filter_map(|key| self.styled.get(key)).flatten().copied();
        let targets = properties(node).chain(styled).filter_map(|(property, value)| {
            let target = match property {
                "href" if tag == "a" || (matches!(tag, "image" | "feImage") && !value.starts_with('#')) => return None,
                "href" => value.trim(),
                _ => value.split_once("url(")?.1.split(')').next()?.trim_matches([' ', '"', '\'']),
            };
            let found = target.strip_prefix('#').and_then(|id| self.by_id.get(id));
            if found.is_none() {
                self.note(node, format!("a reference to '{}', which is not in the file,", excerpt(target)));
            }
            Some((*found?, property))
        });
        targets.collect()
    }

    fn note(&self, node: Node, what: String) {
        self.notes.add_at(what, || Some(node.document().text_pos_at(node.range().start).row));
    }
}
