//! Screen text stays text on a terminal and in the report.

use tactum_journal::{Ending, Intent, Limits, Target};

use crate::support::{Scratch, ending, intent};

fn journal_full_of(text: &str) -> Scratch {
    let journal = Scratch::new();
    let some = Some(text.to_owned());
    let intent = Intent {
        tool: text.into(),
        app: some.clone(),
        target: Some(Target { id: text.into(), description: text.into() }),
        arguments: serde_json::json!({ text: text }),
        reason: some.clone(),
        risk: some.clone(),
        approver: some.clone(),
        ..intent(text)
    };
    journal.record(&intent, &Ending { message: some.clone(), route: some, ..ending(text) }).unwrap();
    journal.note(text, text).unwrap();
    journal
}

#[test]
fn line_says_who_did_what_and_who_allowed_it() {
    let journal = Scratch::new();
    journal.record(&intent("clerk"), &ending("done")).unwrap();
    let step = journal.all().unwrap().remove(0);
    let expected = concat!(
        r#"clerk done: click button "Delete" count=2 in Invoices"#,
        r#" risk=high approver=console route=accessibility reason="It is a duplicate""#
    );
    assert_eq!(step.to_string(), format!("{} {expected}", step.local_time()));
}

#[test]
fn line_has_no_escapes_breaks_or_direction_marks() {
    for step in journal_full_of("a\x1b[2J\r\n\u{9b}\u{202e}b").all().unwrap() {
        assert!(step.to_string().is_ascii() && !step.to_string().contains(char::is_control), "{step:?}");
    }
}

#[test]
fn report_shows_markup_as_text() {
    let page = journal_full_of("\"><script>x</script>").report().unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
}

#[test]
fn report_owns_up_to_a_broken_chain() {
    let journal = Scratch::with_notes(Limits::default(), 3);
    assert!(journal.report().unwrap().contains("The journal is intact"));
    journal.edit_lines(|lines| drop(lines.remove(1)));
    assert!(journal.report().unwrap().contains("The journal is broken. Record 2"));
}
