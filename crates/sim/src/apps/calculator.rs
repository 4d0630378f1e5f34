//! A four-function Calculator that works from left to right.

use tactum_scene::{Key, NamedKey, Rect};

use super::{App, Effect, Message};
use crate::widget::{Pane, Widget};

const KEYS: &str = "789/456*123-0.=+c";
const MOST_DIGITS: usize = 15;

#[derive(Default)]
pub struct Calculator {
    /// The number being typed, which is shown in place of `total`.
    entry: String,
    total: f64,
    pending: Option<char>,
}

impl Calculator {
    pub fn display(&self) -> String {
        match self.entry.as_str() {
            "" if self.total.is_finite() => self.total.to_string(),
            "" => "Not a number".into(),
            entry => entry.into(),
        }
    }

    fn input(&mut self, key: char) {
        match key {
            '.' if self.entry.is_empty() => self.entry.push_str("0."),
            '.' if !self.entry.contains('.') => self.entry.push('.'),
            '0'..='9' if self.entry == "0" => self.entry = key.into(),
            '0'..='9' if self.entry.len() < MOST_DIGITS => self.entry.push(key),
            '+' | '-' | '*' | '/' | '=' => {
                if let Ok(operand) = std::mem::take(&mut self.entry).parse::<f64>() {
                    self.total = match self.pending {
                        Some('+') => self.total + operand,
                        Some('-') => self.total - operand,
                        Some('*') => self.total * operand,
                        Some('/') => self.total / operand,
                        _ => operand,
                    };
                }
                self.pending = Some(key);
            }
            'c' => *self = Self::default(),
            _ => {}
        }
    }
}

fn name_of(key: char) -> String {
    let name = match key {
        '+' => "Add",
        '-' => "Subtract",
        '*' => "Multiply",
        '/' => "Divide",
        '=' => "Equals",
        '.' => "Point",
        'c' => "All Clear",
        digit => return digit.into(),
    };
    name.into()
}

impl App for Calculator {
    fn panes(&self) -> Vec<Pane> {
        // As in the real one, buttons are named by description and have no title.
        let buttons = (0..).zip(KEYS.chars()).map(|(index, key)| {
            let frame = Rect::new(8 + index % 4 * 88, 72 + index / 4 * 40, 84, 36);
            Widget::button(&key.to_string(), "", frame).text("AXDescription", name_of(key))
        });
        let display = Widget::label("display", self.display(), Rect::new(8, 36, 348, 28));
        let content = [display].into_iter().chain(buttons).collect();
        vec![Pane { title: "Calculator".into(), size: (364, 280), content, ..Pane::default() }]
    }

    fn handle(&mut self, _pane: Option<u32>, message: Message<'_>) -> Option<Effect> {
        match message {
            Message::Command("quit" | "close") => return Some(Effect::Quit),
            Message::Command(key) => self.input(key.parse().ok()?),
            Message::Key(Key::Char(key)) => self.input(key),
            Message::Key(Key::Named(NamedKey::Return)) => self.input('='),
            Message::Key(Key::Named(NamedKey::Escape)) => self.input('c'),
            _ => {}
        }
        None
    }
}
