//! Puts a board, or a window, around a seed. The seed's own coordinates never change.

use super::options::SeedOptions;
use super::parsed::ParsedPattern;
use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};
use crate::life::{GridSuffix, MAX_COORDINATE, Topology, check_board_size};
use crate::rules::Rule;

#[derive(Clone, Copy)]
pub struct Placement {
    /// The top-left of the seed as written.
    pub origin: (i64, i64),
    /// The finite board, or the fixed window on an infinite world.
    pub board: Option<Rect>,
    /// The cells that exist and how their edges are joined, unless the world is the infinite plane.
    pub grid: Option<(Rect, Topology)>,
}

impl Placement {
    pub fn new(
        parsed: &ParsedPattern,
        grid: Option<GridSuffix>,
        rule: Rule,
        options: &SeedOptions,
    ) -> Result<Self> {
        let body = parsed.body;
        let (claimed_width, claimed_height) = parsed.claimed.unwrap_or_default();
        let written =
            (body.width.max(claimed_width).max(1), body.height.max(claimed_height).max(1));
        let bounded = grid.and_then(|grid| grid.bounded);
        let topology = match (options.edges, grid) {
            (Some(edges), _) => edges.topology(),
            (None, Some(_)) => bounded.map(|(_, topology)| topology),
            (None, None) => parsed.edges.topology(),
        };
        let sides = |size: Size| (i64::from(size.width()), i64::from(size.height()));
        let grid_size = bounded.filter(|_| topology.is_some()).map(|((width, height), _)| {
            // On an axis with no end, any length will do.
            let side = |side: i64, written: i64| if side == 0 { written } else { side };
            // Golly enlarges a grid around which a neighborhood would meet itself.
            let least = if rule.range() > 1 { 2 * rule.range() } else { 1 };
            (side(width, written.0).max(least), side(height, written.1).max(least))
        });
        let own_size = (topology.is_some() || parsed.rng_seed.is_some()).then_some(written);
        let mut placement = Self { origin: parsed.origin, board: None, grid: None };
        let Some((width, height)) = options.board.map(sides).or(grid_size).or(own_size) else {
            return Ok(placement);
        };

        let centered = |(w, h): (i64, i64)| (width / 2 - w / 2, height / 2 - h / 2);
        let fits = |&(w, h): &(i64, i64)| (1..=width).contains(&w) && (1..=height).contains(&h);
        let on_own_grid = grid_size == Some((width, height));
        let (x, y) = match (options.at, parsed.position, parsed.claimed) {
            (Some(at), ..) => at,
            (None, Some((x, y)), _) if on_own_grid => (width / 2 + x, height / 2 + y),
            (None, None, Some(claimed)) if on_own_grid => {
                Some(claimed).filter(fits).map_or((0, 0), centered)
            }
            // A header that is wrong by far must not push the cells out of sight.
            _ if claimed_width > MAX_BELIEVABLE || claimed_height > MAX_BELIEVABLE => {
                centered(body.size())
            }
            _ => centered(written),
        };
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u64 {
            return Err(Error::usage("--at is past the coordinate limit of 2^59"));
        }
        let mut board = Rect::new(body.x - x, body.y - y, width, height);
        // Added seeds that would fall off the board move the whole pattern to its middle.
        if options.at.is_none()
            && !options.additions.is_empty()
            && let Some(live) =
                parsed.pattern.read(|cells| cells.bounds()).filter(|&live| !board.contains(live))
        {
            board = live.resized(width, height);
        }
        if let Some(topology) = topology {
            let grid =
                topology.stretched(board, board.resized(2 * MAX_COORDINATE, 2 * MAX_COORDINATE));
            check_board_size(width, height, options.max_memory)?;
            check_fit(parsed, grid, topology)?;
            placement.grid = Some((grid, topology));
        }
        let is_endless = topology.is_some_and(Topology::is_endless);
        placement.board = Some(board).filter(|_| !is_endless || options.board.is_some());
        Ok(placement)
    }

    /// The board and its edges, if the world is finite.
    pub fn finite(self) -> Option<(Rect, Topology)> {
        self.grid.filter(|(_, topology)| !topology.is_endless())
    }

    /// Measures `rect` from the top-left of the seed as written.
    pub fn as_written(self, rect: Rect) -> Rect {
        rect.shifted(-self.origin.0, -self.origin.1)
    }

    /// The opposite of [`Placement::as_written`].
    pub fn in_world(self, rect: Rect) -> Rect {
        rect.shifted(self.origin.0, self.origin.1)
    }
}

/// No dead border is wider than the largest picture.
const MAX_BELIEVABLE: i64 = 1 << 14;

fn check_fit(parsed: &ParsedPattern, board: Rect, topology: Topology) -> Result<()> {
    let Rect { width, height, .. } = board;
    if topology == Topology::Sphere && width != height {
        return Err(Error::usage(format!(
            "a sphere's board must be square, not {width}x{height}; change --board or --edges"
        )));
    }
    match parsed.pattern.read(|cells| cells.bounds()) {
        Some(live) if topology.is_endless() && !board.contains(live) => Err(Error::input(format!(
            "the pattern reaches outside its {}, which is {} cells across; use a wider grid, or --edges infinite",
            topology.name(),
            width.min(height)
        ))),
        Some(live) if live.width > width || live.height > height => Err(Error::input(format!(
            "the {}x{} pattern is larger than its {width}x{height} grid; use a larger --board, \
             or --edges infinite",
            live.width, live.height
        ))),
        Some(live) if !board.contains(live) => Err(Error::input(format!(
            "the pattern reaches outside its {width}x{height} grid; move it with --at, or use a \
             larger --board"
        ))),
        _ => Ok(()),
    }
}
