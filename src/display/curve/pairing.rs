//! Which subpaths of a morph belong together: within one path, and between the two.

use kurbo::Rect;

use super::contour::Contour;

/// Up to this many on a side, everything is compared with everything. More are first halved by place.
const MOST_COMPARED: usize = 256;

/// For each contour, the index of the outermost one around it.
pub(super) fn outlines_around(contours: &[Contour]) -> Vec<Option<usize>> {
    // From left to right, so that only the outlines that span a contour's left side are tried.
    let mut order: Vec<usize> = (0..contours.len()).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (&contours[a], &contours[b]);
        a.bounds.x0.total_cmp(&b.bounds.x0).then(b.area.abs().total_cmp(&a.area.abs()))
    });
    let mut around = vec![None; contours.len()];
    let mut spanning: Vec<(usize, Rect)> = Vec::new();
    for index in order {
        let contour = &contours[index];
        spanning.retain(|(_, bounds)| bounds.x1 >= contour.bounds.x0);
        let mut candidates = spanning.iter().filter(|(_, bounds)| bounds.contains_rect(contour.bounds));
        around[index] = candidates.find(|(outline, _)| contours[*outline].encloses(contour)).map(|found| found.0);
        if around[index].is_none() && contour.is_loop {
            spanning.push((index, contour.bounds));
        }
    }
    around
}

/// A thing's index, and its left, top, right and bottom edges as shares of its side's frame.
type Placed = (usize, [f64; 4]);

/// Pairs the things whose bounds are most alike, each side seen within its own frame.
pub(super) fn pair_up<T>(sides: [Vec<T>; 2], frames: [Rect; 2], bounds: impl Fn(&T) -> Rect) -> Vec<[Option<T>; 2]> {
    let placed = |side: usize| -> Vec<Placed> {
        let frame = frames[side];
        let share = |length: f64, whole: f64| if whole > 0.0 { length / whole } else { 0.5 };
        let (x, y) = (|x: f64| share(x - frame.x0, frame.width()), |y: f64| share(y - frame.y0, frame.height()));
        let edges = |rect: Rect| [x(rect.x0), y(rect.y0), x(rect.x1), y(rect.y1)];
        sides[side].iter().map(&bounds).map(edges).enumerate().collect()
    };
    let mut partners = Vec::new();
    find_partners(&mut placed(0), &mut placed(1), &mut partners);
    let [mut from, mut to] = sides.map(|side| side.into_iter().map(Some).collect::<Vec<_>>());
    let mut pairs: Vec<_> = partners.into_iter().map(|(a, b)| [from[a].take(), to[b].take()]).collect();
    pairs.extend(from.into_iter().flatten().map(|only| [Some(only), None]));
    pairs.extend(to.into_iter().flatten().map(|only| [None, Some(only)]));
    pairs
}

fn find_partners(from: &mut [Placed], to: &mut [Placed], partners: &mut Vec<(usize, usize)>) {
    if from.len().min(to.len()) > 1 && from.len().saturating_mul(to.len()) > MOST_COMPARED * MOST_COMPARED {
        let spread = |edge: usize| {
            let places = from.iter().chain(&*to).map(|(_, edges)| edges[edge]);
            places.clone().fold(f64::MIN, f64::max) - places.fold(f64::MAX, f64::min)
        };
        let (first, second) = if spread(0) >= spread(1) { (0, 1) } else { (1, 0) };
        let by_place =
            |a: &Placed, b: &Placed| a.1[first].total_cmp(&b.1[first]).then(a.1[second].total_cmp(&b.1[second]));
        from.sort_by(by_place);
        to.sort_by(by_place);
        let (from, to) = (from.split_at_mut(from.len() / 2), to.split_at_mut(to.len() / 2));
        find_partners(from.0, to.0, partners);
        return find_partners(from.1, to.1, partners);
    }
    let mut candidates: Vec<(f64, usize, usize)> = Vec::new();
    for (a, (_, edges)) in from.iter().enumerate() {
        let unlike = |other: &[f64; 4]| edges.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        candidates.extend(to.iter().enumerate().map(|(b, (_, other))| (unlike(other), a, b)));
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut taken = [vec![false; from.len()], vec![false; to.len()]];
    for (_, a, b) in candidates {
        if !taken[0][a] && !taken[1][b] {
            (taken[0][a], taken[1][b]) = (true, true);
            partners.push((from[a].0, to[b].0));
        }
    }
}
