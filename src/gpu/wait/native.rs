//! A native device runs its callbacks only while it is polled, so waiting is polling: on the caller's thread if that may
//! block, and otherwise on a thread that is started for the purpose.

use std::sync::Arc;
use std::time::Duration;

use wgpu::SubmissionIndex;

use super::{Signal, is_blocking};
use crate::gpu::{Downloads, Gpu};
use crate::model::{Error, Result};

/// When the device is idle and a download has not arrived, either another thread is still running the callbacks, or
/// the encoder was never submitted. It is taken to be the latter after this many pauses of this length.
const PATIENCE: (u32, Duration) = (1000, Duration::from_millis(1));

impl Gpu {
    pub(super) async fn until_idle(&self) -> Result<()> {
        self.poll_after(Duration::ZERO, None).await
    }

    /// Waits for that submission, or else for all. Another thread may still be running their callbacks.
    pub(super) async fn until_news(&self, submission: Option<SubmissionIndex>) -> Result<()> {
        self.poll_after(Duration::ZERO, submission).await?;
        std::thread::yield_now();
        Ok(())
    }

    /// A task may wait for ever, since another task can still submit the encoder. A blocked thread gives up.
    pub(super) async fn until_news_of_callers_encoder(&self, downloads: &mut Downloads) -> Result<()> {
        if !is_blocking().await {
            return self.poll_after(PATIENCE.1, None).await;
        }
        for _ in 0..PATIENCE.0 {
            self.until_idle().await?;
            if downloads.have_arrived()? {
                return Ok(());
            }
            std::thread::sleep(PATIENCE.1);
        }
        Err(Error::NotSubmitted)
    }

    async fn poll_after(&self, pause: Duration, submission_index: Option<SubmissionIndex>) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        if is_blocking().await {
            return self.poll_device(wait);
        }
        let done = Arc::new(Signal::default());
        let (ended, gpu, in_thread) = (done.next(), self.clone(), done.clone());
        std::thread::spawn(move || {
            std::thread::sleep(pause);
            // The device keeps a failure, which `health` reports.
            let _ = gpu.poll_device(wait);
            in_thread.raise();
        });
        ended.await;
        self.health()
    }
}
