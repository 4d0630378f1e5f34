//! Which processes host an agent, so that nothing they start can say yes for the person.

use crate::process::{self, Process};

const SHELLS: &[&str] =
    &["sh", "ash", "bash", "csh", "dash", "elvish", "fish", "ksh", "mksh", "nu", "pwsh", "tcsh", "zsh"];

/// They run a command for somebody else, who is the one that counts.
const LAUNCHERS: &[&str] = &[
    "bunx",
    "bwrap",
    "cargo",
    "dbus-run-session",
    "direnv",
    "disclaimer",
    "doas",
    "env",
    "flock",
    "just",
    "make",
    "mise",
    "nice",
    "nohup",
    "npm",
    "npx",
    "pipx",
    "pnpm",
    "runuser",
    "sandbox-exec",
    "script",
    "setsid",
    "stdbuf",
    "strace",
    "su",
    "sudo",
    "time",
    "timeout",
    "uv",
    "uvx",
    "watch",
    "xargs",
    "yarn",
];

/// They start the person's own terminals too, so they never count as a host.
const SESSION_KEEPERS: &[&str] = &[
    "alacritty",
    "cinnamon",
    "cron",
    "foot",
    "ghostty",
    "gnome-shell",
    "gnome-terminal-server",
    "hyprland",
    "i3",
    "init",
    "iterm2",
    "kgx",
    "kitty",
    "konsole",
    "launchd",
    "login",
    "lxterminal",
    "mate-terminal",
    "openbox",
    "plasmashell",
    "ptyxis-agent",
    "qterminal",
    "screen",
    "sshd",
    "sshd-session",
    "sway",
    "systemd",
    "terminal",
    "tilix",
    "tmux",
    "wezterm-gui",
    "xfce4-panel",
    "xfce4-session",
    "xfce4-terminal",
    "xterm",
    "zellij",
];

/// A shell's options whose next word is their value, and so no script.
const OPTIONS_WITH_VALUE: &[&str] = &["-o", "-O", "-C", "--rcfile", "--init-file", "--init-command"];

/// Where a client's calls come from.
#[derive(Debug, PartialEq)]
pub(crate) struct Origin {
    /// The agent's host, or else the whole job that a shell or the session started.
    pub host: Process,
    /// The interactive shell at which the call was typed, by a person or by an agent.
    pub shell: Option<Process>,
}

impl Origin {
    pub fn of(lineage: &[Process]) -> Option<Self> {
        Self::with_arguments(lineage, |process| process::arguments(process.pid))
    }

    fn with_arguments(lineage: &[Process], arguments_of: impl Fn(&Process) -> Vec<String>) -> Option<Self> {
        let (mut job, ancestors) = lineage.split_first()?;
        for ancestor in ancestors {
            let arguments = arguments_of(ancestor);
            let name = program_name(arguments.first().unwrap_or(&ancestor.name));
            let is_shell = SHELLS.contains(&&*name);
            if is_shell && ancestor.leads_terminal_job && !runs_script(&arguments) {
                return Some(Self { host: job.clone(), shell: Some(ancestor.clone()) });
            }
            if ancestor.pid == 1 || SESSION_KEEPERS.contains(&&*name) {
                break;
            }
            job = ancestor;
            if !is_shell && !LAUNCHERS.contains(&&*name) {
                break;
            }
        }
        Some(Self { host: job.clone(), shell: None })
    }
}

/// From `/bin/bash`, a login shell's `-bash`, or a title such as `sshd: ann@pts/0`.
fn program_name(first_argument: &str) -> String {
    let is_path = first_argument.trim_start_matches('-').starts_with(['/', '.']);
    let file = if is_path { first_argument.rsplit('/').next() } else { Some(first_argument) };
    file.and_then(|file| file.trim_start_matches('-').split([' ', ':']).next()).unwrap_or_default().to_lowercase()
}

/// A command after `-c` and a script's path are both operands, which an interactive shell has none of.
fn runs_script(arguments: &[String]) -> bool {
    arguments.windows(2).any(|pair| !pair[1].starts_with(['-', '+']) && !OPTIONS_WITH_VALUE.contains(&&*pair[0]))
}

/// What one daemon has learnt of its clients' origins.
#[derive(Default)]
pub(crate) struct Hosts {
    hosts: Vec<Process>,
    /// Interactive shells, each with an approval that was asked for from it.
    shells: Vec<(Process, String)>,
    /// Granted windows, each with the lineage of whoever granted it.
    grants: Vec<(u64, Vec<Process>)>,
}

impl Hosts {
    /// Returns the windows that this host had granted to itself before it was known.
    pub fn note_host(&mut self, host: &Process) -> Vec<u64> {
        if self.hosts.iter().any(|known| known.is(host)) {
            return Vec::new();
        }
        self.hosts.retain(Process::is_running);
        self.hosts.push(host.clone());
        let is_own = |(_, granter): &mut (u64, Vec<Process>)| granter.iter().any(|process| process.is(host));
        self.grants.extract_if(.., is_own).map(|(window, _)| window).collect()
    }

    pub fn note_held_at(&mut self, shell: &Process, approval: &str, waiting: &[String]) {
        self.shells.retain(|(_, earlier)| earlier != approval && waiting.contains(earlier));
        self.shells.push((shell.clone(), approval.into()));
    }

    pub fn note_grant(&mut self, window: u64, granter: &[Process]) {
        self.grants.retain(|(granted, _)| *granted != window);
        self.grants.push((window, granter.into()));
    }

    /// The host that `lineage` descends from. A shell counts only while an approval from it is `waiting`, so that a
    /// person who has tried a command there can still approve an agent's step.
    pub fn host_of<'a>(&self, lineage: &'a [Process], waiting: &[String]) -> Option<&'a Process> {
        let shells = self.shells.iter().filter(|(_, approval)| waiting.contains(approval)).map(|(shell, _)| shell);
        let barred: Vec<_> = self.hosts.iter().chain(shells).collect();
        lineage.iter().find(|process| barred.iter().any(|host| host.is(process)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Command lines from the client up, with pids from 10. A `*` marks the leader of a job on a terminal.
    fn origin(commands: &[&str]) -> (u32, Option<u32>) {
        let process = |(command, pid): (&&str, u32)| Process {
            pid,
            name: command.trim_start_matches('*').into(),
            leads_terminal_job: command.starts_with('*'),
            ..Process::default()
        };
        let lineage: Vec<_> = commands.iter().zip(10..).map(process).collect();
        let origin =
            Origin::with_arguments(&lineage, |process| process.name.split(' ').map(Into::into).collect()).unwrap();
        (origin.host.pid, origin.shell.map(|shell| shell.pid))
    }

    #[test]
    fn wrappers_are_looked_through() {
        let lineage = ["tactum", "timeout 5 tactum", "/bin/bash -lc tactum", "npm exec", "*node agent.js", "*-zsh"];
        assert_eq!(origin(&lineage), (14, None));
    }

    #[test]
    fn a_shell_fed_by_a_pipe_is_a_wrapper() {
        assert_eq!(origin(&["tactum", "bash", "*agent", "*bash"]), (12, None));
    }

    #[test]
    fn a_call_typed_at_a_shell_stops_there() {
        assert_eq!(origin(&["*tactum", "*-bash", "an-unknown-terminal"]), (10, Some(11)));
        assert_eq!(origin(&["*tactum", "*/usr/bin/bash --init-file /x.sh", "code"]), (10, Some(11)));
        assert_eq!(origin(&["tactum", "*/bin/sh ./agent.sh", "*zsh -il", "tmux: server"]), (11, Some(12)));
    }

    #[test]
    fn a_terminal_that_runs_a_script_is_no_host() {
        assert_eq!(origin(&["tactum", "*sh -c tactum", "tmux new"]), (11, None));
        assert_eq!(origin(&["tactum", "bash -c tactum", "sshd: ann@pts/0"]), (11, None));
    }

    #[test]
    fn a_reused_pid_is_no_host() {
        let mut hosts = Hosts::default();
        let host = Process { pid: 10, started: 1, ..Process::default() };
        hosts.note_host(&host);
        assert!(hosts.host_of(&[Process { started: 2, ..host.clone() }], &[]).is_none());
        assert!(hosts.host_of(&[host], &[]).is_some());
    }
}
