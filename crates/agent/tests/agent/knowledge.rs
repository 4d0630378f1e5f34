//! `apps.yaml`: what each part of it does, and how it is read.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};
use tactum_agent::planners::Rules;
use tactum_engine::reply::Outcome;

use crate::bench::{Bench, click};

fn observe(window: &str) -> Value {
    json!({"tool": "observe", "window": window})
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let clean = "chords:\n  Notes: [cmd+1, cmd+shift+l]\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let messy = format!(
        "\u{feff}# mine\r\n---\r\nversion: 1\r\ngrounding:\r\nvision: {{}}\r\ndeep_ax: []\r\n{}",
        clean.replace('\n', " # why\r\n")
    );
    let bench = Bench::unconfined();
    for file in [clean.into(), messy.into(), utf16] {
        bench.configure("apps.yaml", "# nothing yet\n");
        assert!(bench.done(observe("Notes")).chords.is_empty());
        bench.configure("apps.yaml", file);
        assert_eq!(bench.done(observe("Notes")).chords, ["cmd+1", "cmd+shift+l"]);
    }
}

#[test]
fn a_broken_file_is_refused_with_its_line_and_cause() {
    let bench = Bench::unconfined();
    for (file, cause) in [
        ("version: 1\nchrods: {}\n", "chrods"),
        ("chords:\n  Notes: [cmd+nokey]\n", "nokey"),
        ("# mine\nversion: 2\n", "version 2"),
        ("version: 1\ngrounder: http://example.org/ground\n", "on this machine"),
        ("chat:\n  bundle: \"Notes\n", "quote"),
    ] {
        bench.configure("apps.yaml", file);
        let said = bench.expect(Outcome::Failed, observe("Notes")).outline;
        assert!(said.contains("apps.yaml") && said.contains("line 2") && said.contains(cause), "{said}");
    }
    bench.configure("rules.yaml", "operations:\n  CLIK: x\n");
    let said = Rules::load(&bench.home.with_file_name("config/rules.yaml")).unwrap_err();
    assert!(said.contains("line 2") && said.contains("CLIK"), "{said}");
}

#[test]
fn an_icon_only_button_takes_the_name_it_is_given() {
    let bench = Bench::unconfined();
    bench.sim.load_recording("Player", "AXWindow title=Player\n  AXButton id=ctl7").unwrap();
    bench.expect(Outcome::NotFound, json!({"tool": "find", "window": "Player", "target": "button \"Shuffle\""}));
    bench.configure("apps.yaml", "grounding:\n  Player:\n    Shuffle: ctl7\n");
    bench.done(json!({"tool": "find", "window": "Player", "target": "button \"Shuffle\""}));
}

#[test]
fn a_chat_app_is_acted_on_only_in_its_one_conversation() {
    let bench = Bench::unconfined();
    let rows: Vec<_> = bench.done(observe("Notes")).elements.into_iter().filter(|row| row.role.is_row()).collect();
    let (open, allowed): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is("selected"));
    bench.configure("apps.yaml", format!("chat:\n  bundle: Notes\n  conversation: {:?}\n", allowed[0].label));

    let (typing, before) = (json!({"tool": "type", "target": "textbox \"Note\"", "text": "hello"}), bench.sim.notes());

    bench.expect(Outcome::Denied, typing.clone());
    assert_eq!(bench.sim.notes(), before);
    bench.done(click(&allowed[0].id));
    bench.done(typing);
    bench.expect(Outcome::Denied, click(&open[0].id));
    assert!(bench.sim.notes().iter().any(|note| note.contains("hello") && note.contains(&allowed[0].label)));
}

/// Answers one request with that point for "lucky", and returns what it was asked.
fn ground_once(listener: &TcpListener, point: [f64; 2]) -> Value {
    let mut stream = BufReader::new(listener.accept().unwrap().0);
    let head: Vec<_> = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let asked: Value = serde_json::from_reader(stream.by_ref().take(length.parse().unwrap())).unwrap();
    assert!(std::fs::read(asked["image"].as_str().unwrap()).unwrap().starts_with(b"\x89PNG"));
    let answer = json!({"points": {"lucky": point}}).to_string();
    write!(stream.get_mut(), "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{answer}", answer.len()).unwrap();
    asked
}

#[test]
fn a_described_control_is_clicked_at_its_point_or_where_the_grounder_sees_it() {
    let (bench, listener) = (Bench::unconfined(), TcpListener::bind("127.0.0.1:0").unwrap());
    bench.done(json!({"tool": "open", "app": "Calculator"}));
    let find = crate::bench::request(json!({"tool": "find", "target": "button \"7\""}));
    let found = bench.engine.call(&bench.hands().client, &find, &Default::default());
    let (seven, window) = (found.elements.unwrap()[0].bounds.unwrap().center(), found.window.unwrap().bounds);
    let (url, fixed) =
        (format!("http://{}/ground", listener.local_addr().unwrap()), format!("{}, {}", seven.x, seven.y));
    bench.configure(
        "apps.yaml",
        format!(
            "grounder: {url}\nvision:\n  Calculator:\n    vocab:\n      lucky: the seven key\n      fixed: {fixed}\n"
        ),
    );
    assert_eq!(bench.done(observe("Calculator")).synthetic.len(), 2);
    bench.done(click("syn:control:fixed"));
    let share = [f64::from(seven.x) / f64::from(window.w), f64::from(seven.y) / f64::from(window.h)];
    let grounder = std::thread::spawn(move || ground_once(&listener, share));
    bench.done(click("syn:control:lucky"));
    assert_eq!(grounder.join().unwrap()["queries"], json!({"lucky": "the seven key"}));
    assert_eq!(bench.sim.calculator_display().unwrap(), "77");
}
