//! `scene`: another scene file, as a clip. The script opens its source.

use crate::scene::clip::{CLIP, ClipKind};
use crate::scene::common::{COMMON, FLAT, NODE};
use crate::scene::{Class, Kind};

pub static KIND: Kind = Kind {
    name: "scene",
    help: "Another scene, played as a clip. It can only be a node.",
    main: &[FILE],
    own: FIELDS,
    shared: &[&CLIP, &COMMON, &NODE, &FLAT],
    class: Class::Flat(&ClipKind),
    hooks: &ClipKind,
};

fields! { FIELDS:
    /// The name of its Lua file.
    FILE "file" { takes: Text, default: Required, invalidates: State }
    /// Plain data, which its `stage.args` gets.
    ARGS "args" { takes: Any, default: Unset, invalidates: State, is_fixed: true }
}
