//! Cuts lines and faces at 180°, as RFC 7946 asks. Each step goes the shorter way round.

use std::collections::BTreeMap;

use glam::DVec3;

use super::geometry::wind;
use crate::scene::FeatureShape;
use crate::space::planar;

type Chain = Vec<DVec3>;

/// The same shape, with longitudes from -180° to 180° and its rings wound.
pub(super) fn cut(shape: FeatureShape<DVec3>) -> FeatureShape<DVec3> {
    match shape {
        FeatureShape::Point(point) => FeatureShape::Point(near(0.0, point)),
        FeatureShape::Lines(lines) => {
            FeatureShape::Lines(lines.into_iter().flat_map(|line| split(&unwrap(line))).collect())
        }
        FeatureShape::Faces(faces) => {
            FeatureShape::Faces(faces.into_iter().flat_map(face).collect())
        }
    }
}

/// The same point, within half a turn of a longitude.
fn near(longitude: f64, point: DVec3) -> DVec3 {
    match point.x - longitude {
        -180.0..=180.0 => point,
        // Rounding drops the digits that a turn adds.
        ahead => point.with_x(((point.x - (ahead / 360.0).round() * 360.0) * 1e10).round() / 1e10),
    }
}

/// Lets the longitudes run on past 180°, so that they never jump.
fn unwrap(mut points: Chain) -> Chain {
    let mut last = 0.0;
    for point in &mut points {
        *point = near(last, *point);
        last = point.x;
    }
    points
}

/// The pieces of an unwrapped chain, each moved back onto the map.
fn split(points: &[DVec3]) -> Vec<Chain> {
    let (mut pieces, mut piece, mut centre) = (Vec::new(), Chain::new(), 0.0);
    let on_map = |point: DVec3, centre: f64| match point.x - centre {
        x @ (-180.0 | 180.0) => point.with_x(x),
        _ => near(0.0, point),
    };
    for (index, &point) in points.iter().enumerate() {
        if (point.x - centre).abs() > 180.0 {
            let (last, side) = (points[index - 1], 180f64.copysign(point.x - centre));
            let crossing = last.lerp(point, (centre + side - last.x) / (point.x - last.x));
            if last.x != centre + side {
                piece.push(crossing.with_x(side));
            }
            pieces.push(std::mem::replace(&mut piece, vec![crossing.with_x(-side)]));
            centre += 2.0 * side;
        }
        piece.push(on_map(point, centre));
    }
    pieces.push(piece);
    pieces.retain(|piece| piece.len() > 1);
    pieces
}

fn face(mut rings: Vec<Chain>) -> Vec<Vec<Chain>> {
    rings.iter_mut().flatten().for_each(|point| *point = near(0.0, *point));
    // A step from one edge of the map to the other shows a ring that is cut already.
    let jumps = |ring: &Chain| {
        ring.windows(2)
            .any(|step| (180.0f64.next_up()..360.0).contains(&(step[1].x - step[0].x).abs()))
    };
    if !rings.iter().any(jumps) {
        wind(&mut rings);
        return vec![rings];
    }

    let (mut open, mut closed) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (index, ring) in rings.into_iter().enumerate() {
        let mut pieces = split(&oriented(ring, index == 0));
        match pieces.pop() {
            Some(whole) if pieces.is_empty() => closed[usize::from(index > 0)].push(whole),
            Some(mut last) => {
                last.extend(&pieces[0][1..]);
                pieces[0] = last;
                open.append(&mut pieces);
            }
            None => {}
        }
    }
    let [outsides, holes] = closed;
    let mut faces: Vec<_> = outsides.into_iter().chain(join(open)).map(|it| vec![it]).collect();
    for hole in holes {
        let holds = |face: &&mut Vec<Chain>| {
            let sides = face[0].windows(2).map(|side| [side[0].truncate(), side[1].truncate()]);
            planar::encloses(sides, hole[0].truncate())
        };
        if let Some(face) = faces.iter_mut().find(holds) {
            face.push(hole);
        }
    }
    faces
}

/// A ring that starts off the antimeridian, is unwrapped, and has its face on the left.
fn oriented(mut ring: Chain, is_outside: bool) -> Chain {
    ring.pop();
    let start = ring.iter().position(|point| point.x.abs() < 180.0).unwrap_or_default();
    ring.rotate_left(start);
    ring.push(ring[0]);
    let mut ring = unwrap(ring);
    let turn = ring[ring.len() - 1].x - ring[0].x;
    let is_counter_clockwise = if turn.abs() > 180.0 {
        // It goes round the nearer pole.
        (turn > 0.0) == (ring.iter().map(|point| point.y).sum::<f64>() > 0.0)
    } else {
        planar::signed_area(&Vec::from_iter(ring.iter().map(|it| (it - ring[0]).truncate()))) > 0.0
    };
    if is_counter_clockwise != is_outside {
        ring.reverse();
    }
    unwrap(ring)
}

/// Closes chains that start and end on the map's sides, by going counter-clockwise round its border
/// from each end to the next start.
fn join(chains: Vec<Chain>) -> Vec<Chain> {
    // Up the east side and then down the west. Positive reals sort as their bits do.
    let along = |it: DVec3| (if it.x > 0.0 { 100.0 + it.y } else { 300.0 - it.y }).to_bits();
    let mut starts: BTreeMap<_, _> =
        chains.into_iter().enumerate().map(|(index, it)| ((along(it[0]), index), it)).collect();
    let mut rings = Vec::new();
    while let Some((first, mut ring)) = starts.pop_first() {
        starts.insert(first, vec![ring[0]]);
        while let Some(&end) = ring.last().filter(|_| starts.contains_key(&first)) {
            let next = starts.range((along(end), 0)..).chain(&starts).next().map(|(key, _)| *key);
            let chain = next.and_then(|key| starts.remove(&key)).unwrap_or_default();
            if chain.first().is_some_and(|start| start.x != end.x) {
                let pole = end.with_y(90f64.copysign(end.x));
                ring.extend([pole, pole.with_x(-end.x)]);
            }
            ring.extend(chain);
        }
        ring.dedup();
        rings.extend((ring.len() >= 4).then_some(ring));
    }
    rings
}
