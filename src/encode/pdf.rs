//! PDF, at a point for each pixel. Text stays text, with the glyphs that it uses embedded.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Rect, Ref, Str};
use subsetter::GlyphRemapper;

use super::failed;
use crate::drawing::{Point, Shape};
use crate::error::{Error, Result};
use crate::frame::Rgba;
use crate::text::{FontId, Paragraph, Typesetter};

/// Glyphs are given by their own numbers, in no standard character set.
const GLYPH_NUMBERS: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// PDF measures a font in thousandths of its size.
const FONT_UNITS: f32 = 1000.0;
/// Readers use these only to select text and to choose a stand-in, so they are those of a usual font.
const ASCENT: f32 = 900.0;
const DESCENT: f32 = -240.0;
const STEM_WIDTH: f32 = 90.0;

#[derive(Default)]
struct UsedFont {
    numbers: GlyphRemapper,
    /// By a glyph's new number: its width and the characters that it stands for.
    glyphs: BTreeMap<u16, (f32, String)>,
}

pub struct Pdf {
    file: pdf_writer::Pdf,
    next_object: Ref,
    page_tree: Ref,
    pages: Vec<Ref>,
    size: (f32, f32),
    fonts: Vec<(FontId, UsedFont)>,
    alphas: BTreeSet<u8>,
}

impl Pdf {
    pub fn new((width, height): (usize, usize)) -> Self {
        let mut next_object = Ref::new(1);
        let page_tree = next_object.bump();
        let size = (width as f32, height as f32);
        Self {
            file: pdf_writer::Pdf::new(),
            next_object,
            page_tree,
            pages: Vec::new(),
            size,
            fonts: Vec::new(),
            alphas: BTreeSet::new(),
        }
    }

    pub fn add_page(&mut self, shapes: &[Shape]) -> Result<()> {
        let mut content = Content::new();
        content
            .transform([1.0, 0.0, 0.0, -1.0, 0.0, self.size.1])
            .set_line_join(LineJoinStyle::RoundJoin);
        for shape in shapes {
            match *shape {
                Shape::Areas(ref areas, color) => {
                    self.set_color(color, &mut content);
                    for &[x, y, width, height] in areas {
                        content.rect(x, y, width, height);
                    }
                    content.fill_nonzero();
                }
                Shape::Polygon(ref points, color) => {
                    self.set_color(color, &mut content);
                    trace(points, &mut content).fill_nonzero();
                }
                Shape::Line(ref points, width, color) => {
                    self.set_color(color, &mut content);
                    trace(points, content.set_line_width(width)).stroke();
                }
                Shape::Text(ref paragraph, corner, color) => {
                    self.set_color(color, &mut content);
                    self.set_text(paragraph, corner, &mut content);
                }
            }
        }
        let (page, stream) = (self.next_object.bump(), self.next_object.bump());
        self.file.stream(stream, &deflated(&content.finish())?).filter(Filter::FlateDecode);
        self.file.page(page).parent(self.page_tree).contents(stream).media_box(Rect::new(
            0.0,
            0.0,
            self.size.0,
            self.size.1,
        ));
        self.pages.push(page);
        Ok(())
    }

    fn set_color(&mut self, color: Rgba, content: &mut Content) {
        let [red, green, blue, _] = color.map(|channel| f32::from(channel) / 255.0);
        self.alphas.insert(color[3]);
        content
            .set_parameters(Name(alpha_name(color[3]).as_bytes()))
            .set_fill_rgb(red, green, blue)
            .set_stroke_rgb(red, green, blue);
    }

    fn set_text(&mut self, paragraph: &Paragraph, (x, y): Point, content: &mut Content) {
        content.begin_text();
        for glyph in paragraph.lines().into_iter().flat_map(|line| line.glyphs) {
            let index =
                self.fonts.iter().position(|(font, _)| *font == glyph.font).unwrap_or_else(|| {
                    self.fonts.push((glyph.font, UsedFont::default()));
                    self.fonts.len() - 1
                });
            let used = &mut self.fonts[index].1;
            let number = used.numbers.remap(glyph.id);
            used.glyphs
                .entry(number)
                .or_insert((glyph.advance / paragraph.size() * FONT_UNITS, glyph.text.into()));
            content
                .set_font(Name(font_name(index).as_bytes()), paragraph.size())
                .set_text_matrix([1.0, 0.0, 0.0, -1.0, x + glyph.place.0, y + glyph.place.1])
                .show(Str(&number.to_be_bytes()));
        }
        content.end_text();
    }

    pub fn finish(mut self, typesetter: &mut Typesetter) -> Result<Vec<u8>> {
        let mut fonts = Vec::new();
        for (index, (font, used)) in std::mem::take(&mut self.fonts).into_iter().enumerate() {
            fonts.push(self.embed(index, font, &used, typesetter)?);
        }
        let mut alphas = Vec::new();
        for &alpha in &self.alphas {
            let (state, opacity) = (self.next_object.bump(), f32::from(alpha) / 255.0);
            self.file.ext_graphics(state).non_stroking_alpha(opacity).stroking_alpha(opacity);
            alphas.push((alpha_name(alpha), state));
        }
        {
            let mut tree = self.file.pages(self.page_tree);
            tree.kids(self.pages.iter().copied()).count(self.pages.len() as i32);
            let mut resources = tree.resources();
            resources
                .fonts()
                .pairs(fonts.iter().map(|(name, font)| (Name(name.as_bytes()), *font)));
            resources
                .ext_g_states()
                .pairs(alphas.iter().map(|(name, state)| (Name(name.as_bytes()), *state)));
        }
        self.file.catalog(self.next_object.bump()).pages(self.page_tree);
        Ok(self.file.finish())
    }

    /// Writes the font with this `index`, and returns its name and its object.
    fn embed(
        &mut self,
        index: usize,
        font: FontId,
        used: &UsedFont,
        typesetter: &mut Typesetter,
    ) -> Result<(String, Ref)> {
        let ((file, number), family) = (typesetter.file_of(font)?, typesetter.face(font)?.family);
        let subset = subsetter::subset(&file, number, &used.numbers).map_err(|cause| {
            Error::input(format!(
                "the font {family} cannot go into a PDF ({cause}); give another with --font"
            ))
        })?;
        let has_cubic_curves = subset.starts_with(b"OTTO");
        // A subset's name starts with six capitals of its own.
        let tag = char::from(b'A' + (index % 26) as u8);
        let name =
            format!("LIFER{tag}+{}", family.replace(|c: char| !c.is_ascii_alphanumeric(), ""));
        let (name, [outer, inner, descriptor, program, characters]) =
            (Name(name.as_bytes()), [(); 5].map(|()| self.next_object.bump()));

        self.file
            .type0_font(outer)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(inner)
            .to_unicode(characters);
        {
            let mut font = self.file.cid_font(inner);
            font.base_font(name).system_info(GLYPH_NUMBERS).font_descriptor(descriptor);
            match has_cubic_curves {
                true => font.subtype(CidFontType::Type0),
                false => {
                    font.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity"))
                }
            };
            let mut widths = font.widths();
            for (&number, &(width, _)) in &used.glyphs {
                widths.same(number, number, width);
            }
        }
        {
            let mut metrics = self.file.font_descriptor(descriptor);
            metrics
                .name(name)
                .flags(FontFlags::SYMBOLIC)
                .bbox(Rect::new(0.0, DESCENT, FONT_UNITS, ASCENT));
            metrics
                .italic_angle(0.0)
                .ascent(ASCENT)
                .descent(DESCENT)
                .cap_height(ASCENT)
                .stem_v(STEM_WIDTH);
            if has_cubic_curves {
                metrics.font_file3(program)
            } else {
                metrics.font_file2(program)
            };
        }
        {
            let packed = deflated(&subset)?;
            let mut stream = self.file.stream(program, &packed);
            stream.filter(Filter::FlateDecode);
            match has_cubic_curves {
                true => stream.pair(Name(b"Subtype"), Name(b"OpenType")),
                false => stream.pair(Name(b"Length1"), subset.len() as i32),
            };
        }
        let mut map = UnicodeCmap::new(Name(b"Custom"), GLYPH_NUMBERS);
        used.glyphs
            .iter()
            .for_each(|(&number, (_, text))| map.pair_with_multiple(number, text.chars()));
        self.file.cmap(characters, &map.finish());
        Ok((font_name(index), outer))
    }
}

fn font_name(index: usize) -> String {
    format!("F{index}")
}

fn alpha_name(alpha: u8) -> String {
    format!("A{alpha}")
}

fn trace<'c>(points: &[Point], content: &'c mut Content) -> &'c mut Content {
    content.move_to(points[0].0, points[0].1);
    points[1..].iter().fold(content, |content, &(x, y)| content.line_to(x, y))
}

fn deflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(bytes).and_then(|()| zlib.finish()).map_err(failed)
}
