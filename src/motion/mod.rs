//! The clock, eases, and when things are due. It knows nothing of what is moved or called.

mod ease;
mod flow;
mod schedule;
mod time;
mod timing;

pub use ease::{Ease, NAMED_EASES};
pub use flow::{Flow, Stretch};
pub use schedule::Schedule;
pub use time::{Clock, Time};
pub use timing::Timing;
