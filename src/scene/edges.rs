//! What lies past a finite board, drawn around it as in a topology book: a wall for a dead edge, and
//! for two edges that are glued the same arrows, which have to point the same way.

use super::item::{Content, Item};
use super::theme::{Colors, hex, is_dark};
use crate::frame::Rgba;
use crate::geometry::Rect;
use crate::life::{Join, Topology};

/// The room that it takes on each side, in units of ordinary text.
pub const MARGIN: f32 = 0.8;
// As shares of that room.
const WALL_WIDTH: f32 = 0.4;
const LINE_WIDTH: f32 = 0.16;
const ARROW_LENGTH: f32 = 0.9;

#[derive(Clone, Copy)]
enum Edge {
    Wall,
    /// The number of its pair, and whether its arrows point right or down.
    Glued(usize, bool),
}

/// For a `board` with `margin` pixels around it.
pub fn edge_items(topology: Topology, board: Rect, margin: usize, colors: &Colors) -> Vec<Item> {
    let pair = |join: Join, number: usize| match join {
        Join::Dead | Join::Never => [Edge::Wall; 2],
        Join::Wrap(_) => [Edge::Glued(number, true); 2],
        Join::Twist(_) => [Edge::Glued(number, true), Edge::Glued(number, false)],
    };
    let ([left, right], [top, bottom]) = match topology {
        Topology::Joined { sides, ends } => (pair(sides, 0), pair(ends, 1)),
        Topology::Sphere => {
            ([0, 1].map(|pair| Edge::Glued(pair, true)), [0, 1].map(|pair| Edge::Glued(pair, true)))
        }
    };
    let pair_colors =
        if is_dark(colors.dead) { [0xff8c42, 0x56b4e9] } else { [0xd55e00, 0x0072b2] }.map(hex);
    let pixels = |share: f32| ((margin as f32 * share).round() as i64).max(1);
    let (wall, line) = (pixels(WALL_WIDTH), pixels(LINE_WIDTH));
    let mut items = Vec::new();
    for (edge, is_upright, is_far) in
        [(left, true, false), (right, true, true), (top, false, false), (bottom, false, true)]
    {
        // A strip along this edge, so far from the board and so wide. `overhang` closes the corners.
        let strip = |away: i64, width: i64, overhang: i64| {
            let outer = board.padded(away + width);
            match (is_upright, is_far) {
                (true, _) => Rect::new(
                    if is_far { board.right() + away } else { outer.x },
                    board.y - overhang,
                    width,
                    board.height + 2 * overhang,
                ),
                (false, _) => Rect::new(
                    board.x - overhang,
                    if is_far { board.bottom() + away } else { outer.y },
                    board.width + 2 * overhang,
                    width,
                ),
            }
        };
        let Edge::Glued(pair, is_forward) = edge else {
            let meets_wall = matches!(if is_upright { top } else { left }, Edge::Wall);
            items.push(Item {
                area: strip(0, wall, if meets_wall { wall } else { 0 }),
                content: Content::Fill(colors.ink),
            });
            continue;
        };
        let shaft = strip((margin as i64 - line + 1) / 2, line, 0);
        let heads =
            arrowheads(shaft, pair + 1, margin as f32, is_upright, is_forward, pair_colors[pair]);
        items.extend(heads);
        items.push(Item { area: shaft, content: Content::Fill(pair_colors[pair]) });
    }
    items
}

/// So many in the middle of `shaft`.
fn arrowheads(
    shaft: Rect,
    count: usize,
    margin: f32,
    is_upright: bool,
    is_forward: bool,
    color: Rgba,
) -> Vec<Item> {
    let middle =
        (shaft.x as f32 + shaft.width as f32 / 2.0, shaft.y as f32 + shaft.height as f32 / 2.0);
    let (length, half_width) =
        (margin * if is_forward { ARROW_LENGTH } else { -ARROW_LENGTH }, (margin - 2.0) / 2.0);
    let point = |along: f32, across: f32| match is_upright {
        true => (middle.0 + across, middle.1 + along),
        false => (middle.0 + along, middle.1 + across),
    };
    let head = |number: usize| {
        let base = (number as f32 - count as f32 / 2.0) * length;
        Item::triangle(
            [point(base, -half_width), point(base, half_width), point(base + length, 0.0)],
            color,
        )
    };
    (0..count).map(head).collect()
}
