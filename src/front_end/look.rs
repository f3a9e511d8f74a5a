//! The arguments that say how a picture looks, which `render` and `view` share.

use glam::DVec3;

use crate::front_end::failure::Outcome;
use crate::render::{Camera, Colouring, JointDisplay, View};
use crate::scene::Simulation;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum ColourBy {
    #[default]
    Body,
    Material,
    Speed,
    Mass,
    Load,
    Sleep,
}

impl From<ColourBy> for Colouring {
    fn from(choice: ColourBy) -> Self {
        match choice {
            ColourBy::Body => Self::Body,
            ColourBy::Material => Self::Material,
            ColourBy::Speed => Self::Speed,
            ColourBy::Mass => Self::Mass,
            ColourBy::Load => Self::Load,
            ColourBy::Sleep => Self::Sleep,
        }
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ShownJoints {
    None,
    #[default]
    Visible,
    All,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axis {
    X,
    Y,
    Z,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct Look {
    /// The point in the middle of the picture, m [default: chosen to frame the scene]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    target: Option<DVec3>,
    /// From the camera to that point, m [default: chosen likewise]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    distance: Option<f64>,
    /// The camera's bearing, from +z towards +x, or from -y if z is up [default: 20]
    #[arg(long, value_name = "DEGREES", value_parser = parse_angle(-360.0, 360.0), allow_negative_numbers = true)]
    yaw: Option<f64>,
    /// The camera's angle above the target [default: 22]
    #[arg(long, value_name = "DEGREES", value_parser = parse_angle(-90.0, 90.0), allow_negative_numbers = true)]
    pitch: Option<f64>,
    /// The vertical field of view [default: 35]
    #[arg(long, value_name = "DEGREES", value_parser = parse_angle(1.0, 160.0), allow_negative_numbers = true)]
    fov: Option<f64>,
    /// The axis that is up in the picture [default: against gravity if that is along x or z, else y]
    #[arg(long, value_name = "AXIS", value_enum, ignore_case = true)]
    up: Option<Axis>,
    /// What the bodies' colours show
    #[arg(long, alias = "color", value_name = "WHAT", value_enum, default_value_t)]
    colour: ColourBy,
    /// The speed, mass or load at the top of the colour scale [default: chosen from the scene]
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    ramp_top: Option<f64>,
    /// Mark contact points and normals
    #[arg(long)]
    pub contacts: bool,
    /// Which joints to draw: the ropes, rods and arms that are visible, or all, through the bodies
    #[arg(long, value_name = "WHICH", value_enum, default_value_t)]
    joints: ShownJoints,
    /// Draw walls solid, not as glass
    #[arg(long)]
    solid_walls: bool,
    /// Leave the grid off the floor
    #[arg(long)]
    pub no_grid: bool,
    /// Leave out the key to the colours, and a lesson's table
    #[arg(long)]
    pub no_legend: bool,
    /// Draw bounce, stack, plough or ice as any other scene, with no ruler, labels or table
    #[arg(long)]
    pub no_lesson: bool,
}

impl Look {
    /// Whether the camera's target, and its distance, were left to be chosen.
    pub fn leaves_open(&self) -> [bool; 2] {
        [self.target.is_none(), self.distance.is_none()]
    }

    /// The view that was asked for, with whatever was left out chosen to frame the simulation as it is now.
    pub fn view_of(&self, simulation: &mut Simulation, size: [u32; 2]) -> Outcome<View> {
        super::block_on(self.view_of_async(simulation, size))
    }

    pub async fn view_of_async(&self, simulation: &mut Simulation, size: [u32; 2]) -> Outcome<View> {
        let camera = self.turn(Camera::default().upright_in(simulation.world().settings().gravity));
        self.view_through(simulation.framing_async(camera, size).await?)
    }

    pub fn up(&self) -> Option<DVec3> {
        self.up.map(|axis| DVec3::AXES[axis as usize])
    }

    /// The camera with the angles that were asked for.
    pub fn turn(&self, mut camera: Camera) -> Camera {
        camera.up = self.up().unwrap_or(camera.up);
        camera.yaw = self.yaw.unwrap_or(camera.yaw);
        camera.pitch = self.pitch.unwrap_or(camera.pitch);
        camera.field_of_view = self.fov.unwrap_or(camera.field_of_view);
        camera
    }

    /// The view that was asked for, with the camera's own target and distance where none was.
    pub fn view_through(&self, mut camera: Camera) -> Outcome<View> {
        camera.target = self.target.unwrap_or(camera.target);
        camera.distance = self.distance.unwrap_or(camera.distance);
        let mut view = View::new(camera);
        (view.colouring, view.ramp_top, view.see_through_walls) =
            (self.colour.into(), self.ramp_top, !self.solid_walls);
        view.grid = !self.no_grid;
        view.joints = match self.joints {
            ShownJoints::None => JointDisplay::Hidden,
            ShownJoints::Visible => JointDisplay::Visible,
            ShownJoints::All => JointDisplay::All,
        };
        view.validate()?;
        Ok(view)
    }
}

/// Degrees in, radians out.
fn parse_angle(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let degrees = text.parse().ok().filter(|degrees| (low..=high).contains(degrees));
        degrees.map(f64::to_radians).ok_or(format!("give an angle from {low} to {high} degrees"))
    }
}

fn parse_point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
    point.map(DVec3::from).ok_or("give three numbers, as in 0,1.5,-2")
}

pub fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    match sides {
        Some([width @ 1..=65_535, height @ 1..=65_535]) if width * height <= 1 << 28 => Ok([width, height]),
        Some(_) => Err("each side must be from 1 to 65535 pixels, and the whole at most 268 million"),
        None => Err("give a width and a height in pixels, as in 1280x720"),
    }
}
