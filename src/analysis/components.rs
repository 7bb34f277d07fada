//! Groups points that lie close together.

pub type Point = (i64, i64);

/// Groups the points whose squares of side `scale` touch, at an edge or at a corner.
pub fn connected_components<T: Copy>(
    mut points: Vec<(Point, T)>,
    scale: i64,
) -> Vec<Vec<(Point, T)>> {
    let square = |&((x, y), _): &(Point, T)| (y.div_euclid(scale), x.div_euclid(scale));
    points.sort_by_cached_key(square);
    let squares: Vec<_> = points.chunk_by(|a, b| square(a) == square(b)).collect();
    let places: Vec<_> = squares.iter().map(|points| square(&points[0])).collect();
    let mut leaders: Vec<usize> = (0..squares.len()).collect();
    let mut above = 0;
    for (at, &(row, column)) in places.iter().enumerate() {
        while places[above] < (row - 1, column - 1) {
            above += 1;
        }
        let left = at.checked_sub(1).filter(|&left| places[left] == (row, column - 1));
        for other in
            (above..at).take_while(|&other| places[other] <= (row - 1, column + 1)).chain(left)
        {
            let (one, other) = (leader_of(&mut leaders, at), leader_of(&mut leaders, other));
            leaders[one.max(other)] = one.min(other);
        }
    }
    let mut groups = vec![Vec::new(); squares.len()];
    for (at, points) in squares.iter().enumerate() {
        groups[leader_of(&mut leaders, at)].extend_from_slice(points);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

fn leader_of(leaders: &mut [usize], mut at: usize) -> usize {
    while leaders[at] != at {
        leaders[at] = leaders[leaders[at]];
        at = leaders[at];
    }
    at
}
