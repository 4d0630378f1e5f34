//! Dates and times in a browser's field.

use tactum_desktop::Input;
use tactum_scene::{NumberRange, Role, Scene};

use super::{holds_number, refuse};
use crate::call::Call;
use crate::step::{Hands, Plan, Proof, Sight};
use crate::stop::Result;
use crate::watch::{Need, View};

impl Call<'_> {
    /// Browsers make a date of one spin button for each part, in the order of the person's locale.
    pub(super) fn plan_date(&self, view: &View, index: usize, value: &str) -> Result<Plan<'_>> {
        let scene = &view.scene;
        let fields: Vec<_> = scene.descendants(index).filter(|at| scene[*at].role == Role::SpinButton).collect();
        let parts = date_parts(scene, &fields, value)
            .ok_or_else(|| refuse(&scene[index], "an ISO date or time, such as 2031-04-09 or 14:30"))?;
        Ok(self.plan_value(view, index, value, move |hands, view| {
            hands.type_date(view, &parts)?;
            let (before, parts) = (view.scene.clone(), parts.clone());
            Ok(Proof::Scene(Box::new(move |now| {
                let sight = |(field, number): &(usize, u32)| {
                    now.successor(&before, *field).map_or(Sight::Unknowable("the field went away".into()), |at| {
                        holds_number(&now[at], f64::from(*number))
                    })
                };
                parts.iter().map(sight).find(|sight| !matches!(sight, Sight::Seen)).unwrap_or(Sight::Seen)
            })))
        }))
    }
}

/// Firefox tells no ranges. There a part is known by its English name, or by its placeholder while it is empty.
fn range_of(scene: &Scene, part: usize) -> Option<NumberRange> {
    let element = &scene[part];
    let has_halves = || {
        let siblings = element.parent.into_iter().flat_map(|field| scene.children(field));
        siblings.map(|at| scene[at].folded_label()).any(|label| label == "am/pm")
    };
    let guess = || {
        let (min, max) = match (element.folded_label(), element.value.as_deref()?.to_lowercase().as_str()) {
            ("am/pm", _) => (1, 2),
            ("hours", _) if has_halves() => (1, 12),
            ("hours", _) => (0, 23),
            ("minutes" | "seconds", _) => (0, 59),
            ("month", _) | (_, "mm" | "мм") => (1, 12),
            (_, shown) if shown.chars().count() == 4 => (1, 9_999),
            ("day", _) => (1, 31),
            (_, shown) if shown.chars().all(char::is_alphabetic) => (1, 31),
            _ => return None,
        };
        Some(NumberRange { min: min.into(), max: max.into() })
    };
    element.node.range.or_else(guess)
}

/// Which number goes into which field, telling the fields by their ranges. A field up to 2 is AM or PM.
fn date_parts(scene: &Scene, fields: &[usize], value: &str) -> Option<Vec<(usize, u32)>> {
    let numbers =
        |text: &str, separator| text.split(separator).map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>();
    let value = value.trim();
    let (date, time) =
        value.split_once(['T', ' ']).unwrap_or(if value.contains(':') { ("", value) } else { (value, "") });
    let mut free: Vec<_> = fields.iter().filter_map(|at| Some((*at, range_of(scene, *at)?))).collect();
    let mut parts = Vec::new();
    let mut fill = |number: u32, fits: &dyn Fn(f64) -> bool| {
        let place = free
            .iter()
            .position(|(_, range)| fits(range.max) && (range.min..=range.max).contains(&f64::from(number)))?;
        parts.push((free.remove(place).0, number));
        Some(())
    };
    if !date.is_empty() {
        let date = numbers(date, '-').filter(|parts| (2..=3).contains(&parts.len()) && date.find('-') == Some(4))?;
        fill(date[0], &|max| max > 999.0)?;
        fill(date[1], &|max| max == 12.0)?;
        let days = match date[1] {
            2 => 28 + u32::from(date[0] % 4 == 0 && (date[0] % 100 != 0 || date[0] % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        date.get(2)
            .map_or(Some(()), |day| (*day <= days).then(|| fill(*day, &|max| (28.0..=31.0).contains(&max)))?)?;
    }
    if !time.is_empty() {
        let time = numbers(time, ':').filter(|parts| (2..=3).contains(&parts.len()) && parts[0] < 24)?;
        fill(time[0], &|max| max == 23.0).or_else(|| {
            fill((time[0] + 11) % 12 + 1, &|max| max == 12.0).and_then(|()| fill(time[0] / 12 + 1, &|max| max == 2.0))
        })?;
        time[1..].iter().try_for_each(|part| fill(*part, &|max| max == 59.0))?;
    }
    parts.sort_unstable();
    (parts.len() == fields.len()).then_some(parts)
}

impl Hands<'_> {
    /// A part that is complete passes the focus on. A year may have a fifth digit, so it does not.
    fn type_date(&mut self, view: &View, parts: &[(usize, u32)]) -> Result<()> {
        let max_of = |field: usize| range_of(&view.scene, field).map_or(0.0, |range| range.max);
        let keys_for = |(field, number): &(usize, u32)| match max_of(*field) {
            2.0 => ["A", "P"][*number as usize - 1].to_owned(),
            1_000.0.. => format!("{number:04}"),
            _ => format!("{number:02}"),
        };
        for stretch in parts.split_inclusive(|(field, _)| max_of(*field) > 999.0 || max_of(*field) == 2.0) {
            let now = self.call.view(&view.window, Need::SHOWN)?;
            match now.scene.successor(&view.scene, stretch[0].0) {
                Some(first) => self.focus(&now, first)?,
                None => self.focus(view, stretch[0].0)?,
            }
            self.send(&Input::Text(stretch.iter().map(keys_for).collect()))?;
        }
        Ok(())
    }
}
