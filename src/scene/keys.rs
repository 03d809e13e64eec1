//! Turns a field's keys into the segments between them.

use anyhow::{Context, Result};

use super::smooth::{SmoothSegment, Stop};
use super::{Interpolation, Segment, Value};
use crate::motion::Ease;

/// The share of the whole at which a key is reached, its value, and the ease of the way there.
pub type KeyFrame<Stored> = (f64, Value, Ease<Stored>);

/// `current` is the field's value, which a first key that is not at the start leads away from. If the keys repeat,
/// a smooth curve has no corner between the last and the first.
pub fn segments<Stored>(
    keys: &[KeyFrame<Stored>],
    current: Option<&Value>,
    repeats: bool,
) -> Result<Vec<Segment<Stored>>> {
    let mut stops: Vec<Stop<'_>> = keys.iter().map(|(share, value, _)| (*share, value)).collect();
    let has_lead_in = keys[0].0 > 0.0;
    if has_lead_in {
        stops.insert(0, (0.0, current.context("it has no value to start from; set it first")?));
    }
    let last = stops.len() - 1;
    let wraps = repeats && last > 0 && stops[last].0 == 1.0;
    let segment = |(index, (end, _, ease)): (usize, &KeyFrame<Stored>)| {
        let to = index + usize::from(has_lead_in);
        let from = to.saturating_sub(1);
        let before = match from {
            0 => wraps.then(|| (stops[last - 1].0 - 1.0, stops[last - 1].1)),
            _ => Some(stops[from - 1]),
        };
        let after = stops.get(to + 1).copied().or_else(|| wraps.then(|| (stops[1].0 + 1.0, stops[1].1)));
        let smooth = matches!(ease, Ease::Smooth).then(|| SmoothSegment::new(before, stops[from], stops[to], after));
        let (interpolation, ease) = match smooth.flatten() {
            Some(curve) => (Interpolation::smooth(curve), Ease::LINEAR),
            None => match Interpolation::new(stops[from].1, stops[to].1) {
                Ok(interpolation) => (interpolation, ease.clone()),
                Err(error) if can_tween(stops[from].1) && can_tween(stops[to].1) => return Err(error),
                Err(_) => (Interpolation::switch(stops[from].1, stops[to].1), Ease::LINEAR),
            },
        };
        Ok(Segment { end: *end, interpolation, ease })
    };
    keys.iter().enumerate().map(segment).collect()
}

/// Whether values of this type have others between them. The rest switch at their keys.
fn can_tween(value: &Value) -> bool {
    use Value::{Color, Many, NamedFilter, Number, Numbers, Path, Record};
    matches!(value, Number(_) | Color(_) | Numbers(_) | Many(_) | Record(_) | NamedFilter(_) | Path(_))
}
