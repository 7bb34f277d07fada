//! The generations of a clip's frames.

use std::sync::Arc;

/// From `first` to `last`, in equal steps unless they are listed. The last of equal steps may be
/// shorter, since a static state is drawn even if it falls between two steps.
#[derive(Clone)]
pub struct Steps {
    pub first: u64,
    pub last: u64,
    /// In a loop, this also leads from the last frame to the first of the next lap.
    pub step: u64,
    /// Each frame's distance from `first`.
    listed: Option<Arc<[u64]>>,
}

impl Steps {
    /// As many whole steps as fit before `end`.
    pub fn within(first: u64, end: u64, step: u64) -> Self {
        Self { first, last: end - (end - first) % step, step, listed: None }
    }

    /// `distances` from `first` start at 0, and never fall.
    pub fn listed(first: u64, distances: Vec<u64>, step: u64) -> Self {
        let last = first + distances.last().copied().unwrap_or(0);
        Self { first, last, step, listed: Some(distances.into()) }
    }

    pub fn is_even(&self) -> bool {
        self.listed.is_none()
    }

    pub fn frame_count(&self) -> u64 {
        match &self.listed {
            Some(distances) => distances.len() as u64,
            None => (self.last - self.first).div_ceil(self.step) + 1,
        }
    }

    pub fn generation_of(&self, frame: u64) -> u64 {
        let distance = self.listed.as_ref().map_or(frame * self.step, |all| all[frame as usize]);
        self.last.min(self.first + distance)
    }

    /// The first frame that shows `generation` or a later one.
    pub fn frame_of(&self, generation: u64) -> u64 {
        let distance = generation - self.first;
        match &self.listed {
            Some(distances) => distances.partition_point(|&earlier| earlier < distance) as u64,
            None => distance.div_ceil(self.step),
        }
    }

    /// The frames up to `last`, which is drawn even if it falls between two of them.
    pub fn ending_at(&self, last: u64) -> Self {
        let listed = self.listed.as_ref().map(|all| all[..=self.frame_of(last) as usize].into());
        Self { last, listed, ..*self }
    }

    /// The same steps from another generation.
    pub fn starting_at(&self, first: u64) -> Self {
        Self { first, last: first + (self.last - self.first), ..self.clone() }
    }

    pub fn postponed(&self, generations: u64) -> Self {
        self.starting_at(self.first + generations)
    }
}
