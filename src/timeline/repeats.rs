//! Which frame each picture shows, where holds, laps and plays are made by writing frames again.

/// One play is the first frame held, some laps of all frames, and the last frame held.
#[derive(Clone, Copy)]
pub struct Repeats {
    pub frames: u64,
    /// Extra pictures of the first and of the last frame.
    pub holds: (u64, u64),
    pub laps: u64,
    pub plays: u64,
}

impl Repeats {
    pub fn once(frames: u64) -> Self {
        Self { frames, holds: (0, 0), laps: 1, plays: 1 }
    }

    pub fn pictures_per_play(self) -> u64 {
        self.holds.0 + self.laps * self.frames + self.holds.1
    }

    pub fn frame_of(self, picture: u64) -> u64 {
        let playing = (picture % self.pictures_per_play()).saturating_sub(self.holds.0);
        playing.min(self.laps * self.frames - 1) % self.frames
    }
}
