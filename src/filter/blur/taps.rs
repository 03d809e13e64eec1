//! The weights of a blur along one axis.

/// A blur with no more standard deviation than this changes nothing.
const SHARP: f64 = 0.05;

/// A result at `x` is the weighted sum of the values from `x + first` on.
#[derive(Clone)]
pub struct BlurTaps {
    pub first: i32,
    pub weights: Vec<f32>,
}

impl BlurTaps {
    /// Three passes of a box, which are close to a Gaussian, as in browsers. The box has a partly weighted cell at
    /// each end, so that its width, and a tweened blur, changes smoothly.
    pub fn new(sigma: f64) -> Self {
        // Less than this, at an end, could not change a level.
        const NEGLIGIBLE: f64 = 1e-5;
        if sigma <= SHARP {
            return Self { first: 0, weights: vec![1.0] };
        }
        let variance = sigma * sigma / 3.0;
        let radius = box_radius(sigma);
        let cells = 2.0 * radius + 1.0;
        let end = cells * (variance - radius * (radius + 1.0) / 3.0) / (2.0 * ((radius + 1.0).powi(2) - variance));
        let mut weights = vec![1.0];
        for _ in 0..3 {
            weights = boxed(&weights, cells as usize, end);
        }
        let total: f64 = weights.iter().sum();
        let skipped = weights.iter().take(3).take_while(|weight| **weight < NEGLIGIBLE * total).count();
        Self::centred(&weights[skipped..weights.len() - skipped])
    }

    /// How far the taps for `sigma` extend from their middle, at most.
    pub fn radius(sigma: f64) -> f64 {
        if sigma <= SHARP { 0.0 } else { 3.0 * (box_radius(sigma) + 1.0) }
    }

    /// The curve that those tend to as `sigma` grows, at each whole place. On cells it is closer than they are to what
    /// they would make of the pixels.
    pub fn sampled(sigma: f64) -> Self {
        let radius = (3.0 * sigma) as i32;
        let curve = |offset: i32| match f64::from(offset.abs()) / sigma {
            near @ ..1.0 => 6.0 - 2.0 * near * near,
            far => (3.0 - far) * (3.0 - far),
        };
        Self::centred(&(-radius..=radius).map(curve).collect::<Vec<_>>())
    }

    fn centred(weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let weights: Vec<f32> = weights.iter().map(|weight| (weight / total) as f32).collect();
        Self { first: -((weights.len() / 2) as i32), weights }
    }

    /// The taps that also move the picture, by a distance that need not be whole pixels.
    pub fn shifted(mut self, shift: f64) -> Self {
        let whole = shift.floor();
        let fraction = (shift - whole) as f32;
        self.first -= whole as i32;
        if fraction > 0.0 {
            self.first -= 1;
            self.weights.push(0.0);
            let mut before = 0.0;
            for weight in &mut self.weights {
                let own = *weight;
                *weight = own * fraction + before * (1.0 - fraction);
                before = own;
            }
        }
        self
    }

    /// Just past the offset of the last.
    pub fn end(&self) -> i32 {
        self.first + self.weights.len() as i32
    }
}

/// How many whole cells lie on each side of the box's middle one.
fn box_radius(sigma: f64) -> f64 {
    (((4.0 * sigma * sigma + 1.0).sqrt() - 1.0) / 2.0).floor()
}

/// `values` convolved with a box of `cells` ones, between two of the weight `end`.
fn boxed(values: &[f64], cells: usize, end: f64) -> Vec<f64> {
    let at = |index: usize| values.get(index).copied().unwrap_or(0.0);
    let mut inner = 0.0;
    let sum_at = |index: usize| {
        let leaving = at(index.wrapping_sub(cells + 1));
        inner += at(index.wrapping_sub(1)) - leaving;
        inner + end * (at(index) + leaving)
    };
    (0..values.len() + cells + 1).map(sum_at).collect()
}
