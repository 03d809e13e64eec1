//! The runs of frames whose pictures are kept, and dropped, together.

/// How many periods go to a trail's span. With more, a seek draws less that has faded, and a frame takes longer.
const PERIODS_A_SPAN: f64 = 4.0;

/// All its numbers are in frames. A lasting period has an infinite `last` and `life`.
#[derive(Clone, Copy, PartialEq)]
pub struct Period {
    pub first: f64,
    last: f64,
    /// The age at which a picture has faded to nothing.
    pub life: f64,
}

impl Period {
    pub fn new(first: f64, life: f64) -> Self {
        let length = (life / PERIODS_A_SPAN).ceil().max(1.0);
        Self { first, last: first + length - 1.0, life }
    }

    pub fn is_lasting(&self) -> bool {
        self.life.is_infinite()
    }

    /// The frame on which its last picture has faded.
    pub fn end(&self) -> f64 {
        self.last + self.life
    }

    pub fn shows_at(&self, frame: f64) -> bool {
        frame < self.end()
    }

    /// Whether a frame belongs to it. One on which the trail's life is far from what it was does not.
    pub fn takes(&self, life: f64, frame: f64) -> bool {
        frame <= self.last && life <= 2.0 * self.life && self.last - self.first <= life
    }

    pub fn close_before(&mut self, frame: f64) {
        self.last = self.last.min(frame - 1.0);
    }

    /// The period once the trail's life has become `life`, on `frame`. A longer life changes nothing, since a seek may
    /// have left the period out. Lasting pictures start to fade from then.
    pub fn shortened(self, life: f64, frame: f64) -> Self {
        if life >= self.life {
            self
        } else if self.is_lasting() {
            Self { first: frame, last: frame, life }
        } else {
            Self { life, ..self }
        }
    }
}
