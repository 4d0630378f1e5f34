use proptest::prelude::*;
use tactum_scene::{Change, Role, Scene, Sketch, diff, outline};

use super::*;

fn lines(scene: &Scene) -> Vec<(Role, String, Option<String>)> {
    let listed = scene.indices().filter(|at| scene[*at].is_shown() && outline::is_worth_listing(scene, *at));
    listed.map(|at| (scene[at].role, scene[at].label.clone(), scene[at].value.clone())).collect()
}

#[test]
fn a_rebuilt_list_differs_only_by_the_row_that_went() {
    let before = invoices(&[1, 2, 3], Role::ListItem, |_, number| number);
    let after = invoices(&[1, 3], Role::ListItem, |_, number| number + 50);
    let gone = labelled(&before, "Invoice 2");
    assert_eq!(diff(&before, &after), [Change::Removed { old: gone }, Change::Removed { old: gone + 2 }]);
}

#[test]
fn the_epoch_ignores_values_and_text() {
    let with = |status, value, label| {
        window([text(status), Sketch::new(Role::Textbox, "Name").value(value), button(label)]).controls_fingerprint()
    };
    assert_eq!(with("1", "a", "Go"), with("2", "b", "Go"));
    assert_ne!(with("1", "a", "Go"), with("1", "a", "Stop"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_scene_does_not_differ_from_itself(sketch in any_sketch()) {
        prop_assert_eq!(diff(&sketch.clone().scene(), &sketch.scene()), []);
    }

    #[test]
    fn applying_the_diff_gives_the_new_outline(before in any_sketch(), after in any_sketch()) {
        let (before, after) = (before.scene(), after.scene());
        let line = |scene: &Scene, at: usize| (scene[at].role, scene[at].label.clone(), scene[at].value.clone());
        let mut patched = lines(&before);
        for change in diff(&before, &after) {
            if let Change::Removed { old } | Change::Changed { old, .. } = change {
                patched.swap_remove(patched.iter().position(|known| *known == line(&before, old)).unwrap());
            }
            if let Change::Added { new } | Change::Changed { new, .. } = change {
                patched.push(line(&after, new));
            }
        }
        let sorted = |mut all: Vec<(Role, String, Option<String>)>| {
            all.sort_by_key(|line| format!("{line:?}"));
            all
        };
        prop_assert_eq!(sorted(patched), sorted(lines(&after)));
    }
}
