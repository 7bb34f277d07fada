//! Tells a whole JPEG from one that is cut short, which the decoder would silently fill with gray.

const END_OF_IMAGE: u8 = 0xd9;

/// Whether the picture's own end marker is there. Segments are skipped by their lengths, since a
/// thumbnail inside one has an end marker too.
pub fn is_whole(mut bytes: &[u8]) -> bool {
    while let Some(at) = memchr::memchr(0xff, bytes) {
        let skipped = match bytes[at + 1..] {
            [END_OF_IMAGE, ..] => return true,
            // An escaped byte, padding, a restart marker and the start marker have no length.
            [0x00 | 0x01 | 0xff | 0xd0..=0xd8, ..] => 1,
            [_, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => return false,
        };
        bytes = bytes.get(at + skipped..).unwrap_or_default();
    }
    false
}
