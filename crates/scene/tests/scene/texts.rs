use proptest::prelude::*;
use tactum_scene::outline::{Style, line};
use tactum_scene::{Chord, Modifiers, Role, Sketch};

use super::*;

#[test]
fn chords_take_any_case_and_the_usual_synonyms() {
    let read = |keys| Chord::parse(keys, Modifiers::CMD).map(|chord| chord.to_string());
    assert_eq!(read("Shift + CTRL + S").unwrap(), "ctrl+shift+s");
    assert_eq!(read("mod+Enter").unwrap(), "cmd+return");
    assert_eq!(read("ctrl++").unwrap(), "ctrl++");
    assert_eq!(read("Page_Down").unwrap(), "pagedown");
    assert!(read("retrun").unwrap_err().to_string().contains("did you mean return"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn screen_text_stays_inside_its_quotes(label in "(.|\n|\x1b|\u{202e}|\"|\\\\){0,20}", value in "(.|\n|\r|\"){0,20}") {
        let scene = window([Sketch::new(Role::Textbox, &label).value(&value)]);
        let line = line(&scene[1], "field_1", Style::OUTLINE);
        let is_unsafe = |c: char| c.is_control() || c == '\u{202e}';
        prop_assert!(!line.contains(is_unsafe));
        let bare = line.replace("\\\\", "").replace("\\\"", "");
        let outside: String = bare.split('"').step_by(2).collect();
        prop_assert_eq!(outside.trim_end_matches([' ', '=']), "field_1");
    }

    #[test]
    fn whatever_parses_as_a_chord_reads_back(keys in "(ctrl|alt|mod|\\+| |f|1|esc|\\PC){0,6}") {
        if let Ok(chord) = Chord::parse(&keys, Modifiers::CTRL) {
            prop_assert_eq!(Chord::parse(&chord.to_string(), Modifiers::CTRL), Ok(chord));
        }
    }
}
