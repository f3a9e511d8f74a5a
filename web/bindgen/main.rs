//! Writes the page's WebAssembly module and its JavaScript bindings. It is the one call of `wasm-bindgen` that the page
//! needs, and compiles in a fraction of the time that the whole tool takes.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: tumble-bindgen MODULE.wasm FOLDER".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("tumble").web(true)?.remove_name_section(true).demangle(false);
    Ok(bindgen.generate(folder)?)
}
