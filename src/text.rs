//! Shapes and rasterizes text, with the embedded DejaVu Sans first and the system's fonts if it
//! falls short.

use std::path::{Path, PathBuf};
use std::sync::Arc;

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

impl Paragraph {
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

    fn overhang(&self) -> f32 {
        (self.0.metrics().font_size * OVERHANG).round()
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
        self.shape(text, size, None)
    }

    /// The digits 0 to 9, which all have one width.
    pub fn digits(&mut self, size: f32) -> Result<Arc<[Paragraph]>> {
        ('0'..='9').map(|digit| self.label(&digit.to_string(), size)).collect()
    }

    /// With a `width` the text is a caption: wrapped, centered, and in the user's font if there is
    /// one.
    pub fn shape(&mut self, text: &str, size: f32, width: Option<usize>) -> Result<Paragraph> {
        let fonts = self.fonts()?;
        let chosen = fonts.chosen.clone().filter(|_| width.is_some());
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
                    "no font has an outline for '{}' (U+{:04X}) in the caption; remove it, or {}",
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
