//! Aseprite's blend modes. They work on straight bytes, and differ from the stage's in how they round and in what
//! they do over a translucent pixel, so a sprite only looks as it does in the editor with these.

use anyhow::{Context, Result};

use crate::pixels::{Color, mul255};

type Rgb = [f64; 3];

#[derive(Clone, Copy)]
pub enum Mode {
    Normal,
    /// From a level of the backdrop and one of the source.
    ByChannel(fn(u8, u8) -> u8),
    /// From their whole colours, in levels of 0-1.
    ByColor(fn(Rgb, Rgb) -> Rgb),
}

/// In the order of their numbers in a file.
const MODES: [Mode; 19] = [
    Mode::Normal,
    Mode::ByChannel(mul255),
    Mode::ByChannel(screen),
    Mode::ByChannel(|under, over| hard_light(over, under)),
    Mode::ByChannel(u8::min),
    Mode::ByChannel(u8::max),
    Mode::ByChannel(|under, over| divide(under, !over)),
    Mode::ByChannel(|under, over| !divide(!under, over)),
    Mode::ByChannel(hard_light),
    Mode::ByChannel(soft_light),
    Mode::ByChannel(u8::abs_diff),
    Mode::ByChannel(|under, over| (under - mul255(under, over)).saturating_add(over - mul255(under, over))),
    Mode::ByColor(|under, over| with_luminosity(with_saturation(over, saturation(under)), luminosity(under))),
    Mode::ByColor(|under, over| with_luminosity(with_saturation(under, saturation(over)), luminosity(under))),
    Mode::ByColor(|under, over| with_luminosity(over, luminosity(under))),
    Mode::ByColor(|under, over| with_luminosity(under, luminosity(over))),
    Mode::ByChannel(u8::saturating_add),
    Mode::ByChannel(u8::saturating_sub),
    Mode::ByChannel(divide),
];

impl Mode {
    pub fn of_number(number: u16) -> Result<Self> {
        MODES.get(usize::from(number)).copied().with_context(|| format!("a layer has the unknown blend mode {number}"))
    }

    /// Greys have no hue or saturation to exchange.
    pub fn for_greys(self) -> Self {
        if matches!(self, Self::ByColor(_)) { Self::Normal } else { self }
    }

    #[inline]
    pub fn blend(self, under: Color, over: Color, opacity: u8) -> Color {
        let alpha = mul255(over.a, opacity);
        if alpha == 0 {
            return under;
        }
        let plain = lay(under, Color { a: alpha, ..over });
        let [r, g, b] = match self {
            Self::ByChannel(mix) if under.a > 0 => [mix(under.r, over.r), mix(under.g, over.g), mix(under.b, over.b)],
            Self::ByColor(mix) if under.a > 0 => mix(levels(under), levels(over)).map(|level| (level * 255.0) as u8),
            _ => return plain,
        };
        let blended = lay(under, Color::new(r, g, b, alpha));
        // The mode counts for as much as there is a backdrop, and again for as much as the two overlap.
        towards(towards(plain, blended, under.a), blended, mul255(under.a, alpha))
    }
}

#[inline]
fn lay(under: Color, over: Color) -> Color {
    if under.a == 0 || over.a == 255 {
        return over;
    }
    let alpha = screen(under.a, over.a);
    let mix = |from: u8, to: u8| {
        let step = (i32::from(to) - i32::from(from)) * i32::from(over.a) / i32::from(alpha);
        (i32::from(from) + step) as u8
    };
    Color::new(mix(under.r, over.r), mix(under.g, over.g), mix(under.b, over.b), alpha)
}

/// The two colours have the same alpha. `share` is of 255.
fn towards(from: Color, to: Color, share: u8) -> Color {
    let mix = |from: u8, to: u8| {
        let scaled = (i32::from(to) - i32::from(from)) * i32::from(share) + 128;
        (i32::from(from) + ((scaled + (scaled >> 8)) >> 8)) as u8
    };
    Color::new(mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b), to.a)
}

fn screen(under: u8, over: u8) -> u8 {
    under + (over - mul255(under, over))
}

fn hard_light(under: u8, over: u8) -> u8 {
    if over < 128 { mul255(under, 2 * over) } else { screen(under, over - !over) }
}

fn soft_light(under: u8, over: u8) -> u8 {
    let [under, over] = [under, over].map(|level| f64::from(level) / 255.0);
    let lightest = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    let room = if over <= 0.5 { under * (1.0 - under) } else { lightest - under };
    ((under + (2.0 * over - 1.0) * room) * 255.0 + 0.5) as u8
}

fn divide(under: u8, over: u8) -> u8 {
    match under {
        0 => 0,
        _ if under >= over => 255,
        _ => ((u32::from(under) * 255 + u32::from(over) / 2) / u32::from(over)) as u8,
    }
}

fn levels(color: Color) -> Rgb {
    [color.r, color.g, color.b].map(|level| f64::from(level) / 255.0)
}

fn least([r, g, b]: Rgb) -> f64 {
    r.min(g).min(b)
}

fn most([r, g, b]: Rgb) -> f64 {
    r.max(g).max(b)
}

fn saturation(color: Rgb) -> f64 {
    most(color) - least(color)
}

fn luminosity([r, g, b]: Rgb) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn with_saturation(color: Rgb, wanted: f64) -> Rgb {
    let own = saturation(color);
    color.map(|level| if own > 0.0 { (level - least(color)) * wanted / own } else { 0.0 })
}

fn with_luminosity(color: Rgb, wanted: f64) -> Rgb {
    let lift = wanted - luminosity(color);
    let mut lifted = color.map(|level| level + lift);
    let grey = luminosity(lifted);
    let (low, high) = (least(lifted), most(lifted));
    if low < 0.0 {
        lifted = lifted.map(|level| grey + (level - grey) * grey / (grey - low));
    }
    if high > 1.0 {
        lifted = lifted.map(|level| grey + (level - grey) * (1.0 - grey) / (high - grey));
    }
    lifted
}
