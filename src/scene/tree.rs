//! The nodes, and every way to change them.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use anyhow::{Result, ensure};
use kurbo::Size;
use slotmap::SlotMap;

use super::emitter::Emitter;
use super::flat::Kept;
use super::lists::Lists;
use super::names::Names;
use super::walk::{Fault, MAX_DEPTH};
use super::{Element, Field, Place, Role, Value, kinds};
use crate::display::Sprite;
use crate::pixels::Color;
use crate::resources::{Charge, Resources, Uses};

pub const LAYERS: [&str; 6] = ["background", "underlay", "objects", "overlay", "foreground", "effects"];

/// About what a node takes, with its share of a frame's items and its face in the script.
const NODE_BYTES: usize = 700;

slotmap::new_key_type! {
    pub struct NodeId;
}

pub struct Node {
    pub element: Element,
    pub parent: Option<NodeId>,
    /// Counts up by creation.
    pub serial: u64,
    /// Only for nodes that are more than their element.
    pub(super) body: Option<Box<Body>>,
    /// The item that it last became, if that took real work; dropped when it or a descendant changes.
    pub(super) kept: RefCell<Option<Box<Kept>>>,
}

pub(super) enum Body {
    Children(Children),
    Batch(Vec<Sprite>, Charge),
    Particles(Emitter),
}

/// Sorted, and rid of those that have left, only when they are read, so that each change takes constant time.
#[derive(Default)]
pub(super) struct Children {
    ids: RefCell<Vec<NodeId>>,
    /// Changes since they were last put in order.
    disorder: Cell<usize>,
    /// A world's camera, which is a node so that it can be tweened, but not a child.
    pub lens: Option<NodeId>,
}

pub struct Scene {
    pub(super) nodes: SlotMap<NodeId, Node>,
    pub(super) names: Names,
    pub lists: Lists,
    pub resources: Rc<Resources>,
    pub size: Size,
    pub seed: u64,
    pub root: NodeId,
    pub layers: [NodeId; 6],
    pub stage: NodeId,
    pub camera: NodeId,
    /// Groups for what is drawn outside any list: at the top level, and for one frame.
    pub lasting: NodeId,
    pub passing: NodeId,
    /// In seconds.
    pub(super) now: f64,
    pub(super) emitters: Vec<NodeId>,
    /// What walks have found missing.
    pub(super) omissions: RefCell<Vec<Fault>>,
    created: u64,
    charge: Charge,
}

impl Scene {
    pub fn new(resources: Rc<Resources>) -> Result<Self> {
        let none = NodeId::default();
        let mut scene = Self {
            nodes: SlotMap::default(),
            names: Names::default(),
            lists: Lists::new(resources.budget.clone(), resources.changes.clone()),
            charge: resources.budget.charge(0)?,
            resources,
            size: Size::ZERO,
            seed: 0,
            root: none,
            layers: [none; 6],
            stage: none,
            camera: none,
            lasting: none,
            passing: none,
            now: 0.0,
            emitters: Vec::new(),
            omissions: RefCell::default(),
            created: 0,
        };
        let mut loose = |kind| scene.insert(None, Element::new(kind, Place::default()));
        let (root, lasting, passing) = (loose(&kinds::GROUP)?, loose(&kinds::GROUP)?, loose(&kinds::GROUP)?);
        (scene.stage, scene.camera) = (loose(&kinds::STAGE)?, loose(&kinds::CAMERA)?);
        (scene.root, scene.lasting, scene.passing) = (root, lasting, passing);
        for (index, name) in LAYERS.into_iter().enumerate() {
            let layer = Element::new(&kinds::GROUP, Place::default()).with(Field::Name, Value::text(name));
            scene.layers[index] = scene.insert(Some(root), layer)?;
        }
        Ok(scene)
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> Result<&Node> {
        self.nodes.get(id).ok_or_else(|| anyhow::anyhow!("this node has been removed"))
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.nodes.contains_key(id)
    }

    pub fn background(&self) -> Color {
        self.nodes[self.stage].element.color(Field::Background)
    }

    /// Sets the stage's size, which a world that was measured before may have taken for its own.
    pub fn resize(&mut self, size: Size) {
        self.size = size;
        self.forget_drawings();
    }

    /// Drops what was built for each node, and with that the pictures that only hidden ones hold.
    pub fn forget_drawings(&mut self) {
        for node in self.nodes.values_mut() {
            *node.kept.get_mut() = None;
            *node.element.built.get_mut() = None;
        }
    }

    pub fn set_time(&mut self, seconds: f64) {
        if std::mem::replace(&mut self.now, seconds) != seconds {
            self.resources.changes.announce(Uses::CLOCK);
        }
    }

    /// The node and then each node above it.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.contains(id).then_some(id), |&id| self.nodes[id].parent)
    }

    /// The world that a node's children are in.
    pub fn world_of_children(&self, id: NodeId) -> Option<NodeId> {
        self.lineage(id).find(|&id| self.nodes[id].element.kind.role == Role::World)
    }

    /// The world that a node is in.
    pub fn world_of(&self, id: NodeId) -> Option<NodeId> {
        self.world_of_children(self.nodes.get(id)?.parent?)
    }

    /// The children, in drawing order.
    pub fn children(&self, id: NodeId) -> Option<Ref<'_, Vec<NodeId>>> {
        let children = self.nodes.get(id)?.children()?;
        if children.disorder.take() > 0 {
            let ids = &mut *children.ids.borrow_mut();
            ids.retain(|&child| self.nodes.get(child).is_some_and(|child| child.parent == Some(id)));
            ids.sort_by_key(|&id| self.nodes[id].rank());
            ids.dedup();
        }
        Some(children.ids.borrow())
    }

    pub fn lens(&self, world: NodeId) -> Option<NodeId> {
        self.nodes.get(world)?.children()?.lens
    }

    pub fn add(&mut self, parent: NodeId, mut element: Element) -> Result<NodeId> {
        self.check_home(parent, &element, 1)?;
        element.settle(self.now)?;
        self.insert(Some(parent), element)
    }

    /// Whether `element`, with descendants `levels` deep, can be a child of `parent`.
    fn check_home(&self, parent: NodeId, element: &Element, levels: usize) -> Result<()> {
        let kind = self.node(parent)?.element.kind;
        ensure!(matches!(kind.role, Role::Group | Role::World), "a {} cannot hold nodes; a group can", kind.name);
        ensure!(self.lineage(parent).count() + levels < MAX_DEPTH, "groups are nested more than {MAX_DEPTH} deep");
        super::walk::check_space(element, self.world_of_children(parent).is_some())
    }

    pub(super) fn insert(&mut self, parent: Option<NodeId>, mut element: Element) -> Result<NodeId> {
        self.charge.resize((self.nodes.len() + 2) * NODE_BYTES)?;
        let body = match element.kind.role {
            Role::Group | Role::World => Some(Body::Children(Children::default())),
            Role::Batch => Some(self.batch_body(&element)?),
            Role::Particles => Some(Body::Particles(Emitter::new(self.now, self.resources.budget.charge(0)?))),
            _ => None,
        };
        let lens = (element.kind.role == Role::World).then(|| match element.get(Field::Camera) {
            Some(Value::Record(lens)) => Element::clone(lens),
            _ => Element::new(&kinds::LENS, element.place),
        });
        element.set(Field::Camera, None);
        element.set(Field::Items, None);
        let id = self.push(element, parent, body);
        if let Some(lens) = lens {
            let lens = self.push(lens, Some(id), None);
            self.nodes[id].children_mut().lens = Some(lens);
        }
        if self.nodes[id].element.kind.role == Role::Particles {
            self.emitters.push(id);
        }
        parent.inspect(|&parent| self.enlist(id, parent));
        Ok(id)
    }

    fn push(&mut self, element: Element, parent: Option<NodeId>, body: Option<Body>) -> NodeId {
        self.created += 1;
        self.nodes.insert(Node {
            element,
            parent,
            serial: self.created,
            body: body.map(Box::new),
            kept: RefCell::new(None),
        })
    }

    fn enlist(&mut self, id: NodeId, parent: NodeId) {
        self.names.insert(id, &self.nodes[id]);
        self.nodes[parent].children_mut().ids.get_mut().push(id);
        self.reorder(parent);
    }

    fn reorder(&mut self, parent: NodeId) {
        let children = self.nodes[parent].children_mut();
        children.disorder.set(children.disorder.get() + 1);
        // Frames that are not drawn never read the children, and those that have left would pile up.
        if children.disorder.get() > 64 + children.ids.get_mut().len() / 2 {
            self.children(parent);
        }
        self.touch_within(parent);
    }

    /// Sets a field, or with `None` gives it back to its preset. A value that does not fit changes nothing.
    #[inline]
    pub fn set(&mut self, id: NodeId, field: Field, value: Option<Value>) -> Result<()> {
        let Some(node) = self.nodes.get_mut(id) else { return self.node(id).map(drop) };
        if !field.only_places() && !field.is_style() {
            return self.reshape(id, field, value);
        }
        if matches!(field, Field::Name | Field::Order) {
            self.refile(id, field, value);
        } else if node.element.set(field, value) {
            self.touch(id);
        }
        Ok(())
    }

    /// Sets a field that a node is found or sorted by.
    fn refile(&mut self, id: NodeId, field: Field, value: Option<Value>) {
        let node = &mut self.nodes[id];
        self.names.remove(node);
        let has_changed = node.element.set(field, value);
        self.names.insert(id, node);
        if let Some(parent) = node.parent.filter(|_| has_changed && field == Field::Order) {
            self.reorder(parent);
        }
    }

    /// Sets a field that others may depend on.
    fn reshape(&mut self, id: NodeId, field: Field, value: Option<Value>) -> Result<()> {
        let node = &mut self.nodes[id];
        if node.element.get(field) == value.as_ref() && field != Field::Items {
            return Ok(());
        }
        let mut element = node.element.clone();
        // Each of these stands in place of the other.
        let rival = [(Field::Cell, Field::Cells), (Field::Image, Field::Sheet), (Field::File, Field::Triangles)]
            .into_iter()
            .find_map(|(a, b)| (field == a).then_some(b).or((field == b).then_some(a)));
        if let Some(rival) = rival.filter(|_| value.is_some()) {
            element.set(rival, None);
        }
        element.set(field, value);
        if field == Field::Text {
            element.set(Field::Derived, None);
        }
        element.settle(self.now)?;
        if field == Field::Items {
            self.nodes[id].body = Some(Box::new(self.batch_body(&element)?));
            element.set(Field::Items, None);
        }
        self.nodes[id].element = element;
        self.touch(id);
        Ok(())
    }

    /// Notes that a node looks different.
    #[inline]
    pub(super) fn touch(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        node.forget_item();
        if let Some(parent) = node.parent {
            self.touch_within(parent);
        }
    }

    /// Notes that something within a node looks different.
    #[inline]
    fn touch_within(&mut self, id: NodeId) {
        let mut next = Some(id);
        while let Some(id) = next {
            let node = &mut self.nodes[id];
            node.forget_item();
            // A world's picture and a group's anchor depend on what they hold.
            if matches!(node.element.kind.role, Role::World | Role::Group) {
                *node.element.built.get_mut() = None;
            }
            next = node.parent;
        }
    }

    fn check_loose(&self, id: NodeId, verb: &str) -> Result<NodeId> {
        let node = self.node(id)?;
        let fixed = node.element.kind.role == Role::Record || node.parent == Some(self.root);
        node.parent.filter(|_| !fixed).ok_or_else(|| anyhow::anyhow!("a layer or a camera cannot be {verb}"))
    }

    pub fn move_to(&mut self, id: NodeId, parent: NodeId) -> Result<()> {
        let former = self.check_loose(id, "moved")?;
        ensure!(!self.lineage(parent).any(|above| above == id), "a node cannot be moved into itself");
        let depths =
            self.family(id).into_iter().map(|member| self.lineage(member).take_while(|&up| up != former).count());
        self.check_home(parent, &self.nodes[id].element, depths.max().unwrap_or(1))?;
        self.names.remove(&self.nodes[id]);
        self.nodes[id].parent = Some(parent);
        self.reorder(former);
        self.enlist(id, parent);
        Ok(())
    }

    /// Removes a node and all below it, and returns them.
    pub fn remove(&mut self, id: NodeId) -> Result<Vec<NodeId>> {
        let parent = self.check_loose(id, "removed")?;
        let family = self.family(id);
        for &member in &family {
            self.names.remove(&self.nodes[member]);
            self.nodes.remove(member);
        }
        self.reorder(parent);
        self.charge.resize(self.nodes.len() * NODE_BYTES)?;
        Ok(family)
    }

    pub(super) fn family(&self, id: NodeId) -> Vec<NodeId> {
        let mut family = vec![id];
        let mut next = 0;
        while let Some(&member) = family.get(next) {
            family.extend(self.children(member).iter().flat_map(|children| children.iter().copied()));
            family.extend(self.lens(member));
            next += 1;
        }
        family
    }

    /// Makes a split text whole again, and returns the nodes that this removes.
    pub fn unsplit(&mut self, id: NodeId) -> Result<Vec<NodeId>> {
        let pieces = self.children(id).map(|pieces| pieces.clone()).unwrap_or_default();
        let removed = pieces.into_iter().map(|piece| self.remove(piece)).collect::<Result<Vec<_>>>()?;
        self.nodes[id].body = None;
        self.touch(id);
        Ok(removed.concat())
    }
}

impl Node {
    /// What siblings are sorted by: `order`, and then creation.
    pub(super) fn rank(&self) -> (i64, u64) {
        // The bits of a float's size sort as the size does.
        let order = self.element.number(Field::Order);
        let size = order.abs().to_bits() as i64;
        (if order < 0.0 { -size } else { size }, self.serial)
    }

    #[inline]
    pub(super) fn children(&self) -> Option<&Children> {
        if let Some(Body::Children(children)) = self.body.as_deref() { Some(children) } else { None }
    }

    pub(super) fn children_mut(&mut self) -> &mut Children {
        if self.children().is_none() {
            self.body = Some(Box::new(Body::Children(Children::default())));
        }
        let Some(Body::Children(children)) = self.body.as_deref_mut() else { unreachable!("it was just made so") };
        children
    }

    #[inline]
    fn forget_item(&mut self) {
        if let Some(kept) = self.kept.get_mut() {
            kept.is_stale = true;
        }
    }
}
