//! Reading a policy, asking it questions, and comparing two.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tactum_risk::{AppName, Level, Policy, Step, Unattended};
use tactum_scene::{Role, Sketch};

fn policy(source: &str) -> Policy {
    Policy::parse(source).unwrap()
}

fn level(policy: &Policy, app: &str, label: &str) -> Level {
    let scene = Sketch::new(Role::Window, "").children([Sketch::new(Role::Button, label)]).scene();
    policy.rate_element(&AppName::new(app, ""), &scene, 1).level
}

/// The first example of the manual.
fn example() -> &'static str {
    let manual = include_str!("../../../docs/configuration.md");
    manual.split("```toml\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap()
}

#[test]
fn an_empty_file_is_the_default() {
    assert_eq!(policy("# nothing\n"), Policy::default());
    assert_eq!((policy("").unattended(), policy("").read_only()), (Unattended::Ask, false));
}

#[test]
fn the_manual_s_example() {
    let policy = policy(example());
    assert_eq!(policy.approval_lifetime(), Duration::from_secs(120));
    assert!(policy.may_take_foreground(&AppName::new("GIMP", "")) && !policy.may_take_foreground(&AppName::default()));
    assert!(policy.admits(&AppName::new("Signal", "")).unwrap_err().contains("forbid"));
    assert_eq!(level(&policy, "Thunderbird", "_Archive All…"), Level::High);
    assert_eq!(level(&policy, "Rhythmbox", "Remove"), Level::Medium);
    assert_eq!(level(&policy, "Files", "Remove"), Level::High);
}

#[test]
fn a_byte_order_mark_and_windows_line_ends() {
    assert_eq!(policy(&format!("\u{FEFF}{}", example().replace('\n', "\r\n"))), policy(example()));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (source, line, cause) in [
        ("\nreadonly = true", 2, "did you mean `read_only`?"),
        ("\u{FEFF}[apps]\r\n\r\nforbidden = []", 3, "did you mean `forbid`?"),
        ("unattended = \"alow\"", 1, "did you mean `allow`?"),
        ("[[rules]]\nlevel = \"low\"\nrole = \"buton\"", 3, "did you mean \"button\"?"),
        ("\n[[rules]]\nlevel = \"low\"", 2, "at least one of"),
        ("\n[[rules]]\nlabel = \"x\"", 2, "`level`"),
        ("read_only = \"yes\"", 1, "expected a boolean"),
        ("\n\nread_only = tru e", 3, ""),
        ("[apps]\nforbid = [\"\"]", 2, "cannot be empty"),
        ("approval_seconds = 0", 1, "from 1 to 86400"),
        ("new_key = 1\nversion = 2", 2, "update Tactum"),
        (&"#".repeat(300_000), 1, "larger than 256 KiB"),
    ] {
        let error = Policy::parse(source).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{source:.40}: {error}");
    }
}

#[test]
fn password_managers_are_let_in_only_by_name() {
    let keepers = [
        AppName::new("KeePassXC", "org.keepassxc.KeePassXC.desktop"),
        AppName::new("Schlüsselbundverwaltung", "com.apple.keychainaccess"),
        AppName::new("Mots de passe et clés", "/usr/bin/seahorse"),
        AppName::new("1Password 8", ""),
        AppName::new("", "org.gnome.World.Secrets"),
    ];
    let naming_one = policy("apps.allow = [\"*\", \"keepassxc\", \"*pass*\"]");
    assert!(keepers.iter().all(|app| Policy::default().admits(app).is_err()));
    assert_eq!(keepers.iter().filter(|app| naming_one.admits(app).is_ok()).count(), 1);
    assert!(Policy::default().admits(&AppName::new("Compass", "compass")).is_ok());
}

#[test]
fn apps_match_by_name_or_id_and_forbid_wins() {
    let policy = policy("[apps]\nallow = [\"MOUSEPAD\", \"com.apple.*\"]\nforbid = [\"Mail\"]");
    let admits = |name, id| policy.admits(&AppName::new(name, id)).is_ok();
    assert!(admits("Editor", "org.xfce.mousepad.desktop") && admits("Finder", "com.apple.finder"));
    assert!(!admits("Mail", "com.apple.mail") && !admits("Thunar", "thunar") && !admits("", ""));
}

#[test]
fn unidentified_input_needs_its_own_leave() {
    let scene = Sketch::new(Role::Window, "").scene();
    let holds = |source| policy(source).rate_step(&AppName::new("Game", ""), &scene, &Step::Unidentified).is_high();
    assert!(holds("") && holds("rules = [{ app = \"game\", level = \"low\" }]"));
    assert!(!holds("apps.unidentified_input = [\"game\"]"));
}

#[test]
fn the_strictest_rule_wins() {
    let policy = policy("rules = [{ label = \"Wipe\", level = \"high\" }, { app = \"a\", level = \"low\" }]");
    assert_eq!((level(&policy, "a", "Wipe"), level(&policy, "a", "Delete")), (Level::High, Level::Low));
}

#[test]
fn each_loosening_is_told_and_its_reverse_is_not() {
    for (strict, loose, sentence) in [
        ("read_only = true", "", "Read-only mode is turned off."),
        ("", "unattended = \"allow\"", "Costly steps run without anyone's approval."),
        ("unattended = \"deny\"", "", "Costly steps can be approved, where they were all denied."),
        ("", "approval_seconds = 900", "An approval lasts 900 seconds instead of 300."),
        ("apps.allow = [\"a\"]", "", "Every app is allowed."),
        ("apps.forbid = [\"a*\"]", "apps.forbid = [\"ab\"]", "The app \"a*\" is no longer forbidden."),
        ("", "apps.allow = [\"*\", \"Bitwarden\"]", "The password manager \"bitwarden\" is allowed."),
        ("", "apps.foreground = [\"a\"]", "The app \"a\" may take the foreground without asking."),
        ("", "apps.unidentified_input = [\"*\"]", "Every app may be sent input whose target is unknown."),
        ("rules = [{ app = \"a\", level = \"high\" }]", "", "The rule that holds every step in \"a\" is gone."),
        (
            "",
            "rules = [{ role = \"button\", label = \"Send\", level = \"medium\" }]",
            "A rule lets every button labelled \"send\" through without approval.",
        ),
    ] {
        assert_eq!(policy(strict).loosenings(&policy(loose)), [sentence]);
        assert_eq!(policy(loose).loosenings(&policy(strict)), [""; 0], "{sentence}");
    }
}

fn any_policy() -> impl Strategy<Value = Policy> {
    let list = r#"("(\*|a|ab|a\*|keepassxc)",){0,2}"#;
    let rule = r#"\{ level = "(low|medium|high)", (app = "(a|a\*)"|label = "(Send|Open|\*)")(, role = "button")? \},"#;
    (list, list, prop::collection::vec(rule, 0..3)).prop_map(|(allow, forbid, rules)| {
        policy(&format!("rules = [{}]\n[apps]\nallow = [{allow}]\nforbid = [{forbid}]", rules.concat()))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_new_gets_through_without_a_loosening(old in any_policy(), new in any_policy()) {
        prop_assert!(old.loosenings(&old).is_empty());
        if old.loosenings(&new).is_empty() {
            for app in ["a", "ab", "c", "KeePassXC"] {
                let name = AppName::new(app, "");
                prop_assert!(old.admits(&name).is_ok() || new.admits(&name).is_err());
                for label in ["Send", "Open"] {
                    prop_assert!(level(&old, app, label) < Level::High || level(&new, app, label) == Level::High);
                }
            }
        }
    }

    #[test]
    fn any_text_is_read_or_refused_on_one_of_its_lines(source in "((version|apps|rules|\\[|\\]|=|\"|1|\\PC)| |\n){0,30}") {
        if let Err(error) = Policy::parse(&source) {
            prop_assert!((1..=source.split('\n').count()).contains(&error.line));
        }
    }
}
