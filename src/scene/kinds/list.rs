use crate::scene::common::{self, LIST};
use crate::scene::container::Container;
use crate::scene::{Class, Kind, NoHooks};

pub static KIND: Kind = Kind {
    name: "list",
    help: "A display list, as it is defined when it is drawn.",
    main: &[LIST],
    own: &[LIST],
    shared: &common::ALL_TABLES,
    class: Class::Either(&Container, &Container),
    hooks: &NoHooks,
};
