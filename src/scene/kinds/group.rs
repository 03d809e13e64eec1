use crate::scene::common::{self, CONTENT};
use crate::scene::container::Container;
use crate::scene::{Class, Hooks, Kind};

pub static KIND: Kind = Kind {
    name: "group",
    help: "Things that are placed, styled and faded together.",
    main: &[CONTENT],
    own: &[CONTENT],
    shared: &common::ALL_TABLES,
    class: Class::Either(&Container, &Container),
    hooks: &Group,
};

struct Group;

impl Hooks for Group {
    fn holds_nodes(&self) -> bool {
        true
    }
}
