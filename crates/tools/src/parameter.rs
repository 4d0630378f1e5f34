//! A tool's arguments as plain data, read off the struct that the engine takes.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    /// Empty where the name and the choices say it all.
    pub description: String,
    pub kind: Kind,
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Switch,
    Number,
    Integer(RangeInclusive<i128>),
    Choice(Vec<String>),
    List {
        item: Box<Kind>,
        length: Option<usize>,
    },
    /// A call of another tool.
    Step,
}

pub(crate) fn parameters_of<Arguments: JsonSchema>() -> Vec<Parameter> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<Arguments>().to_value();
    let parameter = |(name, property): (&String, &Value)| Parameter {
        name: name.clone(),
        description: property["description"].as_str().unwrap_or_default().replace('\n', " "),
        kind: Kind::of(property),
        required: strings(&schema["required"]).any(|required| required == name),
    };
    schema["properties"].as_object().into_iter().flatten().map(parameter).collect()
}

/// The strings of a schema keyword that holds one or a list.
fn strings(keyword: &Value) -> impl Iterator<Item = &str> {
    keyword.as_array().map_or(std::slice::from_ref(keyword), Vec::as_slice).iter().filter_map(Value::as_str)
}

impl Parameter {
    pub(crate) fn schema(&self) -> Value {
        let mut schema = self.kind.schema();
        if !self.description.is_empty() {
            schema["description"] = json!(self.description);
        }
        schema
    }
}

impl Kind {
    fn of(schema: &Value) -> Self {
        if schema["enum"].is_array() {
            return Self::Choice(strings(&schema["enum"]).map(Into::into).collect());
        }
        match strings(&schema["type"]).find(|name| *name != "null") {
            Some("string") => Self::Text,
            Some("boolean") => Self::Switch,
            Some("number") => Self::Number,
            Some("integer") => Self::Integer(integer_range(schema)),
            Some("object") => Self::Step,
            Some("array") => Self::List {
                item: Box::new(Self::of(&schema["items"])),
                length: schema["maxItems"].as_u64().map(|length| length as usize),
            },
            _ => panic!("a tool argument has no flat form: {schema}"),
        }
    }

    fn schema(&self) -> Value {
        match self {
            Self::Text => json!({"type": "string"}),
            Self::Switch => json!({"type": "boolean"}),
            Self::Number => json!({"type": "number"}),
            Self::Integer(_) => json!({"type": "integer"}),
            Self::Choice(choices) => json!({"type": "string", "enum": choices}),
            Self::List { item, .. } => json!({"type": "array", "items": item.schema()}),
            // Some providers make a model leave out whatever an object's schema does not allow in so many words.
            Self::Step => json!({
                "type": "object",
                "properties": {"tool": {"type": "string"}},
                "required": ["tool"],
                "additionalProperties": true,
            }),
        }
    }

    /// Completes "must be …".
    pub(crate) fn phrase(&self) -> String {
        match self {
            Self::Text => "a string".into(),
            Self::Switch => "true or false".into(),
            Self::Number => "a number".into(),
            Self::Integer(_) => "an integer".into(),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::List { item, length } => {
                let items = match **item {
                    Self::Integer(_) | Self::Number => "numbers",
                    Self::Step => "steps",
                    _ => "strings",
                };
                format!("a list of {}{items}", length.map(|length| format!("{length} ")).unwrap_or_default())
            }
            Self::Step => "an object with \"tool\" and that tool's arguments".into(),
        }
    }
}

fn integer_range(schema: &Value) -> RangeInclusive<i128> {
    let (least, most): (i128, i128) = match schema["format"].as_str() {
        Some("int32") => (i32::MIN.into(), i32::MAX.into()),
        Some("uint32") => (0, u32::MAX.into()),
        Some("uint" | "uint64") => (0, u64::MAX.into()),
        _ => (i64::MIN.into(), i64::MAX.into()),
    };
    let bound = |keyword: &str| schema[keyword].as_i64().map(i128::from);
    bound("minimum").unwrap_or(least)..=bound("maximum").unwrap_or(most)
}
