//! The retained scene: kinds and their fields, display lists, nodes and tweens, and how they become items.

mod batch;
mod build;
mod capture;
mod element;
mod emitter;
mod field;
mod flat;
mod hit;
pub mod kinds;
mod lists;
mod names;
mod particles;
mod pieces;
mod playlist;
mod query;
mod span;
mod tree;
mod tweens;
mod value;
mod walk;
mod world;

pub use capture::Extent;
pub use element::{Element, Place};
pub use field::{Field, Kind, Preset, Role, Spec, Type};
pub use lists::{Command, Commands, ListId, Move};
pub use span::{Component, Leg, Span};
pub use tree::{LAYERS, NodeId, Scene};
pub use tweens::{Goal, Key, Motion, Target, Track, Tween, TweenId, Tweens};
pub use value::{PathValue, Value};
pub use walk::Fault;
