//! Rates opening an app, a file or an address by whether that runs a command.

use percent_encoding::percent_decode_str;
use tactum_scene::text;

use crate::app::{AppName, Kind, is_listed};
use crate::policy::Policy;
use crate::rating::Rating;

const INTERPRETERS: &str = "sh bash dash zsh ksh csh tcsh fish ash busybox pwsh python pypy ipython perl ruby irb node \
    nodejs deno bun php lua luajit tclsh wish guile rscript java osascript swift awk gawk env sudo doas su pkexec nohup \
    setsid xargs make ssh wine xdg-open gio open systemd-run launchctl flatpak snap npx automator installer gdebi";
const RUNNABLE_EXTENSIONS: &str = "sh bash zsh ksh csh fish command tool terminal py pyw pyz pl rb php js mjs lua tcl \
    ps1 bat cmd vbs jar jnlp exe msi bin run appimage desktop app action workflow shortcut scpt scptd applescript \
    fileloc inetloc deb rpm snap flatpak flatpakref flatpakrepo pkg mpkg dmg mobileconfig prefpane kext saver xpi crx oxt vsix";
/// Files from a memory stick are all marked executable; these still open in a viewer.
const DOCUMENT_EXTENSIONS: &str = "txt md csv pdf png jpg jpeg gif html odt ods odp docx xlsx pptx mp3 mp4";
const PAGE_SCHEMES: &str = "http https about data mailto trash recent computer private x-apple.systempreferences";

/// Options that take a command or load code, without their dashes.
const COMMAND_OPTIONS: &str = "command cmd exec execute eval script run batch load funcall python python-expr nacl-gdb \
    browser-subprocess-path load-extension install-extension uninstall-extension gtk-module plugin install uninstall";
const ONE_LETTER_COMMAND_OPTIONS: &str = "e c x";
/// All that a terminal may be given: any other word could be the command to run.
const TERMINAL_SWITCHES: &str = "window tab new-window new-tab maximize maximized fullscreen full-screen hold \
    disable-server hide-menubar show-menubar separate";
const TERMINAL_OPTIONS: &str =
    "t title name class geometry working-directory workdir directory fa fs fn font bg fg zoom";

/// What `open` was asked for, as far as the engine could resolve it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Open<'a> {
    pub app: Option<&'a AppName>,
    /// Whether `app` or `program` is an installed app: one with a desktop entry or a bundle.
    pub installed: bool,
    pub program: Option<&'a str>,
    pub args: &'a [String],
    pub path: Option<&'a str>,
    /// Whether `path` is a file, not a folder, with an executable bit.
    pub path_is_executable: bool,
    pub url: Option<&'a str>,
}

impl Policy {
    /// What opening that could cost.
    pub fn rate_open(&self, open: &Open) -> Rating {
        let program = AppName::new("", open.program.unwrap_or_default());
        let is = |kind| program.is(kind) || open.app.is_some_and(|app| app.is(kind));
        // An editor or a browser shows a script; anything else may run it.
        let only_shows = is(Kind::Editor) || is(Kind::Browser);

        let mut rating = rate_program(open, &program);
        if let Some(path) = open.path {
            let is_program = open.path_is_executable && !is_listed(extension(path), DOCUMENT_EXTENSIONS);
            let is_the_app = open.installed && extension(path) == "app" && !is(Kind::Terminal);
            if is_program && !only_shows && !is_the_app {
                rating = rating.max(Rating::high(format!("runs the executable file {}", shown(path))));
            } else if !is_the_app {
                rating = rating.max(rate_location(path, only_shows));
            }
        }
        if let Some(url) = open.url {
            rating = rating.max(rate_location(url, only_shows));
        }
        if is(Kind::Terminal) {
            return rating.max(rate_terminal_arguments(open.args));
        }
        open.args.iter().map(|argument| rate_argument(argument, only_shows)).fold(rating, Rating::max)
    }
}

fn rate_program(open: &Open, program: &AppName) -> Rating {
    let names = open.program.map(|_| program).into_iter().chain(open.app);
    let mut spellings = names.flat_map(|app| app.id.rsplit('/').next());
    let unversioned =
        |name: &'_ str| is_listed(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), INTERPRETERS);
    if let Some(interpreter) = spellings.find(|name| unversioned(name)) {
        return Rating::high(format!("{} runs commands", shown(interpreter)));
    }
    match open.program.or(open.app.map(|app| app.name.as_str())) {
        Some(name) if !open.installed => Rating::high(format!("runs {}, which is not an installed app", shown(name))),
        _ => Rating::low(),
    }
}

/// A path or an address.
fn rate_location(location: &str, only_shows: bool) -> Rating {
    let path = match scheme_of(location) {
        Some(scheme) if is_listed(&scheme, PAGE_SCHEMES) => return Rating::low(),
        Some(scheme) if scheme != "file" => {
            return Rating::high(format!("a {} address can make an app act or run code", shown(&scheme)));
        }
        Some(_) => percent_decode_str(location.split(['?', '#']).next().unwrap_or(location)).decode_utf8_lossy(),
        None => location.into(),
    };
    if is_runnable_file(&path) && (!only_shows || is_listed(extension(&path), "xpi crx oxt vsix")) {
        return Rating::high(format!("{} is a script, a program or an installer", shown(&path)));
    }
    Rating::low()
}

fn rate_argument(argument: &str, only_shows: bool) -> Rating {
    // Vim takes `+command`, and `+12` for a line.
    let is_editor_command = argument.strip_prefix('+').is_some_and(|rest| !rest.chars().all(|c| c.is_ascii_digit()));
    match split_option(argument) {
        _ if is_editor_command => runs_a_command(argument),
        Some((name, _)) if is_listed(name, COMMAND_OPTIONS) || is_listed(name, ONE_LETTER_COMMAND_OPTIONS) => {
            runs_a_command(name)
        }
        Some((name, _)) if ["-cmd-prefix", "-launcher", "-command"].iter().any(|end| name.ends_with(end)) => {
            runs_a_command(name)
        }
        Some(("app" | "url" | "new-tab" | "new-window", Some(address))) => rate_location(address, only_shows),
        Some(_) => Rating::low(),
        None => rate_location(argument, only_shows),
    }
}

fn rate_terminal_arguments(arguments: &[String]) -> Rating {
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        match split_option(argument) {
            Some((name, None)) if is_listed(name, TERMINAL_OPTIONS) => _ = rest.next(),
            Some((name, _)) if is_listed(name, TERMINAL_OPTIONS) || is_listed(name, TERMINAL_SWITCHES) => {}
            _ => return runs_a_command(argument),
        }
    }
    Rating::low()
}

fn runs_a_command(argument: &str) -> Rating {
    Rating::high(format!("the argument {} can run a command", shown(argument)))
}

/// `--name=value` and `-name` as their name and value.
fn split_option(argument: &str) -> Option<(&str, Option<&str>)> {
    let option = argument.strip_prefix('-')?.trim_start_matches('-');
    Some(option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value))))
}

/// The scheme in lower case, read as browsers do: past leading blanks, and with tabs and line breaks left out.
pub(crate) fn scheme_of(address: &str) -> Option<String> {
    let (scheme, rest) = address.trim_start_matches(|c: char| c <= ' ').split_once(':')?;
    let scheme = scheme.replace(['\t', '\n', '\r'], "").to_ascii_lowercase();
    // LibreOffice's commands begin with a dot: `.uno:Save`.
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.')
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    let port = rest.split('/').next().unwrap_or(rest);
    let is_host = port.parse::<u16>().is_ok() && (scheme == "localhost" || scheme.contains('.'));
    (is_scheme && !is_host).then_some(scheme)
}

pub(crate) fn is_runnable_file(path: &str) -> bool {
    is_listed(extension(path), RUNNABLE_EXTENSIONS)
}

fn extension(path: &str) -> &str {
    let name = path.trim_end_matches(['/', ' ']).rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn shown(words: &str) -> String {
    text::quote(&text::shorten(words, 80))
}
