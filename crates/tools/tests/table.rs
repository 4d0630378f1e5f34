//! The table, its checks and its command line, as their callers see them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};
use tactum_engine::request::{Request, STEP_LIMIT};
use tactum_tools::{Kind, REQUEST_LIMIT, TOOLS, Tool, flags, reference, request};

fn check(tool: &str, arguments: Value) -> Result<Value, String> {
    let Value::Object(arguments) = arguments else { panic!("arguments are an object") };
    request(tool, arguments).map(|request| json!(request))
}

#[track_caller]
fn assert_refused(tool: &str, arguments: Value, words: &[&str]) -> String {
    let message = check(tool, arguments).unwrap_err();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
    message
}

fn parse(tool: &str, words: &[&str], stdin: &str) -> flags::Invocation {
    let words: Vec<_> = words.iter().map(|word| word.to_string()).collect();
    flags::parse(Tool::named(tool).unwrap(), &words, &mut stdin.as_bytes())
}

fn arguments(tool: &str, words: &[&str]) -> Value {
    parse(tool, words, "").arguments.unwrap().into()
}

fn sample(kind: &Kind) -> Value {
    match kind {
        Kind::Text => json!("words"),
        Kind::Switch => json!(true),
        Kind::Number => json!(1.5),
        Kind::Integer(_) => json!(3),
        Kind::Choice(choices) => json!(choices.last()),
        Kind::List { item, .. } if **item == Kind::Step => json!([]),
        Kind::List { item, length } => vec![sample(item); length.unwrap_or(2)].into(),
        Kind::Step => unreachable!("steps come in lists"),
    }
}

#[test]
fn every_advertised_argument_reaches_the_engine_by_mcp_and_by_flag() {
    for tool in TOOLS {
        let given: Map<_, _> = tool.parameters().iter().map(|each| (each.name.clone(), sample(&each.kind))).collect();
        let received = check(tool.name, given.clone().into()).unwrap();
        given.iter().for_each(|(name, value)| assert_eq!(&received[name], value, "{name} of {}", tool.name));

        let word = |value: &Value| value.as_str().map_or(value.to_string(), Into::into);
        let words: Vec<_> = given.iter().flat_map(|(name, value)| [format!("--{name}"), word(value)]).collect();
        assert_eq!(flags::parse(tool, &words, &mut std::io::empty()).arguments, Ok(given.clone()));
        assert!(tool.positional.iter().all(|name| given.contains_key(*name)), "{}", tool.name);
    }
}

#[test]
fn the_table_has_every_kind_of_request() {
    let refusal = serde_json::from_value::<Request>(json!({"tool": "?"})).unwrap_err().to_string();
    let mut variants: Vec<_> = refusal.split('`').skip(3).step_by(2).collect();
    let mut names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
    variants.sort_unstable();
    names.sort_unstable();
    assert_eq!(variants, names);
}

#[test]
fn schemas_are_flat() {
    let listing = json!(TOOLS.iter().map(Tool::mcp_entry).collect::<Vec<_>>()).to_string();
    for shape in ["anyOf", "oneOf", "allOf", "$ref", "$schema", "\"const\"", "\"type\":[", "null"] {
        assert!(!listing.contains(shape), "{shape}");
    }
}

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, reference::page()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == reference::page();
    assert!(is_current, "docs/tools.md is out of date. Run: UPDATE_DOCS=1 cargo test -p tactum-tools");
}

#[test]
fn misspelt_names_get_near_misses() {
    assert_refused("clik", json!({}), &["\"clik\"", "Did you mean click?"]);
    assert_refused("click", json!({"tagret": "Save"}), &["\"tagret\"", "Did you mean target?"]);
    assert_refused("click", json!({"button": "rigth"}), &["left, right, middle", "Did you mean right?"]);
}

#[test]
fn a_wrong_type_is_never_called_missing() {
    assert!(
        !assert_refused("set", json!({"target": ["a"], "value": "b"}), &["`target`", "a string"]).contains("missing")
    );
    assert_refused("set", json!({"target": "a"}), &["`value` is missing"]);
    assert_refused("click", json!({"count": 1.5}), &["`count`", "an integer"]);
    assert_refused("click", json!({"count": 256}), &["`count`", "0 to 255"]);
    assert_refused("find", json!({"target": "a", "limit": -1}), &["`limit`", "not -1"]);
    assert_refused("read", json!({"region": [1, 2, 3]}), &["`region`", "a list of 4"]);
}

#[test]
fn null_is_absent_and_a_scalar_is_its_text() {
    assert_eq!(check("menu", json!({"path": null, "window": null})), check("menu", json!({})));
    assert_eq!(
        check("set", json!({"target": 7, "value": false})),
        check("set", json!({"target": "7", "value": "false"}))
    );
    assert_eq!(check("click", json!({"count": 2.0})), check("click", json!({"count": 2})));
}

#[test]
fn a_bad_step_is_named() {
    let run = |second: Value| json!({"steps": [{"tool": "observe"}, second]});
    assert_refused("run", run(json!({"tool": "type", "txt": "a"})), &["step 2", "Did you mean text?"]);
    assert_refused("run", run(json!({"tool": "run", "steps": []})), &["step 2", "cannot hold a run"]);
    assert_refused("run", run(json!({"target": "a"})), &["step 2", "`tool` is missing"]);
    assert_refused("run", run(json!("click")), &["step 2", "an object"]);
}

#[test]
fn what_is_past_a_limit_is_refused_with_the_limit() {
    assert_refused("type", json!({"text": "a".repeat(REQUEST_LIMIT)}), &[&REQUEST_LIMIT.to_string()]);
    assert_refused("run", json!({"steps": vec![json!({"tool": "list"}); STEP_LIMIT + 1]}), &[&STEP_LIMIT.to_string()]);
}

#[test]
fn values_may_begin_with_a_hyphen() {
    assert_eq!(arguments("set", &["Offset", "-5"]), json!({"target": "Offset", "value": "-5"}));
    assert_eq!(arguments("type", &["- milk"]), json!({"text": "- milk"}));
    assert_eq!(arguments("type", &["--text", "--json"]), json!({"text": "--json"}));
    assert_eq!(arguments("type", &["--", "--help"]), json!({"text": "--help"}));
}

#[test]
fn flags_take_their_usual_forms() {
    assert_eq!(arguments("wait", &["--timeout-ms=0"]), arguments("wait", &["--timeout_ms", "0"]));
    assert_eq!(arguments("observe", &["--fresh", "Notes"]), json!({"fresh": true, "window": "Notes"}));
    assert_eq!(arguments("read", &["--region", "-1,2,3,4"]), json!({"region": [-1, 2, 3, 4]}));
    assert_eq!(arguments("open", &["--args", "-a,b", "--args", "c"]), json!({"args": ["-a,b", "c"]}));
    assert_eq!(arguments("set", &["7", "--target", "Age"]), json!({"target": "Age", "value": "7"}));
}

#[test]
fn a_misspelt_flag_is_a_fault_and_later_options_still_count() {
    let invocation = parse("type", &["--windw", "Notes", "--json", "--desktop=sim"], "");
    assert!(invocation.arguments.unwrap_err().contains("Did you mean window?"));
    assert_eq!((invocation.json, invocation.desktop.as_deref()), (true, Some("sim")));
}

#[test]
fn steps_come_from_stdin_as_an_editor_saves_them() {
    let piped = parse("run", &["-"], "\u{feff}{\"steps\":\r\n[{\"tool\":\"list\"}]}\r\n").arguments.unwrap();
    assert_eq!(Value::from(piped), arguments("run", &[r#"[{"tool":"list"}]"#]));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_arguments_get_a_request_or_one_short_printable_line(
        tool in 0..TOOLS.len(),
        picks in prop::collection::vec((0..12_usize, any::<String>(), any::<i64>(), 0..5_usize), 0..4),
    ) {
        let parameters = TOOLS[tool].parameters();
        let given = picks.into_iter().map(|(which, text, number, form)| {
            let name = parameters.get(which).map_or(text.clone(), |parameter| parameter.name.clone());
            (name, [json!(text), json!(number), json!([text]), json!([{"tool": text}]), json!(null)][form].clone())
        });
        if let Err(message) = request(TOOLS[tool].name, given.collect()) {
            prop_assert!(message.len() < 1_500 && !message.contains(char::is_control), "{}", message);
        }
    }

    #[test]
    fn any_text_survives_the_command_line(text in any::<String>()) {
        prop_assert_eq!(arguments("type", &["--text", &text]), json!({"text": text}));
        prop_assert_eq!(arguments("type", &["--", &text]), json!({"text": text}));
    }
}
