//! Writers that race, and writers that die at any moment.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use tactum_journal::{Journal, Limits};

use crate::support::{SMALL, Scratch, ending, gist, intent};

const WRITER_STATE: &str = "TACTUM_TEST_WRITER_STATE";
const BUSY: Limits = Limits { file_bytes: 20_000, files: 1000 };

#[test]
fn write_cut_short_at_any_byte() {
    // With four notes the first file is full, so the fifth is also the first of a new file.
    for (earlier, cut_step) in [(0, 7), (2, 1), (4, 7), (12, 7)] {
        let model = Scratch::with_notes(SMALL, earlier);
        let head = fs::read(model.path().join("head.json")).unwrap_or_default();
        let before: Vec<_> = if earlier > 0 { model.files() } else { Vec::new() };
        let before: Vec<_> = before.into_iter().map(|file| (fs::read(&file).unwrap(), file)).collect();
        model.note("clerk", "doomed").unwrap();
        let file = model.files().pop().unwrap();
        let whole = fs::read(&file).unwrap();
        let start = whole[..whole.len() - 1].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);

        for cut in (start..=whole.len()).step_by(cut_step) {
            fs::remove_dir_all(model.path()).unwrap();
            fs::create_dir(model.path()).unwrap();
            before.iter().for_each(|(bytes, file)| fs::write(file, bytes).unwrap());
            fs::write(&file, &whole[..cut]).unwrap();
            fs::write(model.path().join("head.json"), &head).unwrap();
            model.assert_intact();
            model.note("clerk", "after").unwrap();
            model.assert_intact();
            let survived = cut + 1 >= whole.len();
            assert_eq!(gist(&model.all().unwrap()).contains(&"doomed".into()), survived);
            assert_eq!(model.last(1, None).unwrap()[0].seq, earlier + 1 + u64::from(survived));
        }
    }
}

#[test]
fn threads_append_at_once_while_a_reader_verifies() {
    let journal = Scratch::with_notes(BUSY, 0);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..100).for_each(|_| journal.note("clerk", "hello").unwrap()));
        }
        (0..5).for_each(|_| journal.assert_intact());
    });
    assert_eq!(journal.verify().unwrap().records, 400);
}

/// Runs itself as the writers, which go on until they are killed.
#[test]
fn processes_killed_while_appending_at_once() {
    if let Some(state) = env::var_os(WRITER_STATE) {
        let journal = Journal::with_limits(state, BUSY);
        loop {
            journal.finish(journal.begin(&intent("writer"), false).unwrap(), &ending("done")).unwrap();
            eprintln!("written");
        }
    }
    let journal = Scratch::with_notes(BUSY, 0);
    let write_and_die = |steps: usize| {
        let mut writer = Command::new(env::current_exe().unwrap())
            .args(["--exact", "crashes::processes_killed_while_appending_at_once", "--nocapture"])
            .env(WRITER_STATE, journal.state.path())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(writer.stderr.as_mut().unwrap()).lines();
        let written = lines.take(steps).filter(|line| line.as_ref().unwrap() == "written").count();
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert_eq!(written, steps);
    };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (1..=8).for_each(|round| write_and_die(round * 5)));
        }
    });
    journal.note("clerk", "after").unwrap();
    journal.assert_intact();
    assert!(gist(&journal.all().unwrap()).iter().filter(|status| *status == "done").count() >= 3 * 180);
}
