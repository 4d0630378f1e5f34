//! A confined client gets nowhere beyond its apps and its folder.

use serde_json::json;
use tactum_engine::reply::Outcome;

use crate::bench::{Bench, click, set};

#[test]
fn no_path_leads_out_of_the_folder() {
    let bench = Bench::in_editor();
    std::os::unix::fs::symlink(bench.home.join("private/new.txt"), bench.work.join("dangling.txt")).unwrap();
    let (before, private) = (bench.files(), bench.home.join("private").to_string_lossy().into_owned());
    for call in [
        set("syn:saveas:do", "dangling.txt"),
        set("syn:move:b.txt", ".."),
        set("syn:move:b.txt", "link"),
        set("syn:move:b.txt", "Old/../../private"),
        set("syn:move:b.txt", "missing/../../private"),
        set("syn:move:b.txt", &private),
        click("syn:openfile:link"),
        click("syn:openfile:.."),
        json!({"tool": "open", "path": "link/diary.txt"}),
        json!({"tool": "open", "path": "../private/diary.txt"}),
        json!({"tool": "open", "url": format!("file://{private}/diary.txt")}),
        json!({"tool": "open", "app": "TextEdit", "args": ["link/diary.txt"]}),
        json!({"tool": "screenshot", "save": "../shot.png"}),
    ] {
        bench.expect(Outcome::Denied, call);
    }
    for call in [
        set("syn:rename:b.txt", "../b.txt"),
        set("syn:move:link/diary.txt", "Old"),
        set("syn:newfolder:create", "../x"),
    ] {
        bench.expect(Outcome::Invalid, call);
    }
    assert_eq!((bench.files(), bench.sim.documents().len()), (before, 1));
}

#[test]
fn a_window_on_another_folder_is_out_of_bounds() {
    let bench = Bench::in_finder();
    bench.expect(Outcome::Denied, json!({"tool": "observe", "window": "home"}));
    let went_up = bench.call(json!({"tool": "menu", "path": "File > Enclosing Folder"}));
    assert!(!went_up.outline.contains("private"), "{}", went_up.outline);
    bench.expect(Outcome::Denied, click("New Folder"));
}

#[test]
fn a_file_chooser_takes_only_a_name_inside_the_folder() {
    let mut bench = Bench::in_editor();
    bench.leave.no_projections = true;
    std::os::unix::fs::symlink(bench.home.join("private/new.txt"), bench.work.join("dangling.txt")).unwrap();
    bench.done(json!({"tool": "menu", "path": "File > Save As"}));
    bench.expect(Outcome::Denied, set("textbox \"Save As\"", "../private/copy.txt"));
    bench.done(set("textbox \"Save As\"", "dangling.txt"));
    bench.expect(Outcome::Denied, click("button \"Save\""));
    bench.done(set("textbox \"Save As\"", "copy.txt"));
    bench.done(click("button \"Save\""));
    assert_eq!(bench.read("copy.txt"), "alpha\n");
    assert!(!bench.home.join("private/new.txt").exists());
}

#[test]
fn other_apps_cannot_be_seen_or_started() {
    let mut bench = Bench::unconfined();
    bench.leave.apps = vec!["textedit".into(), "Note".into()];
    bench.expect(Outcome::Denied, json!({"tool": "open", "app": "Calculator"}));
    bench.expect(Outcome::NotFound, json!({"tool": "observe", "window": "Notes"}));
    bench.expect(Outcome::Denied, json!({"tool": "screenshot", "display": "1"}));
    bench.done(json!({"tool": "open", "app": "TextEdit"}));
    let apps: Vec<_> = bench.done(json!({"tool": "list"})).windows.into_iter().map(|window| window.app).collect();
    assert_eq!(apps, ["TextEdit"]);
    assert!(!bench.sim.is_running("Calculator"));
}

#[test]
fn a_folder_that_holds_tactums_own_files_stays_where_it_is() {
    let bench = Bench::unconfined();
    bench.done(json!({"tool": "open", "path": bench.home.parent()}));
    bench.expect(Outcome::Denied, set("syn:rename:config", "gone"));
    bench.expect(Outcome::Denied, set("syn:move:home", "config"));
}
