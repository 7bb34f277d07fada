//! SVG. Text stays text, in the font family that it was set in.

use svg::node::Text;
use svg::node::element::{Element, Path};
use svg::{Document, Node};

use crate::drawing::{Point, Shape};
use crate::error::Result;
use crate::frame::Rgba;
use crate::text::Typesetter;

pub fn svg(
    shapes: &[Shape],
    (width, height): (usize, usize),
    typesetter: &mut Typesetter,
) -> Result<Vec<u8>> {
    let mut document = Document::new()
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .set("xml:space", "preserve");
    for shape in shapes {
        let filled = |outline: String, color| {
            let (color, opacity) = paint(color);
            Path::new().set("d", outline).set("fill", color).set("fill-opacity", opacity)
        };
        match *shape {
            Shape::Areas(ref areas, color) => {
                let outline = |&[x, y, width, height]: &[f32; 4]| {
                    format!("M{x} {y}h{width}v{height}h-{width}z")
                };
                document = document.add(filled(areas.iter().map(outline).collect(), color));
            }
            Shape::Polygon(ref points, color) => {
                document = document.add(filled(through(points) + "z", color))
            }
            Shape::Line(ref points, width, color) => {
                let line = Path::new()
                    .set("d", through(points))
                    .set("fill", "none")
                    .set("stroke", paint(color).0);
                document =
                    document.add(line.set("stroke-width", width).set("stroke-linejoin", "round"));
            }
            Shape::Text(ref paragraph, (x, y), color) => {
                for line in paragraph.lines() {
                    let face = typesetter.face(line.glyphs[0].font)?;
                    let family = face.family.replace(['"', '\\'], "");
                    // The crate's own text element would put line breaks around the words.
                    let mut text = Element::new("text");
                    text.append(Text::new(line.text));
                    // Anchored in its middle, a line stays in place where another font stands in.
                    text.assign("text-anchor", "middle");
                    text.assign("x", x + line.middle);
                    text.assign("y", y + line.baseline);
                    text.assign("font-family", format!("\"{family}\", Verdana, sans-serif"));
                    text.assign("font-weight", face.weight);
                    text.assign("font-style", if face.is_slanted { "italic" } else { "normal" });
                    text.assign("font-size", paragraph.size());
                    text.assign("fill", paint(color).0);
                    document = document.add(text);
                }
            }
        }
    }
    Ok(format!("{document}\n").into_bytes())
}

fn paint([red, green, blue, alpha]: Rgba) -> (String, f32) {
    (format!("#{red:02x}{green:02x}{blue:02x}"), f32::from(alpha) / 255.0)
}

fn through(points: &[Point]) -> String {
    let steps: Vec<_> = points.iter().map(|(x, y)| format!("{x} {y}")).collect();
    format!("M{}", steps.join("L"))
}
