use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::{Budget, Changes, Charge, Uses};
use crate::pixels::{Image, Texture};

/// An image that scripts and nodes share, and that tells its users when it changes.
pub struct Picture {
    image: RefCell<Image>,
    texture: RefCell<OnceCell<Arc<Texture>>>,
    revision: Cell<u64>,
    pub channel: Uses,
    changes: Rc<Changes>,
    _charge: Charge,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "image {}x{}", self.image().width(), self.image().height())
    }
}

impl Picture {
    pub(super) fn new(image: Image, budget: &Budget, changes: &Rc<Changes>) -> Result<Rc<Self>> {
        Ok(Rc::new(Self {
            _charge: budget.charge(image.byte_size() + size_of::<Self>())?,
            image: RefCell::new(image),
            texture: RefCell::default(),
            revision: Cell::new(0),
            channel: changes.next_channel(),
            changes: changes.clone(),
        }))
    }

    pub fn image(&self) -> Ref<'_, Image> {
        self.image.borrow()
    }

    pub fn revision(&self) -> u64 {
        self.revision.get()
    }

    pub fn edit<R>(&self, change: impl FnOnce(&mut Image) -> R) -> R {
        self.texture.take();
        self.revision.set(self.revision() + 1);
        self.changes.announce(self.channel);
        change(&mut self.image.borrow_mut())
    }

    /// The premultiplied copy that drawing reads.
    pub fn texture(&self) -> Arc<Texture> {
        let image = self.image();
        self.texture.borrow().get_or_init(|| Arc::new(Texture::new(image.to_surface(image.area())))).clone()
    }
}
