//! Draws and compresses a plan's pictures on worker threads, and muxes them in order.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::job::Job;
use super::memory::{InFlight, PictureBytes};
use super::plan::Plan;
use super::workers::map_in_order;
use crate::encode::{Encoder, Packet, Properties};
use crate::error::Result;
use crate::frame::Frame;
use crate::observer::{Stage, check_cancelled};
use crate::render::Scratch;
use crate::sink::Sink;
use crate::timeline::Snapshot;

/// A batch has about this many cells: enough to pay for handing it over, few enough to keep memory
/// small.
const CELLS_PER_BATCH: u64 = 1 << 20;
/// Each batch draws the picture before it once more, which this many make up for.
const MOST_PICTURES_PER_BATCH: u64 = 16;
/// Raw frames are made faster than any reader takes them, and each thread would hold some in
/// memory.
const MOST_RAW_THREADS: usize = 1;

/// Consecutive pictures for one worker, each as its snapshots.
struct Batch {
    /// The picture before them, if there is one and the encoder wants it.
    previous: Option<Vec<Snapshot>>,
    pictures: Vec<Vec<Snapshot>>,
}

/// Writes the whole output to the sink that `open` gives, and returns its size.
pub fn write<'s>(
    job: Job,
    plan: &Plan,
    open: impl FnOnce(&Plan) -> Result<Box<dyn Sink + 's>>,
) -> Result<u64> {
    let writer = Writer::new(job, plan)?;
    let (mut sink, bytes) = (open(plan)?, Cell::new(0));
    writer.mux(&mut Counting { sink: Some(&mut *sink), bytes: &bytes }, || false)?;
    Ok(sink.finish()?.unwrap_or(bytes.get()))
}

/// Whether the output is at most so many bytes. It stops as soon as it is more.
pub fn fits_within(max_bytes: u64, job: Job, plan: &Plan) -> Result<bool> {
    let bytes = Cell::new(0);
    let is_too_large = || bytes.get() > max_bytes;
    Writer::new(job, plan)?.mux(&mut Counting { sink: None, bytes: &bytes }, is_too_large)?;
    Ok(!is_too_large())
}

struct Writer<'w> {
    job: Job<'w>,
    plan: &'w Plan,
    encoder: Box<dyn Encoder>,
    in_flight: InFlight,
}

impl<'w> Writer<'w> {
    fn new(job: Job<'w>, plan: &'w Plan) -> Result<Self> {
        let (Plan { scene, renderer, .. }, timeline) = (plan, plan.timeline());
        job.observer.begin(Stage::Drawing, timeline.steps.first..timeline.steps.last);
        let (width, height) = scene.size();
        let properties = Properties {
            width,
            height,
            palette: renderer.palette.clone(),
            timing: timeline.timing,
        };
        let encoder = job.kind.encoder(properties, job.options.full_frames);

        let (threads, pictures) = (job.options.thread_count(), timeline.picture_count());
        let (threads, most_per_batch) = match encoder.is_raw() {
            true => (MOST_RAW_THREADS, 1),
            // Each thread should get at least two batches, so that all finish at about one time.
            false => (
                threads.min(pictures as usize),
                MOST_PICTURES_PER_BATCH.min(pictures.div_ceil(2 * threads as u64)),
            ),
        };
        let per_batch = (CELLS_PER_BATCH / plan.samples()).clamp(1, most_per_batch);
        let picture_bytes = PictureBytes::of(plan, &*encoder);
        let in_flight =
            InFlight::within(job.seeds[0].max_memory, threads, per_batch, picture_bytes)?;
        Ok(Self { job, plan, encoder, in_flight })
    }

    /// Breaks off, with the output unfinished, once it `should_stop`.
    fn mux(&self, sink: &mut dyn Sink, should_stop: impl Fn() -> bool) -> Result<()> {
        let (renderer, encoder, observer) =
            (&self.plan.renderer, &*self.encoder, self.job.observer);
        // Fresh memory for each raw frame would cost more than filling it does.
        let (recycle, recycled) = crossbeam_channel::unbounded();
        let recycled = &recycled;
        let worker = || {
            let (mut scratch, mut compress) = (Scratch::default(), encoder.compressor());
            let (mut before, mut frame) = (Frame::default(), Frame::default());
            move |batch: Batch| -> Result<Vec<Packet>> {
                let mut has_before = batch.previous.is_some();
                batch
                    .previous
                    .iter()
                    .for_each(|previous| renderer.draw(previous, &mut scratch, &mut before));
                let mut packets = Vec::new();
                for snapshots in batch.pictures {
                    check_cancelled(observer)?;
                    renderer.draw(&snapshots, &mut scratch, &mut frame);
                    let buffer = recycled.try_recv().unwrap_or_default();
                    packets.push(compress(has_before.then_some(&before), &frame, buffer)?);
                    if encoder.wants_previous() {
                        std::mem::swap(&mut before, &mut frame);
                        has_before = true;
                    }
                }
                Ok(packets)
            }
        };
        let (mut muxer, mut index) = (encoder.muxer(sink)?, 0);
        let InFlight { threads, batches, .. } = self.in_flight;
        let flow = map_in_order(threads, batches, self.batches(), worker, |packets| {
            for mut packet in packets? {
                muxer.write(index, &mut packet)?;
                index += 1;
                if encoder.is_raw() {
                    packet.bytes.clear();
                    let _ = recycle.send(packet.bytes);
                }
            }
            Ok(if should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if flow.is_continue() { muxer.finish() } else { Ok(()) }
    }

    fn batches(&self) -> impl Iterator<Item = Result<Batch>> {
        let (count, per_batch) =
            (self.plan.timeline().picture_count(), self.in_flight.pictures_per_batch);
        let (mut samplers, mut latest) = (self.plan.samplers(), None);
        (0..count).step_by(per_batch as usize).map(move |first| {
            let mut pictures = Vec::new();
            for picture in first..count.min(first + per_batch) {
                pictures.push(samplers.picture(self.plan, picture, self.job.observer)?);
            }
            let last = pictures.last().filter(|_| self.encoder.wants_previous()).cloned();
            Ok(Batch { previous: std::mem::replace(&mut latest, last), pictures })
        })
    }
}

/// Counts the bytes on their way to `sink`, or to nowhere.
struct Counting<'c> {
    sink: Option<&'c mut dyn Sink>,
    bytes: &'c Cell<u64>,
}

impl Sink for Counting<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.update(|count| count + bytes.len() as u64);
        self.sink.as_mut().map_or(Ok(()), |sink| sink.write(bytes))
    }

    fn write_frame(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        self.bytes.update(|count| count + bytes.len() as u64);
        self.sink.as_mut().map_or(Ok(()), |sink| sink.write_frame(bytes))
    }
}
