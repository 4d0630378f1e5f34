//! The command line of the tools.

use serde_json::json;

use crate::harness::{Finished, World};

#[test]
fn a_wrong_argument_exits_with_2_and_starts_nothing() {
    let world = World::sim();
    let plain = world.run(&["click", "--tagret", "Save"]);
    assert_eq!(plain.code, 2);
    assert!(plain.stdout.starts_with("invalid: ") && plain.stdout.contains("Did you mean target?"), "{plain:?}");
    for words in [["click", "--count", "two", "--json"], ["--json", "click", "--count", "two"]] {
        let finished = world.run(&words);
        assert_eq!((finished.code, &finished.json()["outcome"]), (2, &json!("invalid")));
    }
    assert_eq!(world.daemon_pid(), None);
}

#[test]
fn a_misspelt_tool_command_or_desktop_is_named() {
    let world = World::sim();
    for (words, hint) in
        [(&["obsrve"][..], "observe?"), (&["desktpo"], "desktop?"), (&["list", "--desktop=x"], "private")]
    {
        let reply = world.cli(words);
        assert!(reply["outcome"] == "invalid" && reply["message"].as_str().unwrap().contains(hint), "{reply}");
    }
}

#[test]
fn help_names_the_tools_and_their_flags() {
    let world = World::sim();
    let overview = world.run(&["--help"]).stdout;
    assert!(tactum_tools::TOOLS.iter().all(|tool| overview.contains(&format!("\n  {} ", tool.name))), "{overview}");
    assert!(world.run(&["wait", "--help"]).stdout.contains("--timeout-ms"));
    assert_eq!(world.run(&["help", "wait"]).stdout, world.run(&["wait", "-h"]).stdout);
}

#[test]
fn steps_on_stdin_are_checked_before_any_runs() {
    let finished = World::sim().run_with_input(&["run", "-"], r#"[{"tool":"list"},{"tool":"set","target":"a"}]"#);
    assert!(finished.code == 2 && finished.stdout.contains("step 2: `value` is missing"), "{finished:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn exec_and_env_lead_to_the_same_private_display() {
    let world = World::private();
    let display = Finished::of(&mut world.on_desktop(&["printenv", "DISPLAY"])).stdout;
    assert!(display.starts_with(':'), "{display}");
    let script = r#"eval "$("$0" desktop env)"; echo "$DISPLAY${WAYLAND_DISPLAY:-}""#;
    let mut shell = world.program("sh");
    shell.args(["-c", script, crate::harness::TACTUM]).env("WAYLAND_DISPLAY", "the-callers-own");
    assert_eq!(Finished::of(&mut shell).stdout, display);
}
