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

#[cfg(target_os = "linux")]
#[test]
fn tactum_on_a_private_desktop_finds_that_desktops_daemon() {
    let world = World::private();
    let status = Finished::of(&mut world.on_desktop(&[crate::harness::TACTUM, "desktop", "status", "--json"]));
    assert_eq!(status.json()["pid"], world.daemon_pid().unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn env_does_not_hand_out_the_daemons_own_variables() {
    let world = World::private();
    Finished::of(world.command(&["desktop", "env"]).env("API_KEY", "hunter2"));
    assert!(!world.run(&["desktop", "env"]).stdout.contains("hunter2"));
}

#[test]
fn an_image_is_written_to_the_file_that_the_reply_names() {
    let world = World::sim();
    world.done(&["open", "TextEdit"]);
    let file = world.done(&["screenshot"])["image_files"][0].as_str().unwrap().to_owned();
    assert!(std::fs::read(&file).unwrap().starts_with(b"\x89PNG"));
    std::fs::remove_file(file).unwrap();
}

#[test]
fn risk_answers_line_for_line_whatever_the_line_ends() {
    let rated = World::sim().run_with_input(&["risk", "--json"], "\u{feff}Delete account\r\n\r\nReset zoom");
    let rows: Vec<serde_json::Value> = rated.stdout.lines().map(|line| line.parse().unwrap()).collect();
    let pairs: Vec<_> = rows.iter().map(|row| (row["label"].as_str().unwrap(), row["level"] == "high")).collect();
    assert_eq!(pairs, [("Delete account", true), ("", false), ("Reset zoom", false)]);
}

#[test]
fn doctor_names_a_broken_config_and_exits_with_2() {
    let world = World::sim();
    assert_eq!(world.run(&["doctor"]).code, 0);
    world.configure("\nnonsense\n");
    let finished = world.run(&["doctor", "--json"]);
    let config = &finished.json()["checks"][0];
    assert_eq!((finished.code, &config["health"]), (2, &json!("broken")));
    assert!(config["detail"].as_str().unwrap().contains("line 2"), "{config}");
}

#[test]
fn the_self_test_passes_on_each_desktop() {
    let private = cfg!(target_os = "linux").then(World::private);
    for world in private.into_iter().chain([World::sim()]) {
        let report = world.cli(&["doctor", "--live"]);
        let verdict = report["checks"].as_array().unwrap().last().unwrap();
        assert!(verdict["name"] == "self-test" && verdict["health"] == "fine", "{report:#}");
    }
}

#[test]
fn the_demo_needs_no_other_program_and_leaves_nothing() {
    let world = World::sim();
    let demo = Finished::of(world.command(&["demo"]).env("PATH", "").env("TMPDIR", world.home()));
    assert_eq!(demo.code, 0, "{demo:?}");
    assert!(["btn_new_note", "needs_approval", "intact"].iter().all(|part| demo.stdout.contains(part)), "{demo:?}");
    assert_eq!(world.home().read_dir().unwrap().count(), 0);
}

#[test]
fn record_saves_a_tree_without_its_values_and_respects_forbidden_apps() {
    let world = World::sim();
    let recorded = world.run(&["record", "--window", "Notes"]);
    assert!(recorded.stdout.contains("New Note") && !recorded.stdout.contains("Coffee"), "{recorded:?}");
    world.configure("[apps]\nforbid = [\"Notes\"]\n");
    let refused = world.run(&["record", "--window", "Notes"]);
    assert!(refused.code == 1 && refused.stdout.is_empty() && !refused.stderr.contains("config.toml:"), "{refused:?}");
}
