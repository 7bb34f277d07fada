//! The generations of a clip's frames.

/// From `first` to `last` in equal steps. The last step may be shorter, since a static state is
/// drawn even if it falls between two steps.
#[derive(Clone, Copy)]
pub struct Steps {
    pub first: u64,
    pub last: u64,
    pub step: u64,
}

impl Steps {
    /// As many whole steps as fit before `end`.
    pub fn within(first: u64, end: u64, step: u64) -> Self {
        Self { first, last: end - (end - first) % step, step }
    }

    pub fn frame_count(&self) -> u64 {
        (self.last - self.first).div_ceil(self.step) + 1
    }

    pub fn generation_of(&self, frame: u64) -> u64 {
        self.last.min(self.first + frame * self.step)
    }

    pub fn postponed(&self, generations: u64) -> Self {
        Self { first: self.first + generations, last: self.last + generations, ..*self }
    }
}
