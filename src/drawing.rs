//! A picture as shapes and text, which every vector encoder reads. Places are in pixels, with y down.

use crate::frame::Rgba;
use crate::text::Paragraph;

pub type Point = (f32, f32);

/// Left, top, width and height.
pub type Area = [f32; 4];

/// Each covers those before it.
pub enum Shape {
    Areas(Vec<Area>, Rgba),
    Polygon(Vec<Point>, Rgba),
    /// A line of this width through some points.
    Line(Vec<Point>, f32, Rgba),
    /// With its top-left at a point.
    Text(Paragraph, Point, Rgba),
}
