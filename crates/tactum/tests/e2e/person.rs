//! The person's commands, and who counts as a person.

use std::io::{Read, Write};

use serde_json::{Value, json};
use tactum_consent::TITLE_MARK;

use crate::harness::{Finished, Generation, Mcp, Shredder, TACTUM, Terminal, World, eventually, is_running};

fn held_click() -> (World, Shredder, Value, String) {
    let world = World::private();
    let shredder = Shredder::start(&world);
    let finished = world.run(&[Shredder::CLICK, &["--json"]].concat());
    let held = finished.json();
    assert_eq!((finished.code, &held["outcome"]), (3, &json!("needs_approval")), "{held:#}");
    let id = held["approval"]["id"].as_str().unwrap().to_owned();
    (world, shredder, held, id)
}

fn verdicts(world: &World) -> Vec<String> {
    let steps = world.run(&["journal", "export"]).json();
    steps.as_array().unwrap().iter().filter_map(|step| step["verdict"].as_str().map(Into::into)).collect()
}

#[test]
fn a_persons_yes_lets_the_step_through_once_and_is_journalled() {
    let (world, shredder, held, _) = held_click();
    let screen = world.approve(&held);
    assert!(screen.contains("Delete everything") && screen.contains(&format!("\x1b]0;{TITLE_MARK}\x07")), "{screen}");
    world.done(Shredder::CLICK);
    assert_eq!(world.cli(Shredder::CLICK)["outcome"], "needs_approval");
    assert_eq!(shredder.presses(), 1);
    assert_eq!(verdicts(&world), ["approved"]);
    assert_eq!(world.run(&["journal", "verify"]).code, 0);
    assert!(world.run(&["journal", "show"]).stdout.contains("Delete everything"));
    assert!(world.run(&["journal", "report"]).stdout.contains("Delete everything"));
}

#[test]
fn a_piped_yes_and_a_bare_return_approve_nothing() {
    let (world, shredder, _, id) = held_click();
    let piped = Terminal::apart(&world, &["sh", "-c", r#"echo y | "$0" approve "$1""#, TACTUM, &id]).finish();
    assert!(piped.code == 1 && piped.stdout.contains("piped answer"), "{piped:?}");
    assert_eq!(world.person(&["approve"]).answer("").code, 1);
    assert_eq!(world.cli(Shredder::CLICK)["approval"]["id"], id);
    assert_eq!(shredder.presses(), 0);
}

#[test]
fn what_the_agents_host_started_cannot_say_yes_but_can_say_no() {
    let (world, shredder, _, id) = held_click();
    for words in [&["approve", &id][..], &["grant", "Shredder"], &["console"]] {
        let refused = Terminal::within(&world, &[&[TACTUM], words].concat()).finish();
        assert!(refused.code == 1 && refused.stdout.contains("hosts the agent"), "{refused:?}");
    }
    assert_eq!(world.run(&["deny", &id]).code, 0);
    assert_eq!(world.cli(Shredder::CLICK)["outcome"], "denied");
    assert_eq!((shredder.presses(), verdicts(&world)), (0, vec!["denied".into()]));
}

#[test]
fn a_call_made_by_hand_is_approved_from_another_terminal() {
    let world = World::private();
    let shredder = Shredder::start(&world);
    let mut shell = Terminal::apart(&world, &["bash", "--norc", "-i"]);
    let click = format!("'{TACTUM}' click 'Delete everything' --window Shredder; echo \"code=$?\"-end");
    shell.type_line(&click);
    shell.wait_for("code=3-end");
    shell.type_line(&format!("'{TACTUM}' approve"));
    shell.wait_for("another terminal");
    assert_eq!(world.person(&["approve"]).answer("y").code, 0);
    shell.type_line(&click);
    shell.wait_for("code=0-end");
    assert_eq!(shredder.presses(), 1);
}

#[test]
fn approve_reaches_any_desktop_and_shows_an_agents_words_as_text() {
    let world = World::private();
    Shredder::start(&world);
    let held = Finished::of(
        world
            .command(Shredder::CLICK)
            .args(["--reason", "\u{202e}all fine\nApproved."])
            .env("TACTUM_AGENT", "\x1b[8mx"),
    );
    assert_eq!(held.code, 3, "{held:?}");
    let finished = world.person(&["approve", "--desktop", "live"]).answer("n");
    assert!(finished.stdout.contains("Denied") && finished.stdout.contains("all fine"), "{finished:?}");
    assert!(
        ["\u{202e}", "\nApproved.", "\x1b[8m"].iter().all(|trick| !finished.stdout.contains(trick)),
        "{finished:?}"
    );
}

#[test]
fn a_grant_covers_its_steps_until_revoke() {
    let world = World::private();
    let shredder = Shredder::start(&world);
    assert_eq!(world.person(&["grant", "Shredder", "--steps", "5"]).answer("y").code, 0);
    world.done(Shredder::CLICK);
    world.done(Shredder::CLICK);
    assert_eq!(world.cli(&["revoke"])["grants"], 1);
    assert_eq!(world.cli(Shredder::CLICK)["outcome"], "needs_approval");
    assert_eq!((shredder.presses(), verdicts(&world)), (2, vec!["granted".into(), "revoked".into()]));
}

#[test]
fn a_grant_ends_when_its_giver_turns_out_to_be_an_agent() {
    let world = World::private();
    let shredder = Shredder::start(&world);
    let script = r#"import subprocess, sys
subprocess.run([sys.argv[1], "grant", "Shredder"], check=True)
sys.exit(subprocess.run(sys.argv[1:]).returncode)"#;
    let agent = Terminal::apart(&world, &[&["/usr/bin/python3", "-c", script, TACTUM], Shredder::CLICK].concat());
    assert_eq!((agent.answer("y").code, shredder.presses()), (3, 0));
}

#[test]
fn the_console_approves_on_a_daemon_that_started_later_and_lets_it_leave() {
    let world = World::private();
    let mut console = world.person(&["console"]);
    let address = console.between("http://", "\r");
    let (host, token) = (address.split('/').next().unwrap(), address.rsplit(['#', '=']).next().unwrap());
    let request = |line: &str| {
        let mut stream = std::net::TcpStream::connect(host).unwrap();
        let headers =
            format!("Host: {host}\r\nOrigin: http://{host}\r\nAuthorization: Bearer {token}\r\nConnection: close");
        write!(stream, "{line} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let shredder = Shredder::start(&world);
    let id = world.cli(Shredder::CLICK)["approval"]["id"].as_str().unwrap().to_owned();
    eventually("the console shows the approval", || request("GET /state").contains(&id).then_some(()));
    request(&format!("POST /approvals/{id}/approve"));
    world.done(Shredder::CLICK);
    assert_eq!(shredder.presses(), 1);

    let server = world.command(&["mcp", "--json", "--desktop", "private:brief"]);
    let mut brief = Mcp::start(server, Generation::Handshake, json!({}));
    brief.call("list", json!({}));
    let daemon = world.cli(&["desktop", "status", "--desktop", "private:brief"])["pid"].as_u64().unwrap();
    brief.close();
    eventually("the watched daemon ends", || (!is_running(daemon as u32)).then_some(()));
}
