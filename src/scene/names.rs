//! The nodes that have names, so that `find` need not go through a group's children.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::common::NAME;
use super::{Node, NodeId};

/// Siblings of one name lie together, in drawing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    parent: NodeId,
    name_hash: u64,
    rank: (i64, u64),
}

impl Key {
    fn of(node: &Node) -> Option<Self> {
        let parent = node.parent.filter(|_| node.element.has(NAME))?;
        Some(Self { parent, name_hash: FxBuildHasher.hash_one(node.element.text(NAME)), rank: node.rank() })
    }
}

/// A node has to be taken out before its name, order or parent changes, and put back afterwards.
#[derive(Default)]
pub(super) struct Names(BTreeMap<Key, NodeId>);

impl Names {
    pub fn insert(&mut self, id: NodeId, node: &Node) {
        if let Some(key) = Key::of(node) {
            self.0.insert(key, id);
        }
    }

    pub fn remove(&mut self, node: &Node) {
        if let Some(key) = Key::of(node) {
            self.0.remove(&key);
        }
    }

    /// The children with this name, in drawing order, and any whose name only has the same hash.
    pub fn candidates(&self, parent: NodeId, name: &str) -> impl Iterator<Item = NodeId> {
        let first = Key { parent, name_hash: FxBuildHasher.hash_one(name), rank: (i64::MIN, 0) };
        self.0.range(first..=Key { rank: (i64::MAX, u64::MAX), ..first }).map(|(_, &id)| id)
    }
}
