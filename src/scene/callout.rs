//! A label as it is drawn: an outline around a box of cells, and a tag beside it that hides none.

use super::bands::{BandStyle, fitted};
use super::pointers::Label;
use super::theme::black_or_white_on;
use crate::error::Result;
use crate::frame::Rgba;
use crate::geometry::Rect;
use crate::layout::Viewport;
use crate::observer::Observer;
use crate::text::{Paragraph, Typesetter};
use crate::timeline::{Detail, Overlay, Sampler, Snapshot, Timeline};

// In units of ordinary text.
const TEXT_SIZE: f32 = 0.8;
const LINE_WIDTH: f32 = 0.08;
const TAG_PADDING: f32 = 0.25;
/// A tag is tried at so many distances from its box, each half its own height further.
const DISTANCES: i64 = 12;
/// So many frames tell where the cells go. They are all of a usual loop's.
const FRAMES_LOOKED_AT: u64 = 120;
/// A box that is this many pixels out of sight is as good as one that is further.
const FAR_OUTSIDE: f64 = 1e6;

#[derive(Clone, Copy)]
enum Side {
    Above,
    Below,
    Right,
    Left,
}

#[derive(Clone, Copy)]
struct Spot {
    side: Side,
    /// In halves of the way from the side's start to its end.
    along: i64,
    /// In pixels.
    distance: i64,
}

#[derive(Clone)]
pub struct Callout {
    cells: Rect,
    /// A camera that follows takes the box along, so it stays where this viewport shows it.
    carried_view: Option<Viewport>,
    spot: Spot,
    line_width: i64,
    pub tag_size: (i64, i64),
    pub text: Option<Paragraph>,
    pub color: Rgba,
    pub ink: Rgba,
}

/// In pixels from the board's corner, and within the board.
#[derive(Default)]
pub struct PlacedCallout {
    pub lines: Vec<Rect>,
    pub tag: Option<Rect>,
}

impl Callout {
    pub fn placed(&self, viewport: Viewport) -> PlacedCallout {
        let board = Rect::new(0, 0, viewport.size.0 as i64, viewport.size.1 as i64);
        let outer = self.outline(viewport);
        let Some(seen) = outer.intersection(board) else { return PlacedCallout::default() };
        let mut lines = outer.sides(self.line_width).to_vec();
        let tag = self.text.as_ref().map(|_| {
            let (tag, leader) = self.tag_beside(seen);
            lines.push(leader);
            let within = |start: i64, size: i64, room: i64| start.min(room - size).max(0);
            Rect {
                x: within(tag.x, tag.width, board.width),
                y: within(tag.y, tag.height, board.height),
                ..tag
            }
        });
        PlacedCallout {
            lines: lines.into_iter().filter_map(|line| line.intersection(board)).collect(),
            tag,
        }
    }

    fn outline(&self, viewport: Viewport) -> Rect {
        let viewport = self.carried_view.unwrap_or(viewport);
        let pixel = |cell: i64, first: i64, offset: f64| {
            (((cell - first) as f64 - offset) * viewport.scale)
                .round()
                .clamp(-FAR_OUTSIDE, FAR_OUTSIDE) as i64
        };
        let x = |cell: i64| pixel(cell, viewport.cells.x, viewport.offset.0);
        let y = |cell: i64| pixel(cell, viewport.cells.y, viewport.offset.1);
        let cells = self.cells;
        Rect::spanning(x(cells.x)..x(cells.right()) + 1, y(cells.y)..y(cells.bottom()) + 1)
            .padded(self.line_width)
    }

    /// The tag, and the line that leads to it from `outline`.
    fn tag_beside(&self, outline: Rect) -> (Rect, Rect) {
        let (Spot { side, along, distance }, (width, height)) = (self.spot, self.tag_size);
        let (x, y) = (
            outline.x + (outline.width - width) * along / 2,
            outline.y + (outline.height - height) * along / 2,
        );
        let middle_x = (x.max(outline.x) + (x + width).min(outline.right()) - self.line_width) / 2;
        let middle_y =
            (y.max(outline.y) + (y + height).min(outline.bottom()) - self.line_width) / 2;
        let upright = |top: i64| Rect::new(middle_x, top, self.line_width, distance);
        let level = |left: i64| Rect::new(left, middle_y, distance, self.line_width);
        let ((x, y), leader) = match side {
            Side::Above => ((x, outline.y - distance - height), upright(outline.y - distance)),
            Side::Below => ((x, outline.bottom() + distance), upright(outline.bottom())),
            Side::Right => ((outline.right() + distance, y), level(outline.right())),
            Side::Left => ((outline.x - distance - width, y), level(outline.x - distance)),
        };
        (Rect::new(x, y, width, height), leader)
    }

    /// In how many `snapshots` its tag or its leader would hide a live cell, or touch one of the `others`.
    fn collisions(&self, snapshots: &[Snapshot], others: &[Self]) -> usize {
        let collides = |snapshot: &&Snapshot| {
            let PlacedCallout { lines, tag: Some(tag) } = self.placed(snapshot.viewport) else {
                return false;
            };
            let touches = |other: &Self| {
                let outline = other.outline(snapshot.viewport);
                let other_tag = other.placed(snapshot.viewport).tag;
                tag.overlaps(outline) && !outline.padded(-other.line_width).contains(tag)
                    || other_tag.is_some_and(|other| other.padded(self.line_width).overlaps(tag))
            };
            let own = self.outline(snapshot.viewport);
            let leader = lines.last().filter(|line| !line.overlaps(own));
            tag.overlaps(own)
                || snapshot.has_cells_in(tag)
                || leader.is_some_and(|&leader| snapshot.has_cells_in(leader))
                || others.iter().any(touches)
        };
        snapshots.iter().filter(collides).count()
    }
}

/// `labels` are in the world's own coordinates.
pub fn callouts(
    labels: &[Label],
    timeline: &Timeline,
    style: &BandStyle,
    typesetter: &mut Typesetter,
    progress: &dyn Observer,
) -> Result<Vec<Callout>> {
    let (mut callouts, color) = (Vec::new(), style.colors.accent);
    let padding = style.units(TAG_PADDING);
    let motion = timeline.steady_motion();
    for label in labels {
        let room = timeline.layout.size().0.saturating_sub(2 * padding);
        let text = match label.text.trim() {
            "" => None,
            words => Some(fitted(&[words], style.lesser(TEXT_SIZE), room, typesetter)?.remove(0)),
        };
        let tag_size = text.as_ref().map_or((0, 0), |text| {
            ((text.width() + 2 * padding) as i64, text.line_height() as i64)
        });
        // A ship is up to a cell ahead of its steady course, or behind it.
        let cells = timeline.carried(label.area).padded(motion.moves().into());
        callouts.push(Callout {
            cells,
            carried_view: motion.moves().then(|| timeline.viewport_of(0)),
            spot: Spot { side: Side::Above, along: 0, distance: 0 },
            line_width: style.units(LINE_WIDTH).max(1) as i64,
            tag_size,
            text,
            color,
            ink: black_or_white_on(color),
        });
    }
    if callouts.iter().any(|callout| callout.text.is_some()) {
        place_tags(&mut callouts, &some_snapshots(timeline, progress)?);
    }
    Ok(callouts)
}

fn some_snapshots(timeline: &Timeline, progress: &dyn Observer) -> Result<Vec<Snapshot>> {
    let (frames, mut sampler) =
        (timeline.frames_shown(), Sampler::new(timeline, Detail::default(), Overlay::Nothing));
    // An odd stride sees both phases of a blinker.
    let stride = (frames.end - frames.start).div_ceil(FRAMES_LOOKED_AT) | 1;
    frames.step_by(stride as usize).map(|frame| sampler.take(timeline, frame, progress)).collect()
}

/// Gives each tag in turn the nearest spot that is clear, or else the clearest.
fn place_tags(callouts: &mut [Callout], snapshots: &[Snapshot]) {
    for index in 0..callouts.len() {
        let mut others = callouts.to_vec();
        let mut trial = others.remove(index);
        others[index..].iter_mut().for_each(|later| later.text = None);
        let mut fewest = usize::MAX;
        let distances =
            (0..DISTANCES).map(|steps| steps * callouts[index].tag_size.1 / 2).collect::<Vec<_>>();
        'search: for distance in distances {
            for (side, along) in [Side::Above, Side::Below, Side::Right, Side::Left]
                .into_iter()
                .flat_map(|side| [0, 2, 1].map(|along| (side, along)))
            {
                trial.spot = Spot { side, along, distance };
                let collisions = trial.collisions(snapshots, &others);
                if collisions < fewest {
                    (fewest, callouts[index].spot) = (collisions, trial.spot);
                }
                if collisions == 0 {
                    break 'search;
                }
            }
        }
    }
}
