//! Numbers as axes write them.

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Number {
    pub value: f64,
    pub unit: String,
}

const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '—'];
const FACTORS: [(&str, f64); 9] =
    [("k", 1e3), ("K", 1e3), ("M", 1e6), ("B", 1e9), ("bn", 1e9), ("G", 1e9), ("T", 1e12), ("万", 1e4), ("亿", 1e8)];
const LONGEST_UNIT: usize = 4;

/// `1.000` is one or a thousand, and only the rest of the axis tells which: hence `decimal_mark`.
pub(super) fn parse(label: &str, decimal_mark: char) -> Option<Number> {
    // A lone zero may have been read as a letter.
    let label = if matches!(label, "O" | "o") { "0" } else { label };
    let start = label.find(|c: char| c.is_ascii_digit())?;
    let end = label.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (prefix, digits, suffix) = (&label[..start], &label[start..end], label[end..].trim());
    let symbol = prefix.replace(MINUS_SIGNS, "");
    if symbol.chars().any(|c| c.is_alphabetic() || c == decimal_mark) || suffix.chars().count() > LONGEST_UNIT {
        return None;
    }
    let (whole, fraction) = digits.split_once(decimal_mark).unwrap_or((digits, "0"));
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '’']).filter(|group| !group.is_empty()).collect();
    if groups.iter().skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let size: f64 = format!("{}.{fraction}", groups.concat()).parse().ok()?;
    let scaled = FACTORS.iter().find_map(|&(name, factor)| {
        Some((factor, suffix.strip_prefix(name).filter(|rest| !rest.starts_with(char::is_alphabetic))?))
    });
    let (factor, suffix) = scaled.unwrap_or((1.0, suffix));
    let sign = if symbol.len() < prefix.len() { -1.0 } else { 1.0 };
    let unit = format!("{}{}", symbol.trim_matches(['+', ' ']), suffix.trim());
    Some(Number { value: sign * size * factor, unit }).filter(|number| number.value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_signs_factors_and_units() {
        for (label, mark, value, unit) in [
            ("1,000", '.', 1e3, ""),
            ("1.000,5 €", ',', 1000.5, "€"),
            ("12 500", '.', 12500.0, ""),
            ("−2.5", '.', -2.5, ""),
            ("-$10k", '.', -1e4, "$"),
            ("1.5M", '.', 1.5e6, ""),
            ("20 MB", '.', 20.0, "MB"),
            ("40%", '.', 40.0, "%"),
        ] {
            assert_eq!(parse(label, mark), Some(Number { value, unit: unit.into() }), "{label}");
        }
    }

    #[test]
    fn dates_and_names_are_not_numbers() {
        for label in ["Q1", "2024-01-05", "12:30", "1,5", "10 20", "3 little pigs", ""] {
            assert_eq!(parse(label, '.'), None, "{label}");
        }
    }
}
