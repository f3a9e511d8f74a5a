//! Tumble's viewer and benchmarks, for the workers of a web page. The page itself is in `page/`, and only ever hears of
//! them through messages, so nothing that they do can hold it up.

#![cfg(target_arch = "wasm32")]

mod address;
mod benchmark;
mod canvas;
mod input;
mod messages;
mod sizing;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    messages::forward_warnings_and_panics();
}
