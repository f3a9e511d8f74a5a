//! The viewer, on a canvas that the page has handed to this worker.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tumble::Gpu;
use tumble::front_end::failure::Outcome;
use tumble::front_end::input::Device;
use tumble::viewer::{Args, Host, Viewer};
use tumble::wgpu::web_sys::OffscreenCanvas;
use tumble::wgpu::{self, CurrentSurfaceTexture};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::input::Input;
use crate::messages::{Message, text_of, thrown, to_js};
use crate::{address, sizing};

/// How the page wants the viewer opened.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    /// Those of its address, in order.
    keys: Vec<(String, String)>,
    size: [f32; 2],
    is_touched: bool,
}

/// What the page shows of a frame, outside the canvas.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status<'a> {
    title: String,
    description: String,
    notice: Option<&'a str>,
    built_in: Option<&'a str>,
    is_typing: bool,
    /// As CSS names it.
    cursor: &'a str,
    /// Until the next frame if no input comes, ms.
    pause: f64,
}

#[derive(Clone, Copy)]
struct Page {
    is_touched: bool,
}

impl Host for Page {
    /// The browser numbers the file if its name is taken.
    fn save(&self, stem: &str, extension: &str, contents: &[u8]) -> Outcome<String> {
        let name = format!("{stem}.{extension}");
        Message::Save { name: &name }.send_with(contents);
        Ok(format!("{name} is among your downloads"))
    }

    fn show_progress(&self, task: &str, done_of_all: Option<[usize; 2]>) {
        show_progress(task, done_of_all);
    }

    fn pick_files(&self) {
        Message::PickFiles.send();
    }

    fn is_touched(&self) -> bool {
        self.is_touched
    }
}

pub fn show_progress(task: &str, done_of_all: Option<[usize; 2]>) {
    Message::Progress { task, share: done_of_all.map(|[done, all]| done as f64 / all as f64) }.send();
}

/// A method must have ended before the next is called.
#[wasm_bindgen]
pub struct Canvas {
    viewer: Viewer,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    modifiers: egui::Modifiers,
}

#[wasm_bindgen]
impl Canvas {
    /// `opening` is JSON.
    pub async fn open(canvas: OffscreenCanvas, opening: String) -> Result<Canvas, JsValue> {
        let Opening { keys, size, is_touched } = serde_json::from_str(&opening).expect("the page sends an `Opening`");
        let instance = wgpu::Instance::new(Gpu::instance_descriptor());
        let surface = instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas));
        let surface = surface.map_err(|error| error.to_string())?;
        let (gpu, adapter) = Gpu::for_surface_async(&instance, &surface).await.map_err(|error| match error {
            // The library's advice is on native drivers.
            tumble::Error::NoAdapter(cause) => format!("no adapter opened: {cause}").into(),
            other => thrown(other),
        })?;
        // A canvas's own format never converts sRGB values, as the viewer wants.
        let config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw on a canvas")?;
        surface.configure(gpu.device(), &config);

        let open = async |args| {
            let (args, size) = (with_fitting_count(args, &gpu).await?, size.map(|side| side as u32));
            Viewer::open(args, &gpu, config.format, size, Box::new(Page { is_touched })).await
        };
        let viewer = match open(address::arguments(&keys)).await {
            Ok(viewer) => viewer,
            Err(failure) => {
                gpu.wait_async().await.map_err(thrown)?;
                log::warn!("this link's scene did not open, so the pile is shown: {}", text_of(failure));
                open(Args::default()).await.map_err(thrown)?
            }
        };
        // Those keys zoom the whole page, and the viewer with it.
        viewer.context().options_mut(|options| options.zoom_with_keyboard = false);
        Ok(Self { viewer, gpu, surface, config, modifiers: egui::Modifiers::NONE })
    }

    /// Takes an `Input` as JSON, and returns a `Status`. It throws if the device has failed.
    pub async fn frame(&mut self, input: String) -> Result<JsValue, JsValue> {
        let input: Input = serde_json::from_str(&input).expect("the page sends an `Input`");
        let most = self.gpu.device().limits().max_texture_dimension_2d;
        let pixels = input.size.map(|side| ((side * input.scale).round() as u32).clamp(1, most));
        let frame = self.viewer.update(input.into_egui(&mut self.modifiers, most as usize)).await.map_err(thrown)?;

        // The browser shows a canvas's texture as soon as this task yields, so nothing is awaited from here on.
        if pixels != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = pixels;
            self.surface.configure(self.gpu.device(), &self.config);
        }
        let (CurrentSurfaceTexture::Success(image) | CurrentSurfaceTexture::Suboptimal(image)) =
            self.surface.get_current_texture()
        else {
            return Err("the canvas can no longer be drawn on".into());
        };
        self.viewer.paint(frame.panels, &image.texture);
        self.gpu.queue().present(image);

        Ok(to_js(&Status {
            title: self.viewer.title(),
            description: self.viewer.description(),
            notice: self.viewer.notice(),
            built_in: self.viewer.built_in(),
            is_typing: self.viewer.is_typing(),
            cursor: match frame.output.cursor_icon {
                egui::CursorIcon::Grabbing => "grabbing",
                egui::CursorIcon::Text => "text",
                egui::CursorIcon::ResizeHorizontal => "ew-resize",
                _ => "default",
            },
            pause: 1e3 * frame.pause.as_secs_f64(),
        }))
    }

    /// The next frame opens the scene or model among these files.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&mut self, names: Vec<String>, contents: Vec<js_sys::Uint8Array>) {
        let contents = contents.iter().map(|bytes| Arc::from(bytes.to_vec()));
        self.viewer.open_files(names.into_iter().map(PathBuf::from).zip(contents).collect());
    }

    /// Settles when the device has done all that it has been given, and is rejected if it has failed. Other methods may be
    /// called meanwhile.
    pub fn finished(&self) -> js_sys::Promise {
        let gpu = self.gpu.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            gpu.wait_async().await.map(|()| JsValue::UNDEFINED).map_err(thrown)
        })
    }
}

/// The pile gets as many boxes as the device can take, unless the link says how many.
async fn with_fitting_count(mut args: Args, gpu: &Gpu) -> Outcome<Args> {
    let is_lone = args.grid.worlds.is_none();
    if is_lone && args.options.count.is_none() && args.scene.as_ref().is_none_or(|scene| scene.as_os_str() == "pile") {
        args.options.count = Some(sizing::pile_count(&Device::given(gpu, args.backend)).await?);
    }
    Ok(args)
}
