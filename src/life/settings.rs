//! What an engine needs besides its cells.

use super::compiled::Kernel;

#[derive(Clone, Copy)]
pub struct Resources {
    pub threads: usize,
    pub max_memory: u64,
}

/// What all generations of one world have in common.
pub struct Settings {
    pub kernel: Kernel,
    pub resources: Resources,
}
