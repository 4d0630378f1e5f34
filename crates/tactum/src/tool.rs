//! `tactum TOOL …`: one call of a tool from a shell.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tactum_daemon::protocol::{Caller, Picture, Rendered, Role};
use tactum_daemon::{Daemon, Folders};
use tactum_desktop::Cancel;
use tactum_engine::reply::Outcome;
use tactum_engine::request::Request;
use tactum_scene::text::{nearest, quote, shorten};
use tactum_tools::{TOOLS, Tool, flags, reference};

use crate::output::{exit_code, say};
use crate::{Invalid, Options, command_line};

/// How many image files are kept before the oldest go.
const IMAGES_KEPT: usize = 200;

pub fn run(mut options: Options, words: Vec<OsString>) -> Result<ExitCode> {
    let wants_json = options.json || words.iter().any(|word| word == "--json");
    let Ok(words) = words.into_iter().map(OsString::into_string).collect::<Result<Vec<_>, _>>() else {
        return print(Rendered::refusal(Outcome::Invalid, "an argument is not UTF-8", wants_json), wants_json);
    };
    let Some(tool) = Tool::named(&words[0]) else {
        return match words[0].as_str() {
            "help" => help(words.get(1)),
            unknown => print(Rendered::refusal(Outcome::Invalid, no_such_command(unknown), wants_json), wants_json),
        };
    };
    let invocation = flags::parse(tool, &words[1..], &mut std::io::stdin());
    if invocation.help {
        return help(words.first());
    }
    options.json |= invocation.json;
    options.desktop = invocation.desktop.or(options.desktop);
    let request = invocation.arguments.and_then(|arguments| tactum_tools::request(tool.name, arguments));
    let reply = match request.map_err(Invalid).and_then(|request| Ok((request, options.choice()?))) {
        Ok((request, choice)) => {
            Daemon::new(choice, Role::Cli).call(&caller("cli", options.json), request, &Cancel::default())
        }
        Err(fault) => Rendered::refusal(Outcome::Invalid, fault, options.json),
    };
    print(reply, options.json)
}

/// This process as a caller. `TACTUM_AGENT` overrides the agent's name.
pub fn caller(agent: &str, json: bool) -> Caller {
    let named = std::env::var("TACTUM_AGENT").ok().filter(|name| !name.is_empty());
    let working_dir = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned().into();
    Caller { agent: named.unwrap_or_else(|| agent.into()), working_dir, json, ..Caller::default() }
}

/// A request that Tactum makes of itself, checked like any other.
pub fn request(tool: &str, arguments: Value) -> Result<Request> {
    tactum_tools::request(tool, serde_json::from_value(arguments)?).map_err(anyhow::Error::msg)
}

fn help(topic: Option<&String>) -> Result<ExitCode> {
    let mut commands = command_line();
    commands.build();
    say(match topic.map(|name| (name, Tool::named(name))) {
        None => commands.render_help().to_string(),
        Some((_, Some(tool))) => reference::help(tool),
        Some((name, None)) => {
            commands.find_subcommand_mut(name).ok_or_else(|| Invalid(no_such_command(name)))?.render_help().to_string()
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

fn no_such_command(name: &str) -> String {
    let (name, commands) = (shorten(name, 60), command_line());
    let commands = commands.get_subcommands().filter(|command| !command.is_hide_set()).map(clap::Command::get_name);
    let near = nearest(&name, commands.chain(TOOLS.iter().map(|tool| -> &str { tool.name })));
    let hint = near.map(|near| format!(" Did you mean {near}?")).unwrap_or_default();
    format!("there is no tool or command {}.{hint} `tactum --help` lists them", quote(&name))
}

fn print(reply: Rendered, json: bool) -> Result<ExitCode> {
    let files = reply.images.iter().map(save).collect::<Result<Vec<_>>>().context("cannot write the image")?;
    if json && !files.is_empty() {
        let mut object: Value = serde_json::from_str(&reply.text)?;
        object["image_files"] = json!(files);
        say(object)?;
    } else {
        say(reply.text.trim_end_matches('\n'))?;
        files.iter().try_for_each(|file| say(format_args!("image file: {}", file.display())))?;
    }
    Ok(exit_code(reply.outcome))
}

fn save(image: &Picture) -> Result<PathBuf> {
    let folder = Folders::of_user()?.scratch("images")?;
    drop_old_images(&folder)?;
    let suffix = image.mime_type.replace("image/", ".");
    let (mut file, path) = tempfile::Builder::new().prefix("").suffix(&suffix).tempfile_in(folder)?.keep()?;
    file.write_all(&BASE64_STANDARD.decode(&image.base64)?)?;
    Ok(path)
}

fn drop_old_images(folder: &Path) -> Result<()> {
    let dated = |entry: std::fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
    let mut images: Vec<_> = folder.read_dir()?.flatten().filter_map(dated).collect();
    images.sort();
    images.iter().rev().skip(IMAGES_KEPT).for_each(|(_, path)| _ = std::fs::remove_file(path));
    Ok(())
}
