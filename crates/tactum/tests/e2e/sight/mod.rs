//! Pictures, and apps that have no tree.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::harness::{Finished, Shredder, World, eventually};

/// The colour of one pixel of an image file, by another program's reading of it.
fn pixel(file: &Path, x: i64, y: i64) -> String {
    let format = format!("%[hex:u.p{{{x},{y}}}]");
    Finished::of(Command::new("convert").arg(file).args(["-depth", "8", "-alpha", "off", "-format", &format, "info:"]))
        .stdout
}

fn image_file(reply: &Value) -> PathBuf {
    reply["image_files"][0].as_str().unwrap_or_else(|| panic!("no image in {reply:#}")).into()
}

fn middle(element: &Value) -> (i64, i64) {
    let side = |at: usize| element["box"][at].as_i64().unwrap();
    (side(0) + side(2) / 2, side(1) + side(3) / 2)
}

fn found(world: &World, target: &str) -> Value {
    world.done(&["wait", target, "--timeout-ms", "60000"]);
    world.done(&["find", target])["elements"][0].clone()
}

#[test]
fn a_tk_app_is_driven_by_its_text_alone() {
    let world = World::private();
    let (program, log) = (world.write("ledger.py", include_str!("ledger.py")), world.write("ledger.log", ""));
    world.launch(&["/usr/bin/python3", program.to_str().unwrap(), log.to_str().unwrap()]);
    let look = world.done(&["observe", &world.window("Ledger")]);
    assert!(look["partial"] == true && look["message"].as_str().unwrap().contains("blind spot"), "{look:#}");
    let has_logged =
        |lines: &str| eventually(lines, || (std::fs::read_to_string(&log).unwrap() == lines).then_some(()));

    let draft = found(&world, "\"Keep draft\"");
    assert_eq!(draft["source"], "ocr");
    world.cli(&["type", "Ada", "--target", "Customer"]);
    world.done(&["click", "Greet", "--expect", "\"Hello Ada\""]);
    assert_eq!(world.cli(&["click", "Ponder"])["outcome"], "unverified");
    has_logged("greet Ada\nponder\n");

    world.done(&["click", "Relabel", "--expect", "\"Erase disk\""]);
    assert_eq!(world.cli(&["click", draft["id"].as_str().unwrap()])["outcome"], "stale");
    let (x, y) = middle(&draft);
    assert_eq!(world.cli(&["click", "--x", &x.to_string(), "--y", &y.to_string()])["outcome"], "needs_approval");
    assert_eq!(world.cli(&["click", "--x", "2", "--y", "2"])["outcome"], "needs_approval");
    has_logged("greet Ada\nponder\nrename\n");
}

#[test]
fn a_canvas_is_read_clicked_gated_and_pictured() {
    let world = World::private();
    let page = world.write("board.html", include_str!("canvas.html"));
    world.done(&["open", "chromium", "--url", &format!("file://{}", page.display())]);
    let (next, pin) = (found(&world, "\"Next page\""), found(&world, "textbox \"PIN\""));
    let title_is = |title: &str| world.window(&format!("{title} - Chromium"));

    let held = world.cli(&["click", "Delete"]);
    assert_eq!(held["outcome"], "needs_approval", "{held:#}");
    assert!(world.run(&["journal", "report"]).stdout.contains("data:image/png;base64,"));

    // A point read off a shrunken crop lands on the same button.
    let (x, y) = middle(&next);
    let crop = world.done(&["screenshot", "--region", &format!("{},{},200,100", x - 40, y - 20), "--scale", "0.5"]);
    assert_eq!((&crop["image"]["width"], &crop["image"]["height"]), (&100.into(), &50.into()));
    world.cli(&["click", "--image", crop["image"]["id"].as_str().unwrap(), "--x", "20", "--y", "10"]);
    title_is("Board: Next page");
    world.done(&["wait", "\"Second chapter\"", "--timeout-ms", "60000"]);

    let picture = world.done(&["screenshot", "--scale", "1"]);
    let ((pin_x, pin_y), file) = (middle(&pin), image_file(&picture));
    assert_eq!(pixel(&file, x - 68, y), "3465A4");
    assert_ne!(pixel(&file, pin_x + 50, pin_y), "FF0000", "the password field is not blanked");

    let marks = world.done(&["observe", "--mode", "marks"]);
    assert!(marks["marks"].as_array().unwrap().iter().any(|mark| mark["id"] == next["id"]), "{marks:#}");
    let shapes = world.done(&["read", "canvas", "--as", "shapes"]);
    assert!(shapes["shapes"].as_array().unwrap().iter().any(|shape| shape["label"] == "Delete"), "{shapes:#}");
}

#[test]
fn a_saved_picture_replaces_no_file_and_a_forbidden_app_is_blanked() {
    let world = World::private();
    Shredder::start(&world);
    let taken = world.write("taken.png", "mine");
    assert_eq!(world.cli(&["screenshot", "Shredder", "--save", "taken.png"])["outcome"], "invalid");
    assert_eq!(std::fs::read_to_string(taken).unwrap(), "mine");

    let (x, y) = middle(&world.done(&["list"])["windows"][0]);
    let colours = || {
        let file = image_file(&world.done(&[
            "screenshot",
            "--display",
            "1",
            "--region",
            &format!("{},{},120,30", x - 60, y - 15),
        ]));
        Finished::of(Command::new("identify").args(["-format", "%k"]).arg(file)).stdout
    };
    eventually("the window is drawn", || (colours() != "1").then_some(()));
    world.configure("[apps]\nforbid = [\"shredder*\"]\n");
    assert_eq!(colours(), "1");
    assert_eq!(world.cli(&["screenshot", "Shredder"])["outcome"], "denied");
}

#[test]
fn without_models_the_reply_says_how_to_get_them() {
    let world = World::private();
    let empty = world.home().join("no-models");
    assert_eq!(Finished::of(world.command(&["list"]).env("TACTUM_OCR_MODELS", &empty)).code, 0);
    world.launch(&["xterm", "-T", "Blind", "-e", "sh", "-c", "echo Hello there; sleep 100"]);
    let window = world.window("Blind");
    eventually("OCR is asked for", || {
        world.cli(&["read", "--window", &window, "--as", "ocr"])["message"]
            .as_str()?
            .contains("tactum ocr install")
            .then_some(())
    });

    let models = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/ocr-models");
    assert_eq!(
        Finished::of(world.command(&["ocr", "install", "--from", models]).env("TACTUM_OCR_MODELS", &empty)).code,
        0
    );
    assert!(world.done(&["read", "--window", &window, "--as", "ocr"])["text"].as_str().unwrap().contains("Hello"));
}
