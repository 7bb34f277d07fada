//! The whole picture: the board or a sheet of boards, and the bands below it.

use super::bands::{Studio, too_narrow};
use super::canvas::Canvas;
use super::coloring::{ColorBy, Coloring};
use super::counter::Counter;
use super::digits::{Digits, LEAST_PITCH};
use super::graph::Graph;
use super::layout::{Fit, Layout, Room, board_that_fills};
use super::palette::{BACKGROUND, Palette};
use super::picture::Picture;
use super::raster::{Raster, Stencil};
use super::scale::{Scale, check_sides};
use super::sheet::{Panels, Sheet};
use super::shots::{Shot, Shots};
use super::text::Typesetter;
use crate::clip::Clip;
use crate::error::{Error, Result};
use crate::frame::{Frame, Rgba};
use crate::geometry::Size;
use crate::life::{Rule, Window};

/// A narrower board is centered above bands of this width.
const LEAST_ANNOTATED_WIDTH: usize = 200;

/// What the output format asks of a picture.
#[derive(Clone, Copy)]
pub struct Surface {
    pub even_sides: bool,
    /// A smaller picture is padded with the background.
    pub least_side: usize,
    /// Whether a pixel can be partly transparent.
    pub has_alpha: bool,
}

/// The bands whose size has to be known before the board's.
struct Bands {
    legend: Option<Canvas>,
    caption: Option<Canvas>,
    height: usize,
}

impl Bands {
    fn new(picture: &Picture, coloring: &Coloring, studio: &mut Studio) -> Result<Self> {
        let legend = coloring.legend().map(|entries| studio.legend(&entries)).transpose()?;
        let caption = picture.caption().map(|text| studio.caption(text)).transpose()?;
        let heights = [
            legend.as_ref().map(|band| band.height),
            caption.as_ref().map(|band| band.height),
            (picture.counter && picture.sheet.is_none()).then(|| Counter::height(studio)),
            picture.graph.then(|| Graph::height(studio)),
        ];
        Ok(Self { legend, caption, height: heights.into_iter().flatten().sum() })
    }

    /// What the bands leave for the board in a picture of this `height`.
    fn height_left_of(&self, height: usize) -> Result<usize> {
        height.checked_sub(self.height).filter(|&left| left * 5 >= height).ok_or_else(too_narrow)
    }
}

impl Picture {
    /// The board that fills the picture above its bands, if it has a set size and one board.
    pub(crate) fn board_that_fills(&self) -> Result<Option<Size>> {
        let Some(size) = self.size.filter(|_| self.sheet.is_none()) else { return Ok(None) };
        self.check()?;
        let (width, height) = (size.width() as usize, size.height() as usize);
        let (mut studio, coloring) = tools_for(self, true, Rule::LIFE)?;
        studio.resize(width, height);
        let height = Bands::new(self, &coloring, &mut studio)?.height_left_of(height)?;
        board_that_fills(width as i64, height as i64, self.cell).map(Some)
    }
}

fn tools_for(picture: &Picture, has_alpha: bool, rule: Rule) -> Result<(Studio, Coloring)> {
    let colors = picture.colors()?;
    let mut palette = Palette::new(colors.dead, has_alpha);
    let coloring = Coloring::new(picture.color_by, &colors, rule, &mut palette);
    let typesetter =
        Typesetter::new(picture.font.as_deref().filter(|_| picture.caption().is_some()));
    Ok((Studio { typesetter, palette, colors, width: 0, unit: 0.0 }, coloring))
}

/// Where everything goes. It fixes the view, which a loop has to know before it can warm up.
pub struct Design<'p> {
    picture: &'p Picture,
    surface: Surface,
    studio: Studio,
    coloring: Coloring,
    layout: Layout,
    panels: Option<Panels>,
    /// The pixels above the bands.
    area: (usize, usize),
    bands: Bands,
}

impl<'p> Design<'p> {
    /// `is_open` says that the clip's view was chosen and not given, so that it may grow to fill a
    /// set size.
    pub fn new(picture: &'p Picture, surface: Surface, clip: &Clip, is_open: bool) -> Result<Self> {
        let (mut studio, coloring) = tools_for(picture, surface.has_alpha, clip.lead_in.rule())?;
        let panels =
            picture.sheet.map(|columns| Panels::new(columns, clip.frame_count())).transpose()?;
        let arrange = |area: Option<(i64, i64)>, fit: Fit| -> Result<(Layout, Option<Panels>)> {
            let room = panels.map_or(Ok(Room::of(area)), |panels| panels.room(area))?;
            let layout = Layout::new(clip.view, fit, room, picture.cell, picture.grid)?;
            Ok((layout, panels.map(|panels| panels.around(layout, area))))
        };
        let ((layout, panels), area, bands) = if let Some(size) = picture.size {
            let (width, height) = (size.width() as usize, size.height() as usize);
            studio.resize(width.max(surface.least_side), height);
            let bands = Bands::new(picture, &coloring, &mut studio)?;
            let left = bands.height_left_of(height)?;
            let fit = match bands.height {
                _ if !is_open || panels.is_some() => Fit::Keep,
                0 => Fit::Bleed,
                _ => Fit::WholeCells,
            };
            (arrange(Some((width as i64, left as i64)), fit)?, (studio.width, left), bands)
        } else {
            let (layout, panels) = arrange(None, Fit::Keep)?;
            let (width, height) = panels.map_or((layout.width, layout.height), Panels::total_size);
            check_sides(width as i128, height as i128, "use a smaller --cell, or fewer panels")?;
            studio.resize(width.max(LEAST_ANNOTATED_WIDTH), height);
            let bands = Bands::new(picture, &coloring, &mut studio)?;
            studio.width =
                if bands.height > 0 { studio.width } else { width.max(surface.least_side) };
            check_sides(width as i128, (height + bands.height) as i128, "use a smaller --cell")?;
            ((layout, panels), (studio.width, height), bands)
        };
        let area = (area.0, area.1.max(surface.least_side.saturating_sub(bands.height)));
        if picture.color_by == ColorBy::Fate && layout.window.zoom > 1 {
            return Err(Error::usage(format!(
                "--color-by fate needs a pixel for each cell, not --cell {}; use --cell 1, a \
                 smaller --board or another coloring",
                layout.scale
            )));
        }
        Ok(Self { picture, surface, studio, coloring, layout, panels, area, bands })
    }

    pub fn window(&self) -> Window {
        self.layout.window
    }

    pub fn painter(self, clip: &Clip) -> Result<Painter> {
        let Self { picture, surface, mut studio, coloring, layout, panels, area, bands } = self;
        let Studio { typesetter, palette, colors, .. } = &mut studio;
        let digits = if picture.neighbors {
            Digits::new(layout, &coloring.layers, colors, palette, typesetter)?
        } else {
            None
        };
        let grid_color = if layout.grid > 0 { palette.index(colors.grid) } else { BACKGROUND };
        let is_padded =
            |size: Size| (size.width().min(size.height()) as usize) < surface.least_side;
        let warnings = [
            picture.size.filter(|&size| is_padded(size)).map(|size| {
                format!(
                    "--size {size} was padded: Windows plays no video with a side under {} pixels",
                    surface.least_side
                )
            }),
            (picture.neighbors && digits.is_none())
                .then(|| format!("--neighbors has no effect under --cell {LEAST_PITCH}")),
            (picture.grid_color.is_some() && layout.grid == 0)
                .then(|| "--grid-color has no effect: there is no grid".into()),
            (picture.font.is_some() && bands.caption.is_none())
                .then(|| "--font has no effect without --caption".into()),
        ];
        let board_area = panels.map_or(area, |panels| (panels.width, panels.height));
        let even = |side: usize| side.next_multiple_of(if surface.even_sides { 2 } else { 1 });
        Ok(Painter {
            width: even(area.0),
            height: even(area.1 + bands.height),
            warnings: warnings.into_iter().flatten().collect(),
            history: picture.color_by.history(),
            counts_neighbors: digits.is_some() || picture.color_by == ColorBy::Fate,
            raster: Raster { layout, coloring, digits, grid_color, area: board_area },
            sheet: panels
                .map(|panels| Sheet::new(panels, area, &mut studio, clip, picture.counter))
                .transpose()?,
            counter: (picture.counter && panels.is_none())
                .then(|| Counter::new(&mut studio, clip))
                .transpose()?,
            graph: picture.graph.then(|| Graph::new(&mut studio, &clip.populations)).transpose()?,
            palette: studio.palette.colors,
            drawn_width: area.0,
            bands,
            surface,
        })
    }
}

/// Draws frames, on any thread.
pub struct Painter {
    pub width: usize,
    pub height: usize,
    pub palette: Vec<Rgba>,
    pub warnings: Vec<String>,
    drawn_width: usize,
    surface: Surface,
    history: u64,
    counts_neighbors: bool,
    raster: Raster,
    sheet: Option<Sheet>,
    counter: Option<Counter>,
    graph: Option<Graph>,
    bands: Bands,
}

impl Painter {
    pub fn window(&self) -> Window {
        self.raster.layout.window
    }

    pub fn scale(&self) -> Scale {
        self.raster.layout.scale
    }

    /// About the most bytes that the stored rows of one frame take.
    pub fn frame_bytes(&self) -> u64 {
        let Layout { pitch, height, .. } = self.raster.layout;
        let repeated_rows = if self.raster.digits.is_some() || self.sheet.is_some() {
            0
        } else {
            height - height.div_ceil(pitch)
        };
        (self.width * (self.height - repeated_rows)) as u64
    }

    /// The bytes of the cells that one shot holds.
    pub fn shot_bytes(&self) -> u64 {
        let Layout { pitch, width, height, .. } = self.raster.layout;
        let bitmaps = 1 + self.history + u64::from(self.counts_neighbors);
        ((width / pitch + 2).next_multiple_of(64) / 8 * (height / pitch + 2)) as u64 * bitmaps
    }

    pub fn shots<'c, 'a>(&self, clip: &'c Clip<'a>) -> Shots<'c, 'a> {
        Shots::new(clip, self.raster.layout, self.history, self.counts_neighbors)
    }

    /// One for each thread. It draws a picture from one shot or, for a sheet, from all of them.
    pub fn brush(&self) -> impl FnMut(&[Shot], &mut Frame) {
        let mut stencil = Stencil::default();
        move |shots, frame| {
            let Some(shot) = shots.last() else { return };
            frame.clear(self.drawn_width);
            match &self.sheet {
                Some(sheet) => sheet.draw(shots, &self.raster, frame),
                None => self.raster.draw(shot, &mut stencil, frame),
            }
            self.bands.legend.iter().for_each(|legend| legend.append_to(frame));
            self.counter.iter().for_each(|counter| counter.draw(shot.index, frame));
            self.graph.iter().for_each(|graph| graph.draw(shot.index, frame));
            self.bands.caption.iter().for_each(|caption| caption.append_to(frame));
            if self.surface.even_sides {
                frame.make_even();
            }
        }
    }
}
