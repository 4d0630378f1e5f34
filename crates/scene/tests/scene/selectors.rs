use proptest::prelude::*;
use tactum_scene::{Affordances, Purpose, Role, Scene, Selector, SelectorError, Sketch, States, Target};

use super::*;

fn best(scene: &Scene, selector: &str, wanted: Affordances) -> Vec<usize> {
    let Ok(Target::Selector(selector)) = Target::parse(selector) else { panic!("{selector} is no selector") };
    scene.best(&selector, Purpose::Act(wanted)).into_iter().map(|found| found.index).collect()
}

fn clicked(scene: &Scene, selector: &str) -> Vec<usize> {
    best(scene, selector, Affordances::CLICK)
}

#[test]
fn labels_match_whatever_their_case_mnemonic_quotes_or_trailer() {
    let scene = window([button("Do_n’t Save…"), button("名前(_N):"), button("Save As...")]);
    assert_eq!(clicked(&scene, "\"DON'T save\""), [1]);
    assert_eq!(clicked(&scene, "button 'Don't Save'"), [1]);
    assert_eq!(clicked(&scene, "名前"), [2]);
    assert_eq!(clicked(&scene, "button save as"), [3]);
}

#[test]
fn exact_beats_partial_able_beats_unable_and_shown_beats_hidden() {
    let scene = window([button("Save As"), text("Save"), button("Save").states(States::HIDDEN), button("Save")]);
    assert_eq!(clicked(&scene, "\"Save\""), [4]);
    let form = window([text("Email:").at(0, 0, 50, 20), Sketch::new(Role::Textbox, "").at(60, 0, 100, 20)]);
    assert_eq!(best(&form, "\"Email\"", Affordances::SET), [2]);
}

#[test]
fn a_part_of_a_word_or_number_is_no_match() {
    assert_eq!(clicked(&window([button("Bookmarks")]), "\"OK\""), []);
    assert_eq!(clicked(&invoices(&[70], Role::ListItem, |_, n| n), "button \"Delete\" in row \"Invoice 7\""), []);
}

#[test]
fn twins_tie_until_their_row_is_named_even_if_it_has_no_role() {
    for role in [Role::ListItem, Role::Generic] {
        let scene = invoices(&[7, 70, 8], role, |_, number| number);
        assert_eq!(clicked(&scene, "button \"Delete\"").len(), 3);
        let [only] = clicked(&scene, "button \"Delete\" in row \"Invoice 7\"")[..] else { panic!("not one match") };
        assert_eq!(scene[only - 1].label, "Invoice 7");
    }
}

#[test]
fn mistakes_are_named() {
    assert!(Target::parse("buton \"Save\"").unwrap_err().to_string().contains("did you mean button"));
    assert_eq!(Target::parse("button \"Save"), Err(SelectorError::OpenQuote));
    assert_eq!(Target::parse(&"\"a\" in ".repeat(20)), Err(SelectorError::TooDeep));
}

fn any_selector() -> impl Strategy<Value = Selector> {
    let plain = (prop::option::of(prop::sample::select(Role::ALL)), any_label()).prop_map(|(role, label)| Selector {
        role,
        label: Some(label),
        within: None,
    });
    (plain.clone(), prop::option::of(plain))
        .prop_map(|(selector, within)| Selector { within: within.map(Box::new), ..selector })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_selector_reads_back_as_it_was_written(selector in any_selector()) {
        prop_assert_eq!(Target::parse(&selector.to_string()), Ok(Target::Selector(selector)));
    }

    #[test]
    fn whatever_parses_can_be_written_and_parsed_again(source in "(button|in|row|[\"'“”\\\\ a_]|\\PC){0,14}") {
        if let Ok(Target::Selector(selector)) = Target::parse(&source) {
            prop_assert_eq!(Target::parse(&selector.to_string()), Ok(Target::Selector(selector)));
        }
    }

    #[test]
    fn a_control_is_found_by_its_role_and_label(sketch in any_sketch()) {
        let scene = sketch.scene();
        for index in scene.indices().filter(|at| scene[*at].role.is_control()) {
            let selector = Selector { role: Some(scene[index].role), label: Some(scene[index].label.clone()), within: None };
            let matches = scene.search(&selector, Purpose::Find);
            prop_assert!(matches.iter().any(|found| found.index == index));
            prop_assert!(matches.is_sorted_by_key(|found| (found.rank, found.index)));
        }
    }
}
