//! What the readers of bitmap fonts give.

use crate::pixels::{Image, SheetLayout};
use crate::text::BitmapMetrics;

/// A font before its pages are shared.
pub struct Parts {
    pub pages: Vec<Image>,
    pub layout: SheetLayout,
    pub metrics: BitmapMetrics,
}
