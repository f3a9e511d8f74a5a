//! The keys of the page's address, which are the arguments of `tumble view`.

use clap::{CommandFactory, Parser};
use tumble::scene::BUILT_INS;
use tumble::viewer::Args;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
struct Address {
    #[command(flatten)]
    args: Args,
}

/// A key that is unknown or has a bad value is left out with a warning. Mail and classroom software add keys of their
/// own, and a pupil should still see the experiment.
pub fn arguments(keys: &[(String, String)]) -> Args {
    let (mut accepted, mut args) = (Vec::new(), Args::default());
    for (key, value) in keys {
        match argument(key, value).and_then(|new| Ok((parse(accepted.iter().chain([&new]))?, new))) {
            Ok((parsed, new)) => {
                args = parsed;
                accepted.push(new);
            }
            Err(problem) => log::warn!("`{key}` in the page's address is left out: {problem}"),
        }
    }
    args
}

fn argument(key: &str, value: &str) -> Result<String, String> {
    let command = Address::command();
    let is_option = command.get_arguments().any(|option| option.get_long() == Some(key));
    match (key, value) {
        ("scene", name) if name.contains(['.', '/', '\\']) || name.starts_with('-') => {
            let names: Vec<_> = BUILT_INS.iter().map(|scene| scene.name).collect();
            Err(format!("a link can name only a built-in scene ({}). Drop a file on the page", names.join(", ")))
        }
        ("scene", name) => Ok(name.trim().into()),
        ("size", _) => Err("the viewer always fills the page".into()),
        _ if !is_option => Err("it is no option of the viewer".into()),
        (_, "") => Ok(format!("--{key}")),
        _ => Ok(format!("--{key}={value}")),
    }
}

/// Of clap's message, the part before the advice on using a command line.
fn parse<'a>(arguments: impl Iterator<Item = &'a String>) -> Result<Args, String> {
    Address::try_parse_from(arguments).map(|address| address.args).map_err(|error| {
        let text = error.to_string();
        let cause = text.trim_start_matches("error:").split("\n\n").next().unwrap_or_default();
        cause.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}
