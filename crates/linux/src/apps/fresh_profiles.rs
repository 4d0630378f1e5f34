//! Settings for apps on a private desktop, where every start is a first one: no welcome pages, no calls home.

use std::io;
use std::path::Path;
use std::process::Command;

use tactum_desktop::LaunchPlan;

use super::program_name;

/// `config` is the desktop's own settings folder, which goes with it.
pub(super) fn prepare(command: &mut Command, plan: &LaunchPlan, config: &Path) -> io::Result<()> {
    let program = program_name(&plan.app.path.canonicalize()?);
    let names_a_profile =
        |arg: &String| ["p", "profile"].contains(&arg.trim_start_matches('-').to_lowercase().as_str());
    if program.starts_with("firefox") && !plan.request.args.iter().any(names_a_profile) {
        let profile = config.join("firefox");
        write_once(&profile.join("user.js"), include_str!("firefox.js"))?;
        // A release build otherwise ignores the setting that switches its remote settings off.
        command.arg("--profile").arg(profile).env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
        command.env("MOZ_CRASHREPORTER_DISABLE", "1");
    }
    // Whichever app comes first, since a file manager may start LibreOffice too.
    write_once(&config.join("libreoffice/4/user/registrymodifications.xcu"), include_str!("libreoffice.xcu"))
}

fn write_once(file: &Path, content: &str) -> io::Result<()> {
    file.parent().map(std::fs::create_dir_all).transpose()?;
    if file.exists() { Ok(()) } else { std::fs::write(file, content) }
}
