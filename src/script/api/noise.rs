//! `math.noise`: value noise, which unlike gradient noise differs from one whole number to the next.

use anyhow::Result;

use crate::script::{Cx, args};

pub fn install(cx: Cx<'_>) -> Result<()> {
    cx.members_of("math.", cx.lua.globals().raw_get("math")?).add("noise", |cx, a| {
        let [y, z] = [(1, "y"), (2, "z")].map(|(index, name)| a.optional(index, name, args::number));
        Ok(noise(cx.rt.scene.borrow().seed, [a.read(0, "x", args::number)?, y?.unwrap_or(0.0), z?.unwrap_or(0.0)]))
    })
}

fn noise(seed: u64, point: [f64; 3]) -> f64 {
    let corner = |corner: usize| {
        (0..3).fold((seed, 1.0), |(hash, weight), axis| {
            let (cell, side) = (point[axis].floor(), corner >> axis & 1);
            let t = point[axis] - cell;
            let eased = t * t * t * (t * (6.0 * t - 15.0) + 10.0);
            let hash = fastrand::Rng::with_seed(
                hash ^ ((cell as i64 + side as i64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            )
            .u64(..);
            (hash, weight * if side == 1 { eased } else { 1.0 - eased })
        })
    };
    (0..8)
        .map(corner)
        .map(|(hash, weight)| weight * (hash >> 11) as f64 / (1u64 << 53) as f64)
        .sum::<f64>()
        .clamp(0.0, 1.0)
}
