//! A clip at one cell size: drawn and encoded on worker threads, and written in order.

use image::RgbImage;

use super::medium::Medium;
use super::memory::{InFlight, PictureBytes};
use super::options::Options;
use super::workers::map_in_order;
use crate::clip::Clip;
use crate::encode::{Encoder, Film};
use crate::error::Result;
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::observer::{Stage, check_cancelled};
use crate::output::Sink;
use crate::render::{Design, Painter, Picture, Scale, Shot};

/// A batch has about this many cells: enough to pay for handing it over, few enough to keep memory
/// small.
const CELLS_PER_BATCH: u64 = 1 << 20;
const MOST_FRAMES_PER_BATCH: u64 = 16;
/// Raw frames are made faster than any reader takes them, and each thread would hold some in
/// memory.
const MOST_RAW_THREADS: usize = 1;

pub struct Take<'a> {
    pub clip: Clip<'a>,
    pub painter: Painter,
    /// The pictures in the output, each made from this many shots.
    pictures: u64,
    shots_per_picture: u64,
    encoder: Box<dyn Encoder>,
    threads: usize,
    max_memory: u64,
}

/// Consecutive pictures for one worker.
struct Batch {
    first_picture: u64,
    /// The shot before them, if the encoder wants it.
    previous: Option<Shot>,
    shots: Vec<Shot>,
}

impl<'a> Take<'a> {
    pub fn new(
        clip: &Clip<'a>,
        options: &Options,
        cell: Option<Scale>,
        medium: Medium,
        is_open: bool,
        max_memory: u64,
    ) -> Result<Self> {
        let picture = Picture { cell, ..options.picture.clone() };
        let design = Design::new(&picture, medium.surface(), clip, is_open)?;
        let clip = clip.warmed_up(design.window())?;
        let painter = design.painter(&clip)?;
        let pictures =
            if medium == Medium::Still || picture.sheet.is_some() { 1 } else { clip.frame_count() };
        let shots_per_picture = if picture.sheet.is_some() { clip.frame_count() } else { 1 };
        let timing = options.playback.timing(pictures, clip.is_seamless());
        let film = Film {
            width: painter.width,
            height: painter.height,
            palette: painter.palette.clone(),
            timing,
        };
        let encoder = medium.encoder(film, options.full_frames);
        Ok(Self {
            clip,
            painter,
            pictures,
            shots_per_picture,
            encoder,
            threads: options.thread_count(),
            max_memory,
        })
    }

    pub fn frames_shown(&self) -> u64 {
        self.pictures * self.shots_per_picture
    }

    /// Writes the whole output to the sink that `open` gives, and returns its size.
    pub fn shoot<'s>(&self, open: impl FnOnce(&Self) -> Result<Box<dyn Sink + 's>>) -> Result<u64> {
        let observer = self.clip.lead_in.observer();
        observer.begin(Stage::Drawing, self.clip.first..self.clip.last);
        let most_threads =
            if self.encoder.is_raw() { MOST_RAW_THREADS } else { self.pictures as usize };
        let in_flight = InFlight::within(
            self.max_memory,
            self.threads.min(most_threads),
            self.pictures_per_batch(),
            self.picture_bytes(),
        )?;
        let mut sink = open(self)?;
        let (header, trailer) = (self.encoder.header()?, self.encoder.trailer()?);
        let mut bytes = header.len() + trailer.len();
        sink.write(&header)?;
        let (painter, encoder, shots_per_picture) =
            (&self.painter, &*self.encoder, self.shots_per_picture as usize);
        // Fresh memory for each raw frame would cost more than filling it does.
        let (recycle, recycled) = crossbeam_channel::unbounded();
        let recycled = &recycled;
        let worker = || {
            let (mut draw, mut encode) = (painter.brush(), encoder.worker());
            let (mut before, mut frame) = (Frame::default(), Frame::default());
            move |batch: Batch| {
                draw(batch.previous.as_slice(), &mut frame);
                let pictures = (batch.first_picture..).zip(batch.shots.chunks(shots_per_picture));
                let encoded = pictures.map(|(index, shots)| {
                    check_cancelled(observer)?;
                    if encoder.wants_previous() {
                        std::mem::swap(&mut before, &mut frame);
                    }
                    draw(shots, &mut frame);
                    encode(
                        index,
                        Some(&before).filter(|_| index > 0 && encoder.wants_previous()),
                        &frame,
                        recycled.try_recv().unwrap_or_default(),
                    )
                });
                encoded.collect::<Result<Vec<_>>>()
            }
        };
        map_in_order(
            in_flight.threads,
            in_flight.batches,
            self.batches(in_flight.pictures_per_batch),
            worker,
            |frames| {
                frames?.into_iter().try_for_each(|mut frame| {
                    bytes += frame.len();
                    sink.write_frame(&mut frame)?;
                    if encoder.is_raw() {
                        frame.clear();
                        let _ = recycle.send(frame);
                    }
                    Ok(())
                })
            },
        )?;
        sink.write(&trailer)?;
        Ok(sink.finish()?.unwrap_or(bytes as u64))
    }

    fn picture_bytes(&self) -> PictureBytes {
        let frame = self.painter.frame_bytes();
        let (scratch, encoded) = self.encoder.bytes_for(frame);
        let frames = if self.encoder.wants_previous() { 2 } else { 1 };
        PictureBytes {
            drawing: frames * frame + scratch,
            waiting: self.shots_per_picture * self.painter.shot_bytes() + encoded,
        }
    }

    fn pictures_per_batch(&self) -> u64 {
        let window = self.painter.window();
        let cells =
            (window.cells.width / window.zoom + 1) * (window.cells.height / window.zoom + 1);
        let share = self.pictures.div_ceil(2 * self.threads as u64);
        let most = if self.encoder.is_raw() { 1 } else { MOST_FRAMES_PER_BATCH.min(share) };
        (CELLS_PER_BATCH / cells as u64).clamp(1, most)
    }

    /// What is wrong with the view, if it cuts off some of the box `seed` or never shows a live cell.
    pub fn view_warning(&self, seed: Option<Rect>) -> Result<Option<String>> {
        let Self { clip, painter, .. } = self;
        let view = painter.window().cells;
        let last_view = clip.camera.carry(view, clip.last - clip.first);
        let ends_in_view = clip.last_bounds.is_some_and(|bounds| last_view.contains(bounds));
        if !ends_in_view && !self.shows_a_cell()? {
            let why = match clip.last_population {
                0 => "the world ends empty; check the seed, or use a smaller --from or -n",
                _ => "they lie outside it; use a larger --board or a smaller --cell",
            };
            return Ok(Some(format!("the view shows no live cell: {why}")));
        }
        Ok(seed.filter(|&seed| !view.contains(clip.camera.carry(seed, clip.first))).map(|seed| {
            format!(
                "the {}x{} view crops the {}x{} seed; use a larger --board or a smaller --cell",
                view.width, view.height, seed.width, seed.height
            )
        }))
    }

    fn shows_a_cell(&self) -> Result<bool> {
        let mut shots = self.painter.shots(&self.clip);
        for frame in self.clip.frame_count() - self.frames_shown()..self.clip.frame_count() {
            if !shots.take(frame)?.cells.is_blank() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn batches(&self, per_batch: u64) -> impl Iterator<Item = Result<Batch>> {
        // A single picture shows the clip's end.
        let skipped = self.clip.frame_count() - self.frames_shown();
        let (mut source, mut latest) = (self.painter.shots(&self.clip), None);
        (0..self.pictures).step_by(per_batch as usize).map(move |first_picture| {
            let frames = first_picture * self.shots_per_picture
                ..self.pictures.min(first_picture + per_batch) * self.shots_per_picture;
            let shots =
                frames.map(|frame| source.take(skipped + frame)).collect::<Result<Vec<_>>>()?;
            let previous = std::mem::replace(
                &mut latest,
                shots.last().filter(|_| self.encoder.wants_previous()).cloned(),
            );
            Ok(Batch { first_picture, previous, shots })
        })
    }

    /// A sink that turns raw RGB frames into images for `each`.
    pub fn images<F: FnMut(RgbImage)>(&self, each: F) -> Images<F> {
        Images { size: (self.painter.width as u32, self.painter.height as u32), each }
    }
}

pub struct Images<F> {
    size: (u32, u32),
    each: F,
}

impl<F: FnMut(RgbImage)> Sink for Images<F> {
    fn write(&mut self, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn write_frame(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        RgbImage::from_raw(self.size.0, self.size.1, std::mem::take(bytes))
            .into_iter()
            .for_each(&mut self.each);
        Ok(())
    }
}
