use super::kernels::Kernels;

/// How a source pixel combines with the one under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    #[default]
    Over,
    Add,
    Xor,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
}

impl Blend {
    /// CSS writes these with hyphens, which are taken too.
    pub const NAMES: [(&str, Self); 19] = [
        ("over", Self::Over),
        ("normal", Self::Over),
        ("add", Self::Add),
        ("xor", Self::Xor),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
        ("overlay", Self::Overlay),
        ("darken", Self::Darken),
        ("lighten", Self::Lighten),
        ("color_dodge", Self::ColorDodge),
        ("color_burn", Self::ColorBurn),
        ("hard_light", Self::HardLight),
        ("soft_light", Self::SoftLight),
        ("difference", Self::Difference),
        ("exclusion", Self::Exclusion),
        ("hue", Self::Hue),
        ("saturation", Self::Saturation),
        ("color", Self::Color),
        ("luminosity", Self::Luminosity),
    ];

    /// Draws premultiplied `source` pixels on as many of `destination`.
    ///
    /// `Xor` acts on the destination's bytes as they are stored, so that a second one restores them exactly. On a
    /// translucent pixel that can leave a channel above its alpha, which every mode takes without overflowing.
    pub fn composite_row(self, destination: &mut [u32], source: &[u32]) {
        let length = destination.len().min(source.len());
        Kernels::best().composite(self, &mut destination[..length], &source[..length]);
    }
}
