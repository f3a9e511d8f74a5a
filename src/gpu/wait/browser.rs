//! A browser runs a device's callbacks by itself, between tasks. Each of them raises the device's signal, so waiting is
//! yielding until then. There is one thread, so none can run between a caller's last look and its wait.

use std::sync::{Arc, OnceLock};

use js_sys::wasm_bindgen::prelude::{Closure, JsValue, wasm_bindgen};
use wgpu::SubmissionIndex;

use super::is_blocking;
use crate::gpu::{Downloads, Gpu};
use crate::model::{Error, Result};

/// Firefox looks for finished work only at a submission, and otherwise ten times a second. So a wait that has heard nothing
/// for this long submits an empty list of commands, ms.
const NUDGE_AFTER: u32 = 4;

#[wasm_bindgen(wasm_bindgen = js_sys::wasm_bindgen)]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, milliseconds: u32);
}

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

    /// Waits for the next callback, whichever submission it is of, or for a nudge.
    pub(super) async fn until_news(&self, _: Option<SubmissionIndex>) -> Result<()> {
        self.health()?;
        if is_blocking().await {
            return Err(Error::WouldBlock);
        }
        let (gpu, heard) = (self.clone(), self.news.state().0);
        let nudge = move || {
            if gpu.news.state().0 == heard {
                gpu.queue().submit([gpu.new_encoder().finish()]);
                gpu.news.raise();
            }
        };
        set_timeout(&Closure::once_into_js(nudge), NUDGE_AFTER);
        self.news.next().await;
        self.health()
    }

    pub(super) async fn until_news_of_callers_encoder(&self, _: &mut Downloads) -> Result<()> {
        self.until_news(None).await
    }
}
