//! Plain RGB pixels, for library users.

use super::{Encoder, Film, Worker};

pub struct RawRgb(pub Film);

impl Encoder for RawRgb {
    fn worker(&self) -> Worker<'_> {
        let Film { width, height, ref palette, .. } = self.0;
        Box::new(move |_, _, frame, mut bytes| {
            bytes.reserve(3 * width * height);
            for (row, repeat) in frame.stripes() {
                let start = bytes.len();
                bytes.resize(start + 3 * width, 0);
                for (pixel, &index) in bytes[start..].chunks_exact_mut(3).zip(row) {
                    pixel.copy_from_slice(&palette[usize::from(index)][..3]);
                }
                (1..repeat).for_each(|_| bytes.extend_from_within(start..start + 3 * width));
            }
            Ok(bytes)
        })
    }

    fn bytes_for(&self, _: u64) -> (u64, u64) {
        (0, (self.0.width * self.0.height * 3) as u64)
    }

    fn is_raw(&self) -> bool {
        true
    }
}
