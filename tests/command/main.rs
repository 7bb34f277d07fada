//! Tests through the real command. Output is decoded by other people's decoders and compared with a
//! naive model.

mod decode;
mod lab;
mod model;
mod timeline;

mod annotations;
mod batch;
mod builtins;
mod camera;
mod claims;
mod colorings;
mod composing;
mod destinations;
mod documents;
mod far;
#[cfg(unix)]
mod faults;
mod formats;
mod grid_pictures;
mod library;
mod limits;
mod lzw;
#[cfg(unix)]
mod manual;
mod natural;
mod pacing;
mod panels;
mod pictures;
mod readers;
mod rule_files;
mod rules;
mod state_model;
mod states;
mod time;
#[cfg(unix)]
mod tools;
mod typed;
#[cfg(unix)]
mod video;
mod worlds;
