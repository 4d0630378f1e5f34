//! When a daemon starts, who shares it, and how it ends.

use std::collections::HashSet;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Finished, Generation, Mcp, TACTUM, World, eventually, is_running, signal};

fn wait_for_end(pid: u32) {
    eventually("the daemon ends", || (!is_running(pid)).then_some(()));
}

/// The pids of the processes whose arguments hold `words`.
fn processes_with(world: &World, words: &str) -> HashSet<u32> {
    let table = Finished::of(world.program("ps").args(["-A", "-ww", "-o", "pid=,args="])).stdout;
    let pid = |line: &str| line.split_whitespace().next().unwrap().parse().unwrap();
    table.lines().filter(|line| line.contains(words)).map(pid).collect()
}

#[test]
fn clients_that_start_together_get_one_daemon() {
    let world = World::sim();
    let desktop = format!("sim:race{}", std::process::id());
    let start = |_| world.command(&["list", "--desktop", &desktop]).stdout(Stdio::null()).spawn().unwrap();
    let clients: Vec<_> = (0..8).map(start).collect();
    let all_served = clients.into_iter().all(|mut client| client.wait().unwrap().success());
    let daemons = processes_with(&world, &format!("daemon --desktop {desktop}"));
    world.run(&["desktop", "stop", "--desktop", &desktop]);
    assert!(all_served);
    assert_eq!(daemons.len(), 1);
}

#[test]
fn a_stripped_environment_finds_the_daemon_and_other_folders_do_not() {
    let world = World::sim();
    Finished::of(world.command(&["list"]).env("XDG_RUNTIME_DIR", world.home()).env("TMPDIR", world.home()));
    assert!(world.daemon_pid().is_some());
    assert_eq!(world.run(&["desktop", "status", "--desktop", "sim:other"]).code, 1);
    let other = if cfg!(target_os = "linux") { "XDG_STATE_HOME" } else { "HOME" };
    assert_eq!(Finished::of(world.command(&["desktop", "status"]).env(other, world.home().join("elsewhere"))).code, 1);
}

#[test]
fn a_home_too_long_for_a_socket_address_works() {
    let world = World::sim();
    let home = world.home().join("long".repeat(50));
    std::fs::create_dir(&home).unwrap();
    let run = |words| Finished::of(world.command(words).env("HOME", &home));
    let listed = run(&["list"]);
    run(&["desktop", "stop"]);
    assert_eq!(listed.code, 0, "{listed:?}");
}

#[test]
fn a_daemon_that_only_mcp_clients_used_ends_with_the_last() {
    let world = World::sim();
    let (mut first, mut second) = (world.mcp(), world.mcp());
    first.call("list", json!({}));
    second.call("list", json!({}));
    let pid = world.daemon_pid().unwrap();
    assert_eq!(first.close(), Some(0));
    second.call("list", json!({}));
    assert_eq!(world.daemon_pid(), Some(pid));
    drop(second);
    wait_for_end(pid);
}

#[test]
fn an_idle_daemon_leaves_but_not_with_a_client_attached() {
    let world = World::sim();
    let mut server = world.command(&["mcp", "--json"]);
    server.env("TACTUM_IDLE_SECONDS", "0");
    let mut attached = Mcp::start(server, Generation::Handshake, json!({}));
    attached.call("list", json!({}));
    let pid = world.daemon_pid().unwrap();
    world.done(&["list"]);
    attached.call("list", json!({}));
    assert_eq!(world.daemon_pid(), Some(pid));
    attached.close();
    wait_for_end(pid);
}

#[test]
fn a_daemon_whose_program_was_replaced_makes_way_once_it_is_unused() {
    let world = World::sim();
    let program = world.home().join("tactum");
    // `cp` writes it, since a file that this process had open for writing could be too busy to run.
    let install = || {
        let script = r#"cp "$0" tactum.new && mv tactum.new tactum"#;
        assert_eq!(Finished::of(world.program("sh").args(["-c", script, TACTUM])).code, 0);
    };
    let list = || assert_eq!(Finished::of(world.program(&program).arg("list")).code, 0);
    install();
    list();
    let old = world.daemon_pid().unwrap();
    let mut attached = world.mcp();
    attached.call("list", json!({}));
    install();
    list();
    assert_eq!(world.daemon_pid(), Some(old));
    attached.close();
    wait_for_end(old);
    list();
}

#[test]
fn a_call_whose_daemon_dies_fails_and_the_next_gets_a_new_one() {
    let world = World::sim();
    let mut mcp = world.mcp();
    let waiting = mcp.begin_endless_wait(&world);
    let pid = world.daemon_pid().unwrap();
    signal(pid, Signal::KILL);
    let reply = Mcp::reply_in(&mcp.result(waiting));
    assert!(reply["outcome"] == "failed" && reply["message"].as_str().unwrap().contains("may or may not"), "{reply}");
    assert_eq!(mcp.call("list", json!({}))["outcome"], "done");
    assert_ne!(world.daemon_pid(), Some(pid));
}

#[test]
fn a_daemon_that_died_between_calls_is_replaced() {
    let world = World::sim();
    let mut mcp = world.mcp();
    mcp.call("list", json!({}));
    let pid = world.daemon_pid().unwrap();
    signal(pid, Signal::KILL);
    wait_for_end(pid);
    assert_eq!(mcp.call("list", json!({}))["outcome"], "done");
}

#[test]
fn a_dropped_connection_cancels_its_call() {
    let world = World::sim();
    let mut mcp = world.mcp();
    mcp.begin_endless_wait(&world);
    let pid = world.daemon_pid().unwrap();
    drop(mcp);
    // A client counts as attached until its calls have ended.
    wait_for_end(pid);
}

#[test]
fn a_broken_config_stops_the_server_with_its_line() {
    let world = World::sim();
    world.configure("# mine\n\nread_only = maybe\n");
    let server = world.run(&["mcp"]);
    assert!(
        server.code != 0 && server.stderr.contains("config.toml") && server.stderr.contains("line 3"),
        "{server:?}"
    );
    let reply: Value = world.cli(&["list"]);
    assert!(reply["outcome"] == "failed" && reply["message"].as_str().unwrap().contains("line 3"), "{reply}");
    assert_eq!(world.daemon_pid(), None);
}

#[cfg(target_os = "linux")]
mod private_desktop {
    use super::*;

    fn children(world: &World, parent: u32) -> Vec<u32> {
        let table = Finished::of(world.program("ps").args(["-o", "pid=", "--ppid", &parent.to_string()])).stdout;
        let direct: Vec<u32> = table.split_whitespace().map(|pid| pid.parse().unwrap()).collect();
        direct.iter().flat_map(|child| children(world, *child)).chain(direct.clone()).collect()
    }

    #[test]
    fn sigterm_leaves_no_process_behind() {
        let world = World::private();
        world.done(&["list"]);
        let daemon = world.daemon_pid().unwrap();
        let started = children(&world, daemon);
        assert!(!started.is_empty());
        signal(daemon, Signal::TERM);
        started.into_iter().chain([daemon]).for_each(wait_for_end);
    }

    #[test]
    fn a_host_that_strips_the_environment_still_gets_its_live_desktop() {
        let world = World::private();
        crate::harness::Shredder::start(&world);
        let host = r#"env -i HOME="$HOME" TACTUM_IDLE_SECONDS=0 "$0" list --json; exit"#;
        let listed = Finished::of(&mut world.on_desktop(&["sh", "-c", host, TACTUM])).json();
        assert_eq!(listed["windows"][0]["title"], "Shredder", "{listed}");
    }

    #[test]
    fn without_a_display_a_call_names_the_way_out() {
        let finished =
            Finished::of(World::private().command(&["list", "--desktop=live"]).env("TACTUM_IDLE_SECONDS", "0"));
        assert!(finished.code == 1 && finished.stdout.contains("--desktop private"), "{finished:?}");
    }

    #[test]
    fn named_desktops_run_side_by_side() {
        let world = World::private();
        let display = |desktop| world.cli(&["desktop", "env", "--desktop", desktop])["DISPLAY"].clone();
        let displays = [display("private"), display("private:second"), display("private:second")];
        world.run(&["desktop", "stop", "--desktop", "private:second"]);
        assert!(displays[0] != displays[1] && displays[1] == displays[2], "{displays:?}");
    }

    #[test]
    fn an_idle_daemon_goes_to_sleep() {
        let world = World::private();
        world.done(&["list"]);
        let threads = format!("/proc/{}/task", world.daemon_pid().unwrap());
        let wakeups = || -> Vec<String> {
            let status = |thread: std::fs::DirEntry| std::fs::read_to_string(thread.path().join("status")).ok();
            let all: String = std::fs::read_dir(&threads).unwrap().flatten().filter_map(status).collect();
            all.lines().filter(|line| line.contains("ctxt_switches")).map(Into::into).collect()
        };
        eventually("no thread of the daemon wakes for two seconds", || {
            let before = wakeups();
            std::thread::sleep(std::time::Duration::from_secs(2));
            (wakeups() == before).then_some(())
        });
    }
}
