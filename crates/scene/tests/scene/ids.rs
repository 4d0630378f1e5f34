use std::collections::HashSet;

use proptest::prelude::*;
use tactum_scene::{Ids, Lookup, Role, Scene, Sketch, Target};

use super::*;

fn id(ids: &mut Ids, scene: &Scene, index: usize) -> String {
    ids.id_of(1, scene, index, &|_| true)
}

fn delete_buttons(scene: &Scene) -> Vec<usize> {
    scene.indices().filter(|at| scene[*at].role == Role::Button).collect()
}

#[test]
fn ids_keep_their_script_and_name_their_row() {
    let scene = window([button("_Save As…"), button("删除"), button("×"), Sketch::new(Role::Textbox, "")]);
    let mut ids = Ids::default();
    let given: Vec<_> = (1..=4).map(|at| id(&mut ids, &scene, at)).collect();
    assert_eq!(given, ["btn_save_as", "btn_删除", "btn_times", "field_1"]);
    let list = invoices(&[7, 8], Role::ListItem, |_, number| number);
    assert_eq!(ids.id_of(2, &list, delete_buttons(&list)[0], &|_| true), "btn_delete_invoice_7");
}

#[test]
fn a_relabelled_button_is_stale_until_it_reads_as_before() {
    let with = |label| window([button(label).handle(5)]);
    let mut ids = Ids::default();
    let draft = id(&mut ids, &with("Save draft"), 1);
    assert_eq!(ids.look_up(&draft, &with("Delete everything"), &|_| true), Lookup::Stale(1));
    assert_ne!(id(&mut ids, &with("Delete everything"), 1), draft);
    assert_eq!(ids.look_up(&draft, &with("Save draft"), &|_| true), Lookup::Found(1));
}

#[test]
fn an_id_follows_a_rebuilt_widget_but_not_a_hidden_one() {
    let with = |handle| window([button("Apply").handle(handle)]);
    let mut ids = Ids::default();
    let apply = id(&mut ids, &with(5), 1);
    assert_eq!(ids.look_up(&apply, &with(6), &|_| false), Lookup::Missing);
    assert_eq!(ids.look_up(&apply, &with(6), &|_| true), Lookup::Found(1));
    assert_eq!(id(&mut ids, &with(6), 1), apply);
}

#[test]
fn the_survivor_of_two_bare_twins_inherits_nothing() {
    let mut ids = Ids::default();
    let first = id(&mut ids, &window([button("Delete").handle(5), button("Delete").handle(6)]), 1);
    assert_eq!(ids.look_up(&first, &window([button("Delete").handle(6)]), &|_| true), Lookup::Missing);
}

#[test]
fn yes_means_something_else_once_the_question_changes() {
    let asking = |question| {
        Sketch::new(Role::AlertDialog, "Question")
            .handle(1)
            .children([text(question).handle(2), button("Yes").handle(3)])
            .scene()
    };
    let mut ids = Ids::default();
    let yes = id(&mut ids, &asking("Keep a.txt?"), 2);
    assert_eq!(ids.look_up(&yes, &asking("Erase the disk?"), &|_| true), Lookup::Stale(2));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_element_has_one_id_of_its_own(sketch in any_sketch()) {
        let (scene, mut ids) = (sketch.scene(), Ids::default());
        let given: Vec<_> = scene.indices().map(|at| id(&mut ids, &scene, at)).collect();
        prop_assert_eq!(given.iter().collect::<HashSet<_>>().len(), scene.len());
        for (index, name) in given.iter().enumerate() {
            prop_assert_eq!(&id(&mut ids, &scene, index), name);
            prop_assert_eq!(ids.look_up(name, &scene, &|_| true), Lookup::Found(index));
            prop_assert_eq!(Target::parse(name), Ok(Target::Id(name.clone())));
        }
    }

    /// Whether the app keeps, rebuilds or recycles its widgets, and whether or not its rows have a role.
    #[test]
    fn a_delete_button_never_passes_to_another_row(
        kept in prop::sample::subsequence((1..=8u64).collect::<Vec<_>>(), 0..=8).prop_shuffle(),
        role in prop::sample::select(&[Role::ListItem, Role::Generic][..]),
        widgets in 0..3,
    ) {
        let before = invoices(&[1, 2, 3, 4, 5, 6, 7, 8], role, |_, number| number);
        let after = invoices(&kept, role, |place, number| [number, number + 50, place as u64 + 1][widgets as usize]);
        let mut ids = Ids::default();
        let given: Vec<_> = delete_buttons(&before).into_iter().map(|at| id(&mut ids, &before, at)).collect();
        for (name, number) in given.iter().zip(1..) {
            match ids.look_up(name, &after, &|_| true) {
                Lookup::Found(index) => prop_assert_eq!(&after[index - 1].label, &format!("Invoice {number}")),
                _ => prop_assert!(widgets != 0 || !kept.contains(&number)),
            }
        }
    }
}
