//! Shapes and rasterizes text, with the embedded DejaVu Sans first and the system's fonts if it
//! falls short.

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cosmic_text::fontdb::ID as FontId;
use cosmic_text::fontdb::{Database, FaceInfo, Source};
use cosmic_text::{
    Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache, SwashContent,
};

use image::GrayImage;

use crate::error::{Error, Result};

const EMBEDDED_FAMILY: &str = "DejaVu Sans";
/// The distance between baselines, as a share of the text's size.
const LINE_SPACING: f32 = 1.3;
/// Room above and below the lines for stacked accents, as a share of the text's size.
const OVERHANG: f32 = 0.2;

struct Fonts {
    system: FontSystem,
    glyphs: SwashCache,
    /// The user's own font.
    chosen: Option<FaceInfo>,
    has_system_fonts: bool,
}

/// Loads no font until there is text to set.
pub struct Typesetter {
    font_file: Option<PathBuf>,
    fonts: Option<Fonts>,
}

/// Shaped text: its glyphs and their places, but no pixels yet.
#[derive(Clone)]
pub struct Paragraph(Buffer);

/// One line of a paragraph, for formats that keep text as text. Places are from the paragraph's corner.
pub struct Line<'p> {
    pub text: &'p str,
    pub middle: f32,
    pub baseline: f32,
    pub glyphs: Vec<Glyph<'p>>,
}

pub struct Glyph<'p> {
    pub font: FontId,
    pub id: u16,
    pub place: (f32, f32),
    pub advance: f32,
    /// The characters that it stands for.
    pub text: &'p str,
}

/// A font that some text is set in.
pub struct Face {
    pub family: String,
    pub weight: u16,
    pub is_slanted: bool,
}

impl Paragraph {
    /// The size of its text, in pixels.
    pub fn size(&self) -> f32 {
        self.0.metrics().font_size
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        let mut lines = Vec::new();
        for run in self.0.layout_runs().filter(|run| !run.glyphs.is_empty()) {
            let (baseline, mut glyphs) = (run.line_y.round() + self.overhang(), Vec::new());
            let (mut start, mut end, mut left) = (usize::MAX, 0, f32::MAX);
            for glyph in run.glyphs {
                let place = (
                    glyph.x + glyph.x_offset * self.size(),
                    baseline + glyph.y - glyph.y_offset * self.size(),
                );
                let text = &run.text[glyph.start..glyph.end];
                glyphs.push(Glyph {
                    font: glyph.font_id,
                    id: glyph.glyph_id,
                    place,
                    advance: glyph.w,
                    text,
                });
                (start, end, left) =
                    (start.min(glyph.start), end.max(glyph.end), left.min(glyph.x));
            }
            lines.push(Line {
                text: &run.text[start..end],
                middle: left + run.line_w / 2.0,
                baseline,
                glyphs,
            });
        }
        lines
    }

    pub fn line_count(&self) -> usize {
        self.0.layout_runs().count()
    }

    /// In pixels.
    pub fn width(&self) -> usize {
        let widest = || self.0.layout_runs().map(|run| run.line_w).fold(0.0, f32::max);
        self.0.size().0.unwrap_or_else(widest).ceil() as usize
    }

    /// In pixels, with the room for accents.
    pub fn height(&self) -> usize {
        (self.0.layout_runs().map(|run| run.line_height).sum::<f32>() + 2.0 * self.overhang())
            as usize
    }

    /// In pixels, without the room for accents.
    pub fn line_height(&self) -> usize {
        self.0.metrics().line_height as usize
    }

    fn overhang(&self) -> f32 {
        (self.size() * OVERHANG).round()
    }
}

impl Fonts {
    fn load(font_file: Option<&Path>) -> Result<Self> {
        let mut database = Database::new();
        if let Some(path) = font_file {
            let refuse = |why: String| Error::input(format!("--font {}: {why}", path.display()));
            database
                .load_font_file(path)
                .map_err(|cause| refuse(format!("cannot be read: {cause}")).because(cause))?;
            if database.is_empty() {
                return Err(refuse("not a font; give a TrueType or OpenType file".into()));
            }
        }
        let chosen = database.faces().next().cloned();
        database.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
        let system = FontSystem::new_with_locale_and_db("en-US".into(), database);
        Ok(Self { system, glyphs: SwashCache::new(), chosen, has_system_fonts: false })
    }

    /// The first character of `buffer` that would come out as a box, as nothing, or in colors of
    /// its own.
    fn first_missing(&mut self, buffer: &Buffer) -> Option<char> {
        buffer.layout_runs().find_map(|run| {
            run.glyphs.iter().find_map(|glyph| {
                let character =
                    run.text[glyph.start..].chars().next().filter(|c| !c.is_whitespace())?;
                let image = self
                    .glyphs
                    .get_image(&mut self.system, glyph.physical((0.0, 0.0), 1.0).cache_key);
                let is_drawn = image.as_ref().is_some_and(|image| {
                    image.content == SwashContent::Mask && !image.data.is_empty()
                });
                (glyph.glyph_id == 0 || glyph.w > 0.0 && !is_drawn).then_some(character)
            })
        })
    }
}

impl Typesetter {
    pub fn new(font_file: Option<&Path>) -> Self {
        Self { font_file: font_file.map(Into::into), fonts: None }
    }

    fn fonts(&mut self) -> Result<&mut Fonts> {
        let fonts = self.fonts.take().map_or_else(|| Fonts::load(self.font_file.as_deref()), Ok)?;
        Ok(self.fonts.insert(fonts))
    }

    /// One line in the embedded font.
    pub fn label(&mut self, text: &str, size: f32) -> Result<Paragraph> {
        self.shape(text, size, None, false)
    }

    /// The user's own words, in their font if there is one.
    pub fn words(&mut self, text: &str, size: f32) -> Result<Paragraph> {
        self.shape(&text.replace(char::is_control, " "), size, None, true)
    }

    /// The same, wrapped to `width` and centered.
    pub fn wrapped(&mut self, text: &str, size: f32, width: usize) -> Result<Paragraph> {
        let text = text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n', " ");
        self.shape(&text, size, Some(width), true)
    }

    pub fn face(&mut self, font: FontId) -> Result<Face> {
        let face = self.fonts()?.system.db().face(font).ok_or_else(lost_font)?;
        let family = face.families.first().map_or(EMBEDDED_FAMILY, |(family, _)| family).into();
        let is_slanted = face.style != cosmic_text::Style::Normal;
        Ok(Face { family, weight: face.weight.0, is_slanted })
    }

    /// A font's file, and its number in a file that holds several.
    pub fn file_of(&mut self, font: FontId) -> Result<(Vec<u8>, u32)> {
        self.fonts()?
            .system
            .db()
            .with_face_data(font, |file, index| (file.to_vec(), index))
            .ok_or_else(lost_font)
    }

    /// The digits 0 to 9, which all have one width.
    pub fn digits(&mut self, size: f32) -> Result<Arc<[Paragraph]>> {
        ('0'..='9').map(|digit| self.label(&digit.to_string(), size)).collect()
    }

    fn shape(
        &mut self,
        text: &str,
        size: f32,
        width: Option<usize>,
        is_users: bool,
    ) -> Result<Paragraph> {
        let fonts = self.fonts()?;
        let chosen = fonts.chosen.clone().filter(|_| is_users);
        let attributes =
            match chosen.as_ref().and_then(|face| Some((face, &face.families.first()?.0))) {
                Some((face, family)) => Attrs::new()
                    .family(Family::Name(family))
                    .weight(face.weight)
                    .style(face.style)
                    .stretch(face.stretch),
                None => Attrs::new().family(Family::Name(EMBEDDED_FAMILY)),
            };
        loop {
            let mut buffer = Buffer::new_empty(Metrics::new(size, (size * LINE_SPACING).round()));
            buffer.set_size(width.map(|width| width as f32), None);
            buffer.set_text(text, &attributes, Shaping::Advanced, width.map(|_| Align::Center));
            buffer.shape_until_scroll(&mut fonts.system, false);
            let Some(missing) = fonts.first_missing(&buffer) else { return Ok(Paragraph(buffer)) };
            if std::mem::replace(&mut fonts.has_system_fonts, true) {
                return Err(Error::input(format!(
                    "no font has an outline for '{}' (U+{:04X}); remove it, or {}",
                    missing.escape_debug(),
                    u32::from(missing),
                    if fonts.chosen.is_some() {
                        "choose a font that has it"
                    } else {
                        "give one with --font"
                    }
                )));
            }
            fonts.system.db_mut().load_system_fonts();
        }
    }

    /// The coverage of each pixel.
    pub fn rasterize(&mut self, paragraph: &Paragraph) -> Result<GrayImage> {
        let fonts = self.fonts()?;
        let mut mask = GrayImage::new(paragraph.width() as u32, paragraph.height() as u32);
        for run in paragraph.0.layout_runs() {
            for glyph in run.glyphs {
                let glyph = glyph.physical((0.0, run.line_y.round() + paragraph.overhang()), 1.0);
                let add = |x: i32, y: i32, color: cosmic_text::Color| {
                    // A negative position becomes one that lies far outside.
                    let (x, y) = ((glyph.x + x) as u32, (glyph.y + y) as u32);
                    if let Some(pixel) = mask.get_pixel_mut_checked(x, y) {
                        pixel[0] = pixel[0].saturating_add(color.a());
                    }
                };
                fonts.glyphs.with_pixels(
                    &mut fonts.system,
                    glyph.cache_key,
                    cosmic_text::Color(0),
                    add,
                );
            }
        }
        Ok(mask)
    }
}

fn lost_font() -> Error {
    Error::input("a font cannot be read any more; try again")
}
