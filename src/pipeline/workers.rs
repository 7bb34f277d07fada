//! Runs jobs on several threads and hands back their results in order, with few in flight.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use crate::error::{Error, Result};

/// `jobs` and `consume` run on the calling thread; each worker thread makes its own `worker()`.
/// It ends early if `consume` breaks.
pub fn map_in_order<Job: Send, Done: Send, Work: FnMut(Job) -> Done>(
    threads: usize,
    most_in_flight: usize,
    jobs: impl Iterator<Item = Result<Job>>,
    worker: impl Fn() -> Work + Sync,
    mut consume: impl FnMut(Done) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    std::thread::scope(|scope| {
        let (queue, queued) = unbounded::<(Job, Sender<Done>)>();
        for _ in 0..threads {
            let (queued, worker) = (queued.clone(), &worker);
            let serve = move || {
                let mut work = worker();
                // Nobody waits for a result once the job has failed.
                queued.iter().try_for_each(|(job, reply)| reply.send(work(job)).ok())
            };
            std::thread::Builder::new().spawn_scoped(scope, serve).map_err(|cause| {
                Error::limit(format!("cannot start a thread ({cause}); use fewer --threads"))
            })?;
        }
        drop(queued);
        // A reply is lost only if its worker panicked, and the scope then reports that.
        let mut consume_next = |reply: Receiver<Done>| {
            reply.recv().map_err(|_| Error::interrupted()).and_then(&mut consume)
        };
        let (mut jobs, mut pending) = (jobs.fuse(), VecDeque::new());
        loop {
            for job in jobs.by_ref().take(most_in_flight - pending.len()) {
                let (reply, awaited) = bounded(1);
                queue.send((job?, reply)).map_err(|_| Error::interrupted())?;
                pending.push_back(awaited);
            }
            let Some(next) = pending.pop_front() else { return Ok(ControlFlow::Continue(())) };
            if consume_next(next)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    })
}
