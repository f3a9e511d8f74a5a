//! A browser runs a device's callbacks by itself, between tasks. Each of them raises the device's signal, so waiting is
//! yielding until then. There is one thread, so none can run between a caller's last look and its wait.

use std::sync::{Arc, OnceLock};

use wgpu::SubmissionIndex;

use super::is_blocking;
use crate::gpu::{Downloads, Gpu};
use crate::model::{Error, Result};

impl Gpu {
    pub(super) async fn until_idle(&self) -> Result<()> {
        let done = Arc::new(OnceLock::new());
        let (in_callback, news) = (done.clone(), self.news.clone());
        self.queue().on_submitted_work_done(move || {
            in_callback.get_or_init(|| ());
            news.raise();
        });
        while done.get().is_none() {
            self.until_news(None).await?;
        }
        Ok(())
    }

    /// Waits for the next callback, whichever submission it is of.
    pub(super) async fn until_news(&self, _: Option<SubmissionIndex>) -> Result<()> {
        self.health()?;
        if is_blocking().await {
            return Err(Error::WouldBlock);
        }
        self.news.next().await;
        self.health()
    }

    pub(super) async fn until_news_of_callers_encoder(&self, _: &mut Downloads) -> Result<()> {
        self.until_news(None).await
    }
}
