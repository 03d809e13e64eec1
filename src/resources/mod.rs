//! What a scene holds beside its nodes: images, sheets, fonts, models and sounds, and the memory that they take.

mod budget;
mod changes;
mod font;
mod library;
mod picture;
mod sheet;
mod sound;

pub use budget::{Budget, Charge, Charged};
pub use changes::{Changes, Uses};
pub use library::{ModelPart, Resources};
pub use picture::Picture;
pub use sheet::Sheet;
