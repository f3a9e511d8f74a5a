//! Waiting for the device.
//!
//! Whatever waits is written once, as a future. Its blocking form hands that future to [`block_on`], whose waker tells
//! the few calls at the bottom, which are all in this folder, to block the thread where they would otherwise yield.
//! A browser's thread cannot block, so there they return [`Error::WouldBlock`](crate::Error::WouldBlock).

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod native;

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use super::{Download, Gpu, Queue, Work};
use crate::model::Result;

/// It is never woken, and serves only to be recognised.
static BLOCKING: LazyLock<Waker> = LazyLock::new(|| Arc::new(Signal::default()).into());

/// Runs a future to its end on this thread. It must wait for nothing but devices.
pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(&BLOCKING)) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => unreachable!("a wait for a device does not yield to this waker"),
    }
}

/// Whether the task that awaits this is being run by [`block_on`].
pub async fn is_blocking() -> bool {
    poll_fn(|context| Poll::Ready(context.waker().data() == BLOCKING.data())).await
}

/// Counts how often it has been raised, and wakes the tasks that wait for that.
#[derive(Default)]
pub(super) struct Signal(Mutex<(u64, Vec<Waker>)>);

impl Signal {
    fn state(&self) -> MutexGuard<'_, (u64, Vec<Waker>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn raise(&self) {
        let wakers = {
            let (count, wakers) = &mut *self.state();
            *count += 1;
            std::mem::take(wakers)
        };
        wakers.into_iter().for_each(Waker::wake);
    }

    /// Ends once the signal has been raised after this call.
    fn next(&self) -> impl Future<Output = ()> {
        let before = self.state().0;
        poll_fn(move |context| {
            let (count, wakers) = &mut *self.state();
            if *count != before {
                return Poll::Ready(());
            }
            wakers.push(context.waker().clone());
            Poll::Pending
        })
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.raise();
    }
}

impl Gpu {
    /// Waits until the device has finished all that has been submitted. Unlike `wgpu::Device::poll`, it returns an
    /// error if the device has been lost.
    pub fn wait(&self) -> Result<()> {
        block_on(self.wait_async())
    }

    /// As [`wait`](Self::wait), without blocking the thread.
    pub async fn wait_async(&self) -> Result<()> {
        self.until_idle().await
    }
}

impl Download {
    /// Its encoder must have been submitted.
    pub async fn arrival(&mut self, gpu: &Gpu) -> Result<()> {
        while !self.has_arrived()? {
            gpu.until_news(None).await?;
        }
        gpu.health()
    }
}

impl<W: Work> Queue<W> {
    /// Waits until [`next_finished`](Self::next_finished) is worth calling again.
    pub async fn wait_for_oldest(&mut self) -> Result<()> {
        let Some(attempt) = self.jobs.front_mut().and_then(|job| job.attempt.as_mut()) else { return Ok(()) };
        match attempt.submission.clone() {
            Some(submission) => self.gpu.until_news(Some(submission)).await,
            None => self.gpu.until_news_of_callers_encoder(&mut attempt.recorded.downloads).await,
        }
    }
}
