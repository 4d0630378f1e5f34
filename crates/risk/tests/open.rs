//! Opening apps, files and addresses.

use tactum_risk::{AppName, Open, Policy};

fn holds(open: Open) -> bool {
    Policy::default().rate_open(&open).is_high()
}

/// An installed app with the arguments that follow its name.
fn holds_launch(command: &str) -> bool {
    let words: Vec<String> = command.split(' ').map(String::from).collect();
    holds(Open { app: Some(&AppName::new("", &words[0])), installed: true, args: &words[1..], ..Open::default() })
}

#[test]
fn installed_apps_with_ordinary_arguments() {
    for command in [
        "xterm",
        "xfce4-terminal --title Build --working-directory=/tmp",
        "mousepad /tmp/setup.sh",
        "gvim +12 notes.txt",
        "soffice --calc --norestore -env:UserInstallation=file:///tmp/profile book.ods",
        "chromium --user-data-dir=/tmp/p --no-sandbox --no-first-run --disable-gpu --app=http://localhost:8000/",
        "chromium --force-renderer-accessibility file:///tmp/page.html localhost:8000",
    ] {
        assert!(!holds_launch(command), "{command}");
    }
}

#[test]
fn arguments_that_run_a_command() {
    for command in [
        "xterm -e ls",
        "gnome-terminal -- ls",
        "kitty ls",
        "xfce4-terminal --command=ls",
        "chromium --renderer-cmd-prefix=ls",
        "chromium -gpu-launcher=ls",
        "chromium --app=javascript:1",
        "soffice macro:///Standard.Module1.Main",
        "soffice vnd.sun.star.script:a.b?language=Basic",
        "gvim +!ls",
        "emacs --eval (ls)",
        "thunar /tmp/setup.sh",
    ] {
        assert!(holds_launch(command), "{command}");
    }
}

#[test]
fn programs_that_are_not_apps() {
    assert!(holds(Open { program: Some("/tmp/tool"), ..Open::default() }));
    for program in ["/bin/bash", "python3.11", "osascript"] {
        assert!(holds(Open { program: Some(program), installed: true, ..Open::default() }), "{program}");
    }
}

#[test]
fn files() {
    let holds_file = |path, path_is_executable| holds(Open { path: Some(path), path_is_executable, ..Open::default() });
    for path in ["/a/b.sh", "/a/B.DESKTOP", "/a/b.deb", "/a/b.pkg", "/a/b.command", "/a/B.app/"] {
        assert!(holds_file(path, false), "{path}");
    }
    assert!(holds_file("/a/tool", true));
    assert!(!holds_file("/a/b.pdf", true) && !holds_file("/a.sh/notes", false) && !holds_file("/a/b:c.txt", false));
}

#[test]
fn addresses() {
    let holds_url = |url: &&str| holds(Open { url: Some(url), ..Open::default() });
    assert!(
        !["https://example.com/install.sh", "about:blank", "example.com", "file:///a/b.html"].iter().any(holds_url)
    );
    assert!(["javascript:1", " Java\tScript:1", "ssh://host", "apt:sl", "file:///a/b%2Esh?x"].iter().all(holds_url));
}
