//! The scene, on sketched windows and on random ones.

mod diffs;
mod ids;
mod labels;
mod selectors;
mod texts;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tactum_scene::{Role, Scene, Sketch};

fn seeded() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn button(label: &str) -> Sketch {
    Sketch::new(Role::Button, label)
}

fn text(words: &str) -> Sketch {
    Sketch::new(Role::Text, words)
}

fn window(children: impl IntoIterator<Item = Sketch>) -> Scene {
    Sketch::new(Role::Window, "Test").handle(1).children(children).scene()
}

/// A list in which row `n` reads "Invoice n" and has a Delete button. `widget` says which widgets show each row.
fn invoices(numbers: &[u64], role: Role, widget: impl Fn(usize, u64) -> u64) -> Scene {
    let row = |(place, number): (usize, &u64)| {
        let (handle, y) = (widget(place, *number) * 10 + 100, place as i32 * 30);
        let parts = [
            text(&format!("Invoice {number}")).handle(handle + 1).at(0, y, 90, 30),
            button("Delete").handle(handle + 2).at(100, y, 60, 30),
        ];
        Sketch::new(role, "").handle(handle).children(parts)
    };
    window([Sketch::new(Role::List, "").handle(2).children(numbers.iter().enumerate().map(row))])
}

fn labelled(scene: &Scene, label: &str) -> usize {
    scene.indices().find(|at| scene[*at].label == label).unwrap()
}

fn any_label() -> impl Strategy<Value = String> + Clone {
    prop_oneof![
        "[A-Za-z ]{0,12}",
        "\\PC{0,12}",
        Just("Delete".to_owned()),
        Just("删除".to_owned()),
        Just("×".to_owned())
    ]
}

fn any_sketch() -> impl Strategy<Value = Sketch> {
    let leaf = (prop::sample::select(Role::ALL), any_label(), any::<[i32; 4]>());
    let leaf = leaf.prop_map(|(role, label, [x, y, w, h])| Sketch::new(role, &label).at(x, y, w, h));
    leaf.clone().prop_recursive(4, 40, 6, move |inner| {
        (leaf.clone(), prop::collection::vec(inner, 0..6)).prop_map(|(parent, children)| parent.children(children))
    })
}
