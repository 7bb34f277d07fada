//! Lets the option structs gain fields without breaking their users.

/// The type of a hidden field in each option struct. Users cannot name it, so they start from
/// `Default`. Unlike `#[non_exhaustive]`, it still allows `Options { dry_run: true, ..default }`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Growable;
