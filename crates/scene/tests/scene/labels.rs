use proptest::prelude::*;
use tactum_scene::{Handle, Role, Sketch, States, outline};

use super::*;

#[test]
fn an_unlabelled_control_takes_its_caption_tooltip_or_child_text() {
    let scene = window([
        text("Name:").handle(9),
        Sketch::new(Role::Textbox, "").with(|node| node.caption = Some(Handle(9))),
        button("").with(|node| node.help = "Go back".into()),
        button("").children([Sketch::new(Role::Image, "edit-icon"), text("Rename")]),
        text("City").at(0, 100, 40, 20),
        Sketch::new(Role::Textbox, "").at(50, 100, 90, 20),
    ]);
    let listed: Vec<_> = scene
        .descendants(0)
        .filter(|at| outline::is_worth_listing(&scene, *at))
        .map(|at| scene[at].describe())
        .collect();
    assert_eq!(listed, ["textbox \"Name:\"", "button \"Go back\"", "button \"Rename\"", "textbox \"City\""]);
}

#[test]
fn a_password_never_enters_a_scene() {
    assert_eq!(window([Sketch::new(Role::Textbox, "PIN").value("1234").states(States::SECRET)])[1].value, None);
}

#[test]
fn a_row_is_clicked_beside_its_buttons() {
    let scene =
        window([Sketch::new(Role::ListItem, "Row").at(0, 0, 100, 20).children([button("Delete").at(30, 0, 40, 20)])]);
    assert!(!scene[2].visible.unwrap().contains(scene.click_point(1).unwrap()));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_click_point_lies_in_its_element(sketch in any_sketch()) {
        let scene = sketch.scene();
        for index in scene.indices() {
            prop_assert!(scene.click_point(index).is_none_or(|point| scene[index].visible.unwrap().contains(point)));
        }
    }
}
