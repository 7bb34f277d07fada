//! Where a muxer's bytes go.

use crate::error::Result;

/// Takes the pieces of an output in order. Dropping it before [`Sink::finish`] undoes what it can.
pub trait Sink {
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Writes one whole frame. It may take the bytes, and leave another buffer in their place.
    fn write_frame(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        self.write(bytes)
    }

    /// Puts the output in its place. Returns its size if that is not what was written to the sink.
    fn finish(self: Box<Self>) -> Result<Option<u64>> {
        Ok(None)
    }
}
