//! `math.noise`: value noise, which unlike gradient noise differs from one whole number to the next.

use anyhow::Result;

use super::Members;
use crate::script::{Cx, args};

pub fn install(cx: Cx<'_>) -> Result<()> {
    Members::of(cx, "math.", cx.lua.globals().raw_get("math")?).add("noise", |cx, a| {
        let [y, z] = [(1, "y"), (2, "z")].map(|(index, name)| a.optional(index, name, args::number));
        Ok(noise(cx.rt.scene.borrow().seed, [a.read(0, "x", args::number)?, y?.unwrap_or(0.0), z?.unwrap_or(0.0)]))
    })
}

fn noise(seed: u64, point: [f64; 3]) -> f64 {
    // Each axis doubles the corners, each of which has a hash and a weight.
    let mut corners = [(seed, 1.0); 8];
    for (axis, at) in point.into_iter().enumerate() {
        let cell = at.floor();
        let t = at - cell;
        let eased = t * t * t * (t * (6.0 * t - 15.0) + 10.0);
        let mixed = |hash: u64, side: i64| {
            fastrand::Rng::with_seed(hash ^ ((cell as i64 + side) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)).u64(..)
        };
        for near in 0..1 << axis {
            let (hash, weight) = corners[near];
            corners[near] = (mixed(hash, 0), weight * (1.0 - eased));
            corners[near + (1 << axis)] = (mixed(hash, 1), weight * eased);
        }
    }
    let shares = corners.map(|(hash, weight)| weight * (hash >> 11) as f64 / (1u64 << 53) as f64);
    shares.into_iter().sum::<f64>().clamp(0.0, 1.0)
}
