//! Records the passes of a picture.

use std::collections::HashMap;

use glam::Vec3;
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use super::batch::{Finish, Form};
use super::buffer::Mirrored;
use super::catalogue::Catalogue;
use super::download::TextureDownload;
use super::frame::Frame;
use super::joints::JointLines;
use super::line::LineInstance;
use super::pipelines::{Coat, DEPTH_FORMAT, ID_FORMAT, Pipelines};
use super::poses::{PoseBindings, UploadedPoses};
use super::shaders::Shader;
use super::subject::{Cells, Subject, is_on};
use super::targets::{Canvas, ShadowMap, begin_pass, bind_group, texture};
use super::view::Tile;
use super::{Grid, Layers, Legend, Line, Pick, View, colour};
use crate::gpu::block_on;
use crate::{Batch, BodyState, Contact, Error, Gpu, Result, World};

/// The side of the tiles in which [`Renderer::picture`] draws, well within every device's limit.
const TILE: u32 = 2048;
/// Most pixels in a picture: a gibibyte of RGBA.
const MAX_PIXELS: u64 = 1 << 28;

/// Draws worlds.
///
/// The vertex stage reads the poses of a world on the same device straight from its buffers. Those of any other world
/// are read and uploaded for each picture.
///
/// ```
/// use tumble::render::{Camera, Renderer, View};
/// use tumble::{Body, Gpu, Shape, World};
///
/// let gpu = Gpu::new()?;
/// let mut world = World::builder().gpu(gpu.clone()).build()?;
/// let ball = world.spawn(Body::dynamic(Shape::sphere(0.5)))?;
///
/// let size = [64, 48];
/// let view = View::new(Camera::default().framing(world.bodies().map(|(_, body)| body), size));
/// let mut renderer = Renderer::new(&gpu);
/// assert_eq!(renderer.picture(&mut world, &view, size)?.len(), 64 * 48 * 4);
///
/// let [x, y] = view.camera.pixel_of(world.body(ball)?.position, size).unwrap();
/// let picked = renderer.pick(&mut world, &view, [x as u32, y as u32], size)?.wait(&world)?;
/// assert_eq!(picked.map(|picked| picked.body), Some(ball));
/// # Ok::<(), tumble::Error>(())
/// ```
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    catalogue: Catalogue,
    /// With the identity of the world that they are of.
    uploaded: Option<(u64, UploadedPoses)>,
    ghosts: Option<UploadedPoses>,
    cell_offsets: Mirrored<[f32; 4]>,
    /// Point and normal.
    contacts: Mirrored<[Vec3; 2]>,
    lines: Mirrored<LineInstance>,
    joints: JointLines,
    canvas: Option<Canvas>,
    shadow_map: Option<ShadowMap>,
}

impl Renderer {
    /// A renderer on this device, which needs no more than WebGPU's default limits.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu.device()),
            catalogue: Catalogue::new(),
            uploaded: None,
            ghosts: None,
            cell_offsets: Mirrored::new(wgpu::BufferUsages::STORAGE),
            contacts: Mirrored::new(wgpu::BufferUsages::VERTEX),
            lines: Mirrored::new(wgpu::BufferUsages::VERTEX),
            joints: JointLines::new(),
            canvas: None,
            shadow_map: None,
        }
    }

    /// Records a picture that fills `target`, after any step already in the encoder. It does not wait for the device.
    ///
    /// The target is a view of a whole texture with one sample a pixel, and `format` is the view's: 8-bit RGBA or
    /// BGRA, `Rgb10a2Unorm` or `Rgba16Float`. The last gets linear light, and the others sRGB whether or not they are
    /// so named. Bodies spawned or moved since the last step show once the world has been [flushed](World::flush).
    pub fn draw(
        &mut self,
        world: &mut World,
        view: &View,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) -> Result<()> {
        self.draw_subject(&mut Subject::World(world), view, encoder, target, format)
    }

    /// As [`draw`](Self::draw), for a batch's worlds side by side.
    pub fn draw_grid(
        &mut self,
        batch: &mut Batch,
        grid: &Grid,
        view: &View,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) -> Result<()> {
        self.draw_subject(&mut Subject::Grid(batch, grid), view, encoder, target, format)
    }

    pub(crate) fn draw_subject(
        &mut self,
        subject: &mut Subject,
        view: &View,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) -> Result<()> {
        use TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm, Rgba16Float};
        let texture = target.texture();
        let plain = format.remove_srgb_suffix();
        if !matches!(plain, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm | Rgba16Float)
            || plain != texture.format().remove_srgb_suffix()
        {
            let allowed = "the target's own, and one of 8-bit RGBA or BGRA, Rgb10a2Unorm and Rgba16Float";
            return Err(Error::invalid("format", format!("is {format:?}, and must be {allowed}")));
        }
        if texture.sample_count() != 1 || !texture.usage().contains(TextureUsages::RENDER_ATTACHMENT) {
            return Err(Error::invalid("target", "must have one sample a pixel and the usage RENDER_ATTACHMENT"));
        }
        let poses = self.prepare(subject, view)?;
        self.record(view, &poses, Tile::whole([texture.width(), texture.height()]), encoder, target, format)
    }

    /// Waits for the world's steps, draws it, and returns sRGB pixels: RGBA, row by row from the top.
    ///
    /// The size may exceed the device's largest texture, up to 2²⁸ pixels in all.
    pub fn picture(&mut self, world: &mut World, view: &View, size: [u32; 2]) -> Result<Vec<u8>> {
        block_on(self.picture_async(world, view, size))
    }

    /// As [`picture`](Self::picture), without blocking the thread.
    pub async fn picture_async(&mut self, world: &mut World, view: &View, size: [u32; 2]) -> Result<Vec<u8>> {
        self.picture_of(&mut Subject::World(world), view, size).await
    }

    /// As [`picture`](Self::picture), for a batch's worlds side by side.
    pub fn grid_picture(&mut self, batch: &mut Batch, grid: &Grid, view: &View, size: [u32; 2]) -> Result<Vec<u8>> {
        block_on(self.grid_picture_async(batch, grid, view, size))
    }

    /// As [`grid_picture`](Self::grid_picture), without blocking the thread.
    pub async fn grid_picture_async(
        &mut self,
        batch: &mut Batch,
        grid: &Grid,
        view: &View,
        size: [u32; 2],
    ) -> Result<Vec<u8>> {
        self.picture_of(&mut Subject::Grid(batch, grid), view, size).await
    }

    pub(crate) async fn picture_of(
        &mut self,
        subject: &mut Subject<'_>,
        view: &View,
        size: [u32; 2],
    ) -> Result<Vec<u8>> {
        self.in_tiles(subject, view, size, 4, |renderer, poses, tile| {
            let (device, format) = (renderer.gpu.device(), TextureFormat::Rgba8UnormSrgb);
            let target = texture(device, tile.size, format, 1, TextureUsages::COPY_SRC);
            let mut encoder = device.create_command_encoder(&Default::default());
            renderer.record(view, poses, tile, &mut encoder, &target, format)?;
            Ok(TextureDownload::submit(&renderer.gpu, encoder, target.texture()))
        })
        .await
    }

    /// As [`picture`](Self::picture), but gives each pixel's body and depth. Glass is passed through, and the
    /// backdrop's floor and the overlays are left out.
    pub fn layers(&mut self, world: &mut World, view: &View, size: [u32; 2]) -> Result<Layers> {
        block_on(self.layers_async(world, view, size))
    }

    /// As [`layers`](Self::layers), without blocking the thread.
    pub async fn layers_async(&mut self, world: &mut World, view: &View, size: [u32; 2]) -> Result<Layers> {
        self.layers_of(&mut Subject::World(world), view, size).await
    }

    /// In a grid, each body has its id in its own world.
    pub(crate) async fn layers_of(&mut self, subject: &mut Subject<'_>, view: &View, size: [u32; 2]) -> Result<Layers> {
        let texels = self
            .in_tiles(subject, view, size, 8, |renderer, poses, tile| Ok(renderer.draw_ids(view, poses, tile)))
            .await?;
        Ok(match subject {
            Subject::World(world) => Layers::of(&texels, |slot| world.handle_at(slot), &view.camera, size),
            Subject::Grid(batch, grid) => {
                let Cells { slots_each, list, .. } = Cells::of(batch, grid, &self.gpu)?;
                let worlds: HashMap<_, _> =
                    list.iter().map(|cell| (cell.first_slot / slots_each, cell.world)).collect();
                let body_in = |slot| batch.record_of(*worlds.get(&(slot / slots_each))?).handle_at(slot % slots_each);
                Layers::of(&texels, body_in, &view.camera, size)
            }
        })
    }

    /// Waits for the world's steps, and joins the tiles that `draw` submits.
    async fn in_tiles(
        &mut self,
        subject: &mut Subject<'_>,
        view: &View,
        size: [u32; 2],
        pixel_bytes: usize,
        draw: impl Fn(&mut Self, &PoseBindings, Tile) -> Result<TextureDownload>,
    ) -> Result<Vec<u8>> {
        let [width, height] = size;
        if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(Error::invalid("size", format!("is {width}x{height}, and must hold 1 to {MAX_PIXELS} pixels")));
        }
        subject.wait().await?;
        let poses = self.prepare(subject, view)?;
        let mut pixels = vec![0; width as usize * height as usize * pixel_bytes];
        for top in (0..height).step_by(TILE as usize) {
            for left in (0..width).step_by(TILE as usize) {
                let tile =
                    Tile { picture: size, corner: [left, top], size: [TILE.min(width - left), TILE.min(height - top)] };
                let drawn = draw(self, &poses, tile)?.wait().await?;
                let rows = pixels.chunks_mut(width as usize * pixel_bytes).skip(top as usize);
                for (row, part) in rows.zip(drawn.chunks(tile.size[0] as usize * pixel_bytes)) {
                    row[left as usize * pixel_bytes..][..part.len()].copy_from_slice(part);
                }
            }
        }
        Ok(pixels)
    }

    /// Asks which body a pixel shows in a picture of `size`, by drawing that pixel of an id buffer. Glass is passed
    /// through. Like a read, it submits the queued edits first.
    pub fn pick(&mut self, world: &mut World, view: &View, pixel: [u32; 2], size: [u32; 2]) -> Result<Pick> {
        let tile = Tile::pixel(pixel, size)?;
        world.flush()?;
        let poses = self.prepare(&mut Subject::World(world), view)?;
        let ray = view.camera.ray_through(pixel.map(|coordinate| f64::from(coordinate) + 0.5), size);
        Ok(Pick::new(self.draw_ids(view, &poses, tile), ray))
    }

    /// Submits a tile of the id buffer.
    fn draw_ids(&mut self, view: &View, poses: &PoseBindings, tile: Tile) -> TextureDownload {
        let scene = self.scene_group(&Frame::new(view, tile, &self.catalogue, 1, false), poses);
        let device = self.gpu.device();
        let ids = texture(device, tile.size, ID_FORMAT, 1, TextureUsages::COPY_SRC);
        let depth = texture(device, tile.size, DEPTH_FORMAT, 1, TextureUsages::empty());
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, Some((&ids, None)), &depth);
        pass.set_bind_group(0, &scene, &[]);
        self.draw_bodies(&mut pass, view, Coat::Id, ID_FORMAT);
        drop(pass);
        TextureDownload::submit(&self.gpu, encoder, ids.texture())
    }

    /// The key to the colours that this view gives this world.
    pub fn legend(&mut self, world: &World, view: &View) -> Legend {
        self.catalogue.set_up(view.camera.up);
        self.catalogue.follow(world);
        colour::legend(view, &self.catalogue.survey)
    }

    /// As [`legend`](Self::legend), for a batch's worlds side by side.
    pub fn grid_legend(&mut self, batch: &Batch, grid: &Grid, view: &View) -> Result<Legend> {
        self.catalogue.set_up(view.camera.up);
        self.catalogue.follow_grid(batch, &Cells::of(batch, grid, &self.gpu)?);
        Ok(colour::legend(view, &self.catalogue.survey))
    }

    /// Marks these contacts, each with a dot and its normal, in every picture until the next call.
    pub fn set_contacts(&mut self, contacts: &[Contact]) {
        self.contacts
            .replace(contacts.iter().map(|contact| [contact.point.as_vec3(), contact.normal.as_vec3()]).collect());
    }

    /// Draws these lines in every picture until the next call.
    pub fn set_lines(&mut self, lines: &[Line]) {
        self.lines.replace(lines.iter().map(LineInstance::from).collect());
    }

    /// Draws the dynamic bodies a second time, translucent, in these states, until the next call.
    ///
    /// They are the states after `step` steps of a world with the same bodies, such as one restored from a snapshot.
    pub fn set_ghosts(&mut self, states: &[BodyState], step: u64) {
        if states.is_empty() {
            self.ghosts = None;
        } else {
            self.ghosts.get_or_insert_with(UploadedPoses::new).set(states, step);
        }
    }

    /// Brings the device's copy of the bodies up to date, and finds their poses.
    fn prepare(&mut self, subject: &mut Subject, view: &View) -> Result<PoseBindings> {
        view.validate()?;
        self.catalogue.set_up(view.camera.up);
        let (world, offsets) = match subject {
            Subject::World(world) => {
                self.catalogue.follow(world);
                self.joints.follow(world, view.joints);
                (&**world, vec![[0.0; 4]])
            }
            Subject::Grid(batch, grid) => {
                let cells = Cells::of(batch, grid, &self.gpu)?;
                self.catalogue.follow_grid(batch, &cells);
                self.joints.follow_grid(batch, &cells, view.joints);
                (batch.common(), cells.offsets())
            }
        };
        if offsets != self.cell_offsets.items() {
            // A new buffer, since a picture that has been recorded and not yet submitted may need the old offsets.
            self.cell_offsets = Mirrored::new(wgpu::BufferUsages::STORAGE);
            self.cell_offsets.replace(offsets);
        }
        self.cell_offsets.upload(&self.gpu)?;
        self.catalogue.upload(&self.gpu)?;
        if is_on(world, &self.gpu) {
            let buffers = world.pose_buffers()?;
            return Ok([buffers.current, buffers.previous, buffers.readings]);
        }
        let step = world.step_count();
        self.uploaded.take_if(|(identity, _)| *identity != world.identity());
        let (_, uploaded) = self.uploaded.get_or_insert_with(|| (world.identity(), UploadedPoses::new()));
        match subject {
            Subject::World(world) => uploaded.set(&world.states()?, step),
            Subject::Grid(batch, grid) => {
                let (states, each) = (block_on(batch.states_by_world(&grid.worlds))?, batch.slots_each());
                uploaded.set_worlds(
                    &(0..).zip(&states).map(|(cell, own)| (cell * each, &own[..])).collect::<Vec<_>>(),
                    step,
                );
            }
        }
        uploaded.upload(&self.gpu)
    }

    fn record(
        &mut self,
        view: &View,
        poses: &PoseBindings,
        tile: Tile,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) -> Result<()> {
        self.contacts.upload(&self.gpu)?;
        self.lines.upload(&self.gpu)?;
        self.joints.lines.upload(&self.gpu)?;
        let ghost_poses = self.ghosts.as_mut().map(|ghosts| ghosts.upload(&self.gpu)).transpose()?;
        let device = self.gpu.device();
        let shadow_size = ShadowMap::size_for(tile.picture);
        let shadow_map = self.shadow_map.take().filter(|map| map.size == shadow_size);
        let shadow_map =
            shadow_map.unwrap_or_else(|| ShadowMap::new(device, &self.pipelines.shadow_layout, shadow_size));
        let canvas = self.canvas.take().filter(|canvas| canvas.key == (tile.size, format));
        let canvas = canvas.unwrap_or_else(|| Canvas::new(device, tile.size, format));
        let encode_srgb = !format.is_srgb() && format != TextureFormat::Rgba16Float;
        let frame = Frame::new(view, tile, &self.catalogue, shadow_size, encode_srgb);
        let scene = self.scene_group(&frame, poses);

        let mut pass = begin_pass(encoder, None, &shadow_map.depth);
        pass.set_bind_group(0, &scene, &[]);
        if view.shadows {
            self.draw_bodies(&mut pass, view, Coat::Shadow, DEPTH_FORMAT);
        }
        drop(pass);

        let mut pass = begin_pass(encoder, Some((&canvas.colour, Some(target))), &canvas.depth);
        pass.set_bind_group(0, &scene, &[]);
        pass.set_bind_group(1, &shadow_map.group, &[]);
        self.draw_bodies(&mut pass, view, Coat::Solid, format);
        pass.set_pipeline(self.pipelines.get(Shader::Sky, Coat::Solid, format));
        pass.draw(0..3, 0..1);
        if self.catalogue.survey.has_mirror() {
            self.draw_bodies(&mut pass, view, Coat::Reflection, format);
        }
        for lines in [&self.joints.lines, &self.lines] {
            let (count @ 1.., Some(lines)) = (lines.items().len(), lines.buffer()) else { continue };
            pass.set_pipeline(self.pipelines.get(Shader::Lines, Coat::Solid, format));
            pass.set_vertex_buffer(0, lines.slice(..));
            pass.draw(0..6, 0..count as u32);
        }
        self.draw_bodies(&mut pass, view, Coat::Glass, format);
        if let Some(poses) = ghost_poses {
            pass.set_bind_group(0, &self.scene_group(&frame, &poses), &[]);
            self.draw_bodies(&mut pass, view, Coat::Ghost, format);
        }
        if let (count @ 1.., Some(contacts)) = (self.contacts.items().len(), self.contacts.buffer()) {
            pass.set_pipeline(self.pipelines.get(Shader::Contacts, Coat::Solid, format));
            pass.set_vertex_buffer(0, contacts.slice(..));
            pass.draw(0..12, 0..count as u32);
        }
        (self.canvas, self.shadow_map) = (Some(canvas), Some(shadow_map));
        Ok(())
    }

    /// Each picture has uniforms of its own, so that one submission can hold several.
    fn scene_group(&self, frame: &Frame, poses: &PoseBindings) -> wgpu::BindGroup {
        let uniforms = self.gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("frame"),
            contents: bytemuck::bytes_of(frame),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let buffers = [&uniforms]
            .into_iter()
            .chain(poses)
            .chain(self.catalogue.hull_corners.buffer())
            .chain(self.cell_offsets.buffer());
        bind_group(self.gpu.device(), &self.pipelines.scene_layout, buffers.map(wgpu::Buffer::as_entire_binding))
    }

    fn draw_bodies(&mut self, pass: &mut wgpu::RenderPass, view: &View, coat: Coat, format: TextureFormat) {
        for batch in self.catalogue.batches.iter().filter(|batch| !batch.is_empty()) {
            let finish =
                if view.see_through_walls || batch.finish == Finish::Sensor { batch.finish } else { Finish::Solid };
            let drawn = match coat {
                Coat::Solid | Coat::Id => matches!(finish, Finish::Solid | Finish::Container),
                Coat::Glass => finish != Finish::Solid,
                Coat::Shadow | Coat::Ghost | Coat::Reflection => finish == Finish::Solid && batch.form != Form::Plane,
            };
            if drawn {
                pass.set_pipeline(self.pipelines.get(Shader::Bodies(batch.form), coat, format));
                batch.draw(pass);
            }
        }
    }
}
