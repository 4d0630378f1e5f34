//! One agent at a time on a window, within a daemon and across daemons.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use tactum_consent::{Held, Leases};
use tempfile::TempDir;

use crate::support::{MINUTE, Time};

const HOLDER_RUNTIME: &str = "TACTUM_TEST_HOLDER_RUNTIME";
const SECOND: Duration = Duration::from_secs(1);

/// Runs `case` with a rival in the same daemon, then with one in another.
fn with_each_rival(case: impl Fn(&Leases, &dyn Fn() -> Option<Held>, &Time)) {
    for same_daemon in [true, false] {
        let (runtime, time) = (TempDir::new().unwrap(), Time::default());
        let ours = Leases::with_clock(&runtime, time.clock());
        let theirs = if same_daemon { ours.clone() } else { Leases::with_clock(&runtime, time.clock()) };
        case(&ours, &|| theirs.take("w1", "two", "rival").err(), &time);
    }
}

#[test]
fn held_through_a_long_run_and_three_seconds_more() {
    with_each_rival(|leases, refusal, time| {
        let run = leases.take("w1", "one", "clerk").unwrap();
        drop(leases.take("w1", "one", "clerk").unwrap());
        time.pass(MINUTE);
        assert!(refusal().is_some());
        drop(run);
        time.pass(SECOND);
        assert_eq!(refusal(), Some(Held { agent: "clerk".into(), remaining: 2 * SECOND }));
        time.pass(2 * SECOND);
        assert_eq!(refusal(), None);
    });
}

#[test]
fn other_windows_stay_free() {
    with_each_rival(|leases, refusal, _| {
        let _lease = leases.take("w2", "one", "clerk").unwrap();
        assert_eq!(refusal(), None);
    });
}

#[test]
fn release_frees_at_once_and_a_late_guard_takes_nothing_back() {
    with_each_rival(|leases, refusal, _| {
        let lease = leases.take("w1", "one", "clerk").unwrap();
        leases.release("one");
        assert_eq!(refusal(), None);
        drop(lease);
        assert_eq!(leases.take("w1", "one", "clerk").err().unwrap().agent, "rival");
    });
}

#[test]
fn one_of_many_racing_daemons_wins() {
    let runtime = TempDir::new().unwrap();
    let daemons = [(); 6].map(|()| Leases::new(&runtime));
    for window in (0..30).map(|number| number.to_string()) {
        let taken = thread::scope(|scope| {
            let takers = daemons.each_ref().map(|daemon| scope.spawn(|| daemon.take(&window, "one", "clerk")));
            takers.map(|taker| taker.join().unwrap())
        });
        assert_eq!(taken.iter().flatten().count(), 1);
    }
}

#[test]
fn cleaned_or_unusable_runtime_folder() {
    let runtime = TempDir::new().unwrap();
    let leases = Leases::new(&runtime);
    let _first = leases.take("w1", "one", "clerk").unwrap();
    fs::remove_dir_all(&runtime).unwrap();
    fs::write(&runtime, "").unwrap();
    assert!(leases.take("w2", "one", "clerk").unwrap().unshared().is_some());
    assert!(leases.take("w1", "two", "rival").is_err());
    fs::remove_file(&runtime).unwrap();
    assert!(leases.take("w3", "one", "clerk").unwrap().unshared().is_none());
    assert!(Leases::new(&runtime).take("w1", "two", "rival").is_err());
}

/// Runs itself as the daemon that holds the lease.
#[test]
fn lease_dies_with_its_daemon() {
    if let Some(runtime) = env::var_os(HOLDER_RUNTIME) {
        let _lease = Leases::new(runtime).take("w1", "one", "clerk").unwrap();
        eprintln!("holding");
        io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let runtime = TempDir::new().unwrap();
    let mut holder = Command::new(env::current_exe().unwrap())
        .args(["--exact", "leases::lease_dies_with_its_daemon", "--nocapture"])
        .env(HOLDER_RUNTIME, runtime.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(BufReader::new(holder.stderr.take().unwrap()).lines().next().unwrap().unwrap(), "holding");
    let leases = Leases::new(&runtime);
    assert!(leases.take("w1", "one", "rival").is_err());
    holder.kill().unwrap();
    holder.wait().unwrap();
    assert!(leases.take("w1", "one", "rival").is_ok());
}
