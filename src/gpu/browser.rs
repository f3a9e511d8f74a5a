//! Two things that WebGPU offers and wgpu does not pass on: the GPU's make, and compiling in the background.

use js_sys::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Array, Function, Object, Reflect};

use super::kernel::layout_entries;
use super::schema::Shader;

/// Browsers leave an adapter's description empty, and tell only its vendor and architecture, as in "nvidia ampere".
pub fn make_of(device: &wgpu::Device) -> Option<String> {
    let info = Reflect::get(device.as_webgpu()?, &"adapterInfo".into()).ok()?;
    let words = ["vendor", "architecture", "device"].map(|key| Reflect::get(&info, &key.into()).ok()?.as_string());
    let words: Vec<String> = words.into_iter().flatten().filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Starts to compile a kernel on one of the browser's background threads, and returns a future that ends when that is done.
///
/// wgpu can only make a pipeline at once, which stalls the process that draws every tab for as long as the compiler
/// runs. But a browser keeps one pipeline for each distinct description, so wgpu's is then found ready, as long as the
/// future's value is still alive. A shader that does not compile is left for wgpu to report.
pub fn precompile(device: &wgpu::Device, shader: &Shader) -> impl Future<Output = Option<JsValue>> + use<> {
    let begun = begin_compiling(device, shader).map(wasm_bindgen_futures::JsFuture::from);
    async { begun?.await.ok() }
}

fn begin_compiling(device: &wgpu::Device, shader: &Shader) -> Option<js_sys::Promise> {
    let device: &JsValue = device.as_webgpu()?;
    let call = |method: &str, descriptor: JsValue| {
        Reflect::get(device, &method.into()).ok()?.dyn_into::<Function>().ok()?.call1(device, &descriptor).ok()
    };
    let entries = layout_entries(shader).into_iter().filter_map(|entry| {
        let wgpu::BindingType::Buffer { ty, has_dynamic_offset, .. } = entry.ty else { return None };
        let kind = match ty {
            wgpu::BufferBindingType::Uniform => "uniform",
            wgpu::BufferBindingType::Storage { read_only: true } => "read-only-storage",
            wgpu::BufferBindingType::Storage { read_only: false } => "storage",
        };
        let buffer = object([("type", kind.into()), ("hasDynamicOffset", has_dynamic_offset.into())]);
        let visibility = entry.visibility.bits().into();
        Some(object([("binding", entry.binding.into()), ("visibility", visibility), ("buffer", buffer)]))
    });
    let group = call("createBindGroupLayout", object([("entries", entries.collect::<Array>().into())]))?;
    let layout = call("createPipelineLayout", object([("bindGroupLayouts", Array::of1(&group).into())]))?;
    let module = call("createShaderModule", object([("code", shader.source.as_str().into())]))?;
    let compute = object([("module", module), ("entryPoint", "main".into())]);
    call("createComputePipelineAsync", object([("layout", layout), ("compute", compute)]))?.dyn_into().ok()
}

fn object<const COUNT: usize>(fields: [(&str, JsValue); COUNT]) -> JsValue {
    let entries: Array = fields.iter().map(|(key, value)| Array::of2(&(*key).into(), value)).collect();
    Object::from_entries(&entries).map_or(JsValue::UNDEFINED, JsValue::from)
}
