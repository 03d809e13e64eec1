use anyhow::{Result, ensure};
use glam::{Affine3A, DVec3, Mat3, Vec3};

use super::solids::check_points;

const MAX_POINTS: usize = 1_000_000;
const PIECES_PER_SPAN: usize = 64;

/// A path through space, measured so that it can be travelled at constant speed.
#[derive(Debug)]
pub struct Route {
    /// At least two, each further along than the last.
    stops: Vec<Stop>,
}

#[derive(Debug)]
struct Stop {
    position: DVec3,
    distance: f64,
    /// A curve's direction here. Straight legs have their own.
    tangent: Option<DVec3>,
}

impl Route {
    /// `smooth` gives a centripetal Catmull-Rom curve through the points, which is a loop if the last is the first.
    pub fn new(mut points: Vec<Vec3>, smooth: bool) -> Result<Self> {
        ensure!(points.len() <= MAX_POINTS, "a path of {} points is too long: the limit is {MAX_POINTS}", points.len());
        check_points(&points)?;
        points.dedup();
        ensure!(points.len() >= 2, "a path needs at least 2 different points");
        let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
        let samples = if smooth { curve(&points) } else { points.iter().map(|&point| (point, None)).collect() };
        let mut stops: Vec<Stop> = Vec::with_capacity(samples.len());
        for (position, tangent) in samples {
            let distance = stops.last().map_or(0.0, |last| last.distance + last.position.distance(position));
            if stops.last().is_none_or(|last| distance > last.distance) {
                stops.push(Stop { position, distance, tangent });
            }
        }
        Ok(Self { stops })
    }

    pub fn length(&self) -> f32 {
        self.end() as f32
    }

    /// The position and the unit tangent at a fraction of the length, which is held to 0-1.
    pub fn at(&self, fraction: f32) -> (Vec3, Vec3) {
        self.at_distance(f64::from(fraction.clamp(0.0, 1.0)) * self.end())
    }

    /// The space at a distance along the route: x points along it, and y as near to up as it can.
    /// Past either end the route goes straight on.
    pub fn frame_at(&self, distance: f32) -> Affine3A {
        let (position, x) = self.at_distance(distance.into());
        let z = x.cross(Vec3::Y).try_normalize().unwrap_or(Vec3::Z);
        Affine3A::from_mat3_translation(Mat3::from_cols(x, z.cross(x), z), position)
    }

    fn end(&self) -> f64 {
        self.stops[self.stops.len() - 1].distance
    }

    fn at_distance(&self, distance: f64) -> (Vec3, Vec3) {
        let distance = if distance.is_nan() { 0.0 } else { distance };
        let within = distance.clamp(0.0, self.end());
        let next = self.stops.partition_point(|stop| stop.distance <= within).min(self.stops.len() - 1);
        let (from, to) = (&self.stops[next - 1], &self.stops[next]);
        let share = (within - from.distance) / (to.distance - from.distance);
        let curved = from.tangent.zip(to.tangent).and_then(|(from, to)| from.lerp(to, share).try_normalize());
        let tangent = curved.unwrap_or_else(|| (to.position - from.position).normalize());
        ((from.position.lerp(to.position, share) + tangent * (distance - within)).as_vec3(), tangent.as_vec3())
    }
}

/// Positions and tangents at short intervals along the curve.
fn curve(points: &[DVec3]) -> Vec<(DVec3, Option<DVec3>)> {
    let last = points.len() - 1;
    let (before, after) = match points[0] == points[last] {
        true => (points[last - 1], points[1]),
        false => (2.0 * points[0] - points[1], 2.0 * points[last] - points[last - 1]),
    };
    let padded = [&[before], points, &[after]].concat();
    let pieces = (MAX_POINTS / last).clamp(1, PIECES_PER_SPAN);
    let time = |from: DVec3, to: DVec3| from.distance(to).sqrt();
    let velocity = |a: DVec3, b: DVec3, c: DVec3| {
        (b - a) / time(a, b) + (c - b) / time(b, c) - (c - a) / (time(a, b) + time(b, c))
    };
    let mut samples = Vec::new();
    for (span, &[a, b, c, d]) in padded.array_windows().enumerate() {
        let (leave, arrive) = (velocity(a, b, c) * time(b, c), velocity(b, c, d) * time(b, c));
        let (square, cube) = (3.0 * (c - b) - 2.0 * leave - arrive, 2.0 * (b - c) + leave + arrive);
        samples.extend((0..pieces + usize::from(span + 1 == last)).map(|piece| {
            let t = piece as f64 / pieces as f64;
            (b + t * (leave + t * (square + t * cube)), (leave + t * (2.0 * square + 3.0 * t * cube)).try_normalize())
        }));
    }
    samples
}
