//! The loop: its budgets, its endings, and what it leaves behind.

use std::time::Duration;

use serde_json::{Value, json};
use tactum_agent::{
    Action, Decision, Ending, Goal, Person, Planner, PlannerError, Progress, Report, Situation, pursue,
};
use tactum_desktop::Cancel;

use crate::bench::{Bench, click, request, set};

struct By<F>(F);

impl<F: FnMut(&Situation, &Cancel) -> Action> Planner for By<F> {
    fn decide(&mut self, situation: &Situation, cancel: &Cancel) -> Result<Decision, PlannerError> {
        Ok(self.0(situation, cancel).into())
    }
}

fn by(decide: impl FnMut(&Situation, &Cancel) -> Action) -> impl Planner {
    By(decide)
}

fn scripted(calls: Vec<Value>) -> impl Planner {
    by(move |now, _| {
        calls.get(now.history.len()).map_or(Action::Finish("done".into()), |call| request(call.clone()).into())
    })
}

impl Bench {
    fn goal(&self) -> Goal {
        Goal::new("a goal", self.leave.clone())
    }

    fn pursue(&self, goal: &Goal, mut planner: impl Planner) -> Report {
        pursue(goal, &mut planner, &self.hands(), &mut (), &Cancel::default())
    }
}

#[test]
fn it_closes_what_it_opened_and_gives_the_clipboard_back() {
    let bench = Bench::new();
    let theirs = vec![vec![("public.png".to_owned(), vec![1, 2, 3])]];
    bench.sim.set_clipboard(theirs.clone());
    let windows = bench.sim.window_order();
    let press = |keys| json!({"tool": "press", "keys": keys});
    let report =
        bench.pursue(&bench.goal(), scripted(vec![click("syn:openfile:a.txt"), press("mod+a"), press("mod+c")]));
    assert_eq!((report.outcome, report.clipboard_restored, report.closed.len()), (Ending::Done, true, 2), "{report}");
    assert_eq!((bench.sim.clipboard(), bench.sim.window_order()), (theirs, windows));
}

#[test]
fn unsaved_work_is_left_open_and_reported() {
    let bench = Bench::new();
    let report =
        bench.pursue(&bench.goal(), scripted(vec![click("syn:openfile:a.txt"), set("textbox", "alpha\nmore")]));
    assert_eq!(report.left_open, ["a.txt, which has unsaved work"]);
    assert_eq!(bench.sim.documents()[0].text, "alpha\nmore");
    assert_eq!(bench.engine.consent().pending(), []);
}

#[test]
fn a_planner_that_goes_in_circles_is_warned_and_then_stopped() {
    let bench = Bench::new();
    let mut was_warned = false;
    let report = bench.pursue(
        &bench.goal(),
        by(|now, _| {
            was_warned |= now.note.is_some();
            request(click(["syn:openfile:Old", "syn:openfile:.."][now.history.len() % 2])).into()
        }),
    );
    assert_eq!((report.outcome, was_warned), (Ending::Looping, true), "{report}");
}

#[test]
fn it_stops_at_its_budget_of_steps() {
    let bench = Bench::new();
    let planner = by(|now, _| request(set("syn:newfolder:create", &format!("f{}", now.history.len()))).into());
    let report = bench.pursue(&Goal { most_steps: 2, ..bench.goal() }, planner);
    assert_eq!((report.outcome, report.changes.len()), (Ending::OutOfSteps, 2));
    assert!(bench.work.join("f1").exists() && !bench.work.join("f2").exists());
}

#[test]
fn the_end_of_its_time_or_a_revocation_cuts_a_slow_planner_short() {
    for (longest, ending) in
        [(Duration::from_millis(50), Ending::OutOfTime), (Duration::from_secs(600), Ending::Cancelled)]
    {
        let bench = Bench::new();
        let planner = by(|_, cancel| {
            while cancel.pause(Duration::from_millis(10)) {
                (ending == Ending::Cancelled).then(|| bench.engine.consent().revoke());
            }
            request(set("syn:move:a.txt", "Old")).into()
        });
        assert_eq!(bench.pursue(&Goal { longest, ..bench.goal() }, planner).outcome, ending);
        assert_eq!(bench.read("a.txt"), "alpha\n");
    }
}

#[test]
fn a_step_chosen_on_a_screen_that_has_gone_is_not_taken() {
    let bench = Bench::new();
    let mut note = None;
    let report = bench.pursue(
        &bench.goal(),
        by(|now, _| {
            note = now.note.map(String::from);
            let Some(row) = now.look.elements.iter().find(|row| row.role.is_row() && row.label.contains("a.txt"))
            else {
                return Action::GiveUp("it is gone".into());
            };
            std::fs::rename(bench.work.join("a.txt"), bench.work.join("z.txt")).unwrap();
            bench.sim.rebuild_elements("Finder");
            request(click(&row.id)).into()
        }),
    );
    assert_eq!((report.outcome, report.changes.len()), (Ending::GaveUp, 0), "{report}");
    assert!(note.unwrap().contains("screen changed"));
}

#[test]
fn a_costly_step_is_held_and_a_claim_of_success_after_it_is_not_believed() {
    let bench = Bench::new();
    let report = bench.pursue(&bench.goal(), scripted(vec![click("syn:trash:a.txt")]));
    assert_eq!((report.outcome, report.refused.len()), (Ending::HeldBack, 1));
    assert_eq!(bench.read("a.txt"), "alpha\n");
}

struct Helpful<'a>(&'a Bench);

impl Person for Helpful<'_> {
    fn watch(&mut self, progress: Progress) {
        if let Progress::Held(approval) = progress {
            self.0.engine.consent().decide(&approval.id, true, "a test").unwrap();
        }
    }

    fn answer(&mut self, _: &str, _: &Cancel) -> Option<String> {
        Some("b.txt".into())
    }
}

#[test]
fn a_person_answers_a_question_and_approves_a_held_step() {
    let bench = Bench::new();
    let mut planner = by(|now, _| match now.history {
        [] => Action::Ask("Which file?".into()),
        [asked] => request(click(&format!("syn:trash:{}", asked.result.text.as_ref().unwrap()))).into(),
        _ => Action::Finish("done".into()),
    });
    let goal = Goal { may_ask: true, awaits_approval: true, ..bench.goal() };
    let report = pursue(&goal, &mut planner, &bench.hands(), &mut Helpful(&bench), &Cancel::default());
    assert_eq!(report.outcome, Ending::Done, "{report}");
    assert!(bench.sim.trash_folder().join("b.txt").exists());
}

#[test]
fn the_foreground_is_taken_only_with_leave_and_is_counted() {
    for (foreground, ending, count) in [(false, Ending::HeldBack, 0), (true, Ending::Done, 1)] {
        let mut bench = Bench::unconfined();
        bench.leave.foreground = foreground;
        // A right click is the one input that a Chromium app takes by no other route.
        bench.sim.inject(tactum_sim::Fault::Electron("Notes"));
        let right_click = json!({"tool": "click", "window": "Notes", "target": "textbox \"Note\"", "button": "right"});
        let report = bench.pursue(&bench.goal(), scripted(vec![right_click]));
        assert_eq!((report.outcome, report.foreground), (ending, count), "{report}");
    }
}
