//! The grammar of `target`: an id, or a selector such as `button "Delete" in row "Invoice 7"`.

use crate::{Role, text};

const LENGTH_LIMIT: usize = 2_000;
const NESTING_LIMIT: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Id(String),
    Selector(Selector),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    pub role: Option<Role>,
    pub label: Option<String>,
    pub within: Option<Box<Selector>>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectorError {
    #[error("the target is empty; give an id from an outline, or a selector such as button \"Save\"")]
    Empty,
    #[error("the target is longer than {LENGTH_LIMIT} bytes")]
    TooLong,
    #[error("the target has more than {NESTING_LIMIT} levels of `in`")]
    TooDeep,
    #[error("a quote in the target is never closed")]
    OpenQuote,
    #[error("{word} is not a role; {advice}")]
    UnknownRole { word: String, advice: String },
    #[error("cannot read the target near {0}; write: role \"label\" in role \"label\"")]
    Unexpected(String),
}

enum Token {
    Word(String),
    Quoted(String),
}

impl Target {
    pub fn parse(source: &str) -> Result<Self, SelectorError> {
        let source = source.trim();
        if source.is_empty() {
            return Err(SelectorError::Empty);
        }
        if source.len() > LENGTH_LIMIT {
            return Err(SelectorError::TooLong);
        }
        let is_prefix = |prefix: &str| Role::ALL.iter().any(|role| role.id_prefix() == prefix);
        let is_one_word = !source.contains(|c: char| c.is_whitespace() || c == '.');
        if is_one_word && source.split_once('_').is_some_and(|(prefix, _)| is_prefix(prefix)) {
            return Ok(Self::Id(source.to_owned()));
        }
        let tokens = tokenize(source)?;
        let parsed = parse_tokens(&tokens, 0);
        if tokens.iter().any(|token| matches!(token, Token::Quoted(_))) {
            return parsed.map(Self::Selector);
        }
        // A shell eats quotes, so `Save As` and `button Save As` are taken as meant.
        Ok(Self::Selector(parsed.unwrap_or_else(|_| {
            let with_role = source.split_once(' ').and_then(|(word, rest)| Some((Role::from_name(word)?, rest.trim())));
            let label = with_role.map_or(source, |(_, label)| label);
            Selector { role: with_role.map(|(role, _)| role), label: Some(label.to_owned()), within: None }
        })))
    }
}

fn tokenize(source: &str) -> Result<Vec<Token>, SelectorError> {
    let mut tokens = Vec::new();
    let mut chars = source.chars().peekable();
    while let Some(first) = chars.next() {
        let closing = match first {
            '"' | '\'' => first,
            '“' => '”',
            '‘' => '’',
            _ if first.is_whitespace() => continue,
            _ => {
                let rest = std::iter::from_fn(|| chars.next_if(|c| !c.is_whitespace() && *c != '"'));
                tokens.push(Token::Word(std::iter::once(first).chain(rest).collect()));
                continue;
            }
        };
        let mut quoted = String::new();
        loop {
            match chars.next().ok_or(SelectorError::OpenQuote)? {
                '\\' => quoted.push(chars.next_if(|c| *c == closing || *c == '\\').unwrap_or('\\')),
                // An apostrophe inside a word, as in 'Don't Save', closes nothing.
                c if c == closing && chars.peek().is_none_or(|next| !next.is_alphanumeric()) => break,
                c => quoted.push(c),
            }
        }
        tokens.push(Token::Quoted(quoted));
    }
    Ok(tokens)
}

fn parse_tokens(mut tokens: &[Token], depth: usize) -> Result<Selector, SelectorError> {
    if depth > NESTING_LIMIT {
        return Err(SelectorError::TooDeep);
    }
    let mut selector = Selector::default();
    if let [Token::Word(word), rest @ ..] = tokens {
        // Alone, `Link` is more likely a label than a role.
        let name = if matches!(rest, [Token::Quoted(_), ..]) { word.to_lowercase() } else { word.clone() };
        selector.role = Some(Role::from_name(&name).ok_or_else(|| unknown_role(word))?);
        tokens = rest;
    }
    if let [Token::Quoted(label), rest @ ..] = tokens {
        selector.label = Some(label.clone());
        tokens = rest;
    }
    match tokens {
        [] if selector != Selector::default() => Ok(selector),
        [] => Err(SelectorError::Unexpected("its end".into())),
        [Token::Word(word), rest @ ..] if word.eq_ignore_ascii_case("in") => {
            Ok(Selector { within: Some(Box::new(parse_tokens(rest, depth + 1)?)), ..selector })
        }
        [Token::Word(stray) | Token::Quoted(stray), ..] => Err(SelectorError::Unexpected(text::quote(stray))),
    }
}

fn unknown_role(word: &str) -> SelectorError {
    let advice = match text::nearest(word, Role::ALL.iter().map(|role| role.name())) {
        Some(near) => format!("did you mean {near}?"),
        None => {
            "use an ARIA role such as button, textbox, checkbox, link, row or menuitem, or only the quoted label".into()
        }
    };
    SelectorError::UnknownRole { word: text::quote(word), advice }
}

impl std::fmt::Display for Selector {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let role = self.role.map(|role| role.name().to_owned());
        let within = self.within.as_ref().map(|scope| format!("in {scope}"));
        let parts: Vec<_> = [role, self.label.as_deref().map(text::quote), within].into_iter().flatten().collect();
        out.write_str(&parts.join(" "))
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Id(id) => out.write_str(&text::printable(id)),
            Self::Selector(selector) => selector.fmt(out),
        }
    }
}
