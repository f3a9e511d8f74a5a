//! What a worker tells the page.

use serde::Serialize;
use tumble::front_end::failure::Failure;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: &JsValue);
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Message<'a> {
    /// `share` is from 0 to 1, where it is known.
    Progress {
        task: &'a str,
        share: Option<f64>,
    },
    Warning {
        text: &'a str,
    },
    /// A panic, after which the worker is of no more use.
    Crash {
        text: &'a str,
    },
    PickFiles,
    Save {
        name: &'a str,
    },
    Checked {
        passed: bool,
        conclusion: &'a str,
        report: &'a str,
    },
    /// All that the suite has measured so far. `plot` is SVG, and `report` Markdown.
    Timed {
        headings: &'a [&'a str],
        rows: Vec<&'a [String]>,
        omissions: Option<String>,
        plot: String,
        report: String,
    },
}

impl Message<'_> {
    pub fn send(&self) {
        post_message(&to_js(self));
    }

    /// With these bytes as its `contents`.
    pub fn send_with(&self, contents: &[u8]) {
        let message = to_js(self);
        js_sys::Reflect::set(&message, &"contents".into(), &js_sys::Uint8Array::from(contents))
            .expect("it is an object");
        post_message(&message);
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    js_sys::JSON::parse(&serde_json::to_string(value).expect("it holds only text and numbers")).expect("that is JSON")
}

pub fn text_of(failure: impl Into<Failure>) -> String {
    match failure.into() {
        Failure::Failed(text) | Failure::BadInput(text) => text,
        Failure::Reported | Failure::Interrupted(_) => unreachable!("only the command line ends so"),
    }
}

/// What a call throws. The page tells it from a fault in the program by its being no `Error`.
pub fn thrown(failure: impl Into<Failure>) -> JsValue {
    text_of(failure).into()
}

pub fn forward_warnings_and_panics() {
    struct Forwarder;
    impl log::Log for Forwarder {
        fn enabled(&self, about: &log::Metadata) -> bool {
            about.target().starts_with("tumble")
        }
        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) {
                Message::Warning { text: &record.args().to_string() }.send();
            }
        }
        fn flush(&self) {}
    }
    if log::set_logger(&Forwarder).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    std::panic::set_hook(Box::new(|panic| Message::Crash { text: &panic.to_string() }.send()));
}
