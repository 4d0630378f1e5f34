//! Typed reads and writes over the raw AX calls, and what their error codes mean for a caller.

use std::ops::Range;

use tactum_desktop::{Error, Result};
use tactum_scene::Rect;

use crate::health;
use crate::seam::{AxError, AxResult, Element, Mac, Value};

/// Deeper than any real tree. It ends a climb through parents that form a cycle.
pub(crate) const DEPTH_LIMIT: usize = 200;

/// The answers to one batched read. A slot that failed, or holds another type, reads as absent.
pub(crate) struct Attributes(Vec<(&'static str, Value)>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn text(&self, name: &str) -> &str {
        match self.get(name) {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    /// Toolkits answer with booleans and numbers interchangeably.
    pub fn number(&self, name: &str) -> Option<f64> {
        match self.get(name)? {
            Value::Number(number) => Some(*number),
            Value::Bool(flag) => Some(f64::from(*flag)),
            _ => None,
        }
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.number(name).map(|number| number != 0.0)
    }

    pub fn is(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub fn element(&self, name: &str) -> Option<Element> {
        match self.get(name)? {
            Value::Element(element) => Some(*element),
            _ => None,
        }
    }

    pub fn elements(&self, name: &str) -> &[Element] {
        match self.get(name) {
            Some(Value::Elements(elements)) => elements,
            _ => &[],
        }
    }

    pub fn role(&self) -> &str {
        self.text("AXRole")
    }

    pub fn subrole(&self) -> &str {
        self.text("AXSubrole")
    }

    pub fn frame(&self) -> Option<Rect> {
        match (self.get("AXPosition")?, self.get("AXSize")?) {
            (Value::Point(at), Value::Size { w, h }) => Some(Rect::new(at.x, at.y, *w, *h)),
            _ => None,
        }
    }
}

/// One element, ready to be asked.
#[derive(Clone, Copy)]
pub(crate) struct Remote<'a> {
    mac: &'a dyn Mac,
    pub element: Element,
}

impl<'a> Remote<'a> {
    pub fn new(mac: &'a dyn Mac, element: Element) -> Self {
        Self { mac, element }
    }

    pub fn application(mac: &'a dyn Mac, pid: u32) -> Self {
        Self::new(mac, mac.ax().application(pid))
    }

    pub fn to(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub fn read(self, names: &[&'static str]) -> Result<Attributes> {
        let slots = self.asked(self.mac.ax().attributes(self.element, names))?;
        // A dead element can also show as a batch that succeeded with nothing in any slot.
        if slots.iter().all(AxResult::is_err) {
            let fatal = [AxError::INVALID_ELEMENT, AxError::CANNOT_COMPLETE, AxError::API_DISABLED];
            self.asked(fatal.into_iter().find(|code| slots.contains(&Err(*code))).map_or(Ok(()), Err))?;
        }
        Ok(Attributes(names.iter().zip(slots).filter_map(|(name, slot)| Some((*name, slot.ok()?))).collect()))
    }

    pub fn follow(self, name: &'static str) -> Result<Option<Self>> {
        Ok(self.read(&[name])?.element(name).map(|element| self.to(element)))
    }

    pub fn count(self, name: &str) -> Result<usize> {
        self.or_default(self.mac.ax().count(self.element, name))
    }

    pub fn page(self, name: &str, range: Range<usize>) -> Result<Vec<Element>> {
        if range.is_empty() {
            return Ok(Vec::new());
        }
        self.or_default(self.mac.ax().page(self.element, name, range))
    }

    pub fn is_settable(self, name: &str) -> Result<bool> {
        self.or_default(self.mac.ax().is_settable(self.element, name))
    }

    pub fn actions(self) -> Result<Vec<String>> {
        self.or_default(self.mac.ax().actions(self.element))
    }

    pub fn window_number(self) -> Result<Option<u32>> {
        Ok(Some(self.or_default(self.mac.ax().window_number(self.element))?).filter(|number| *number != 0))
    }

    pub fn element_at(self, point: tactum_scene::Point) -> Result<Option<Self>> {
        self.or_default(self.mac.ax().element_at(self.element, point).map(|element| Some(self.to(element))))
    }

    /// Notifications that the element does not have are passed over.
    pub fn observe(self, notifications: &[&str]) -> Result<()> {
        notifications.iter().try_for_each(|name| self.or_default(self.mac.ax().observe(self.element, name)))
    }

    /// The element, then its ancestors up to the application.
    pub fn lineage(self) -> Result<Vec<Element>> {
        let mut lineage = vec![self.element];
        let mut at = self;
        while let Some(parent) = at.follow("AXParent")?.filter(|_| lineage.len() < DEPTH_LIMIT) {
            lineage.push(parent.element);
            at = parent;
        }
        Ok(lineage)
    }

    /// Asks first, so that an app which was frozen already is never left holding a write to run when it wakes.
    pub fn set(self, name: &str, value: Value) -> Result<()> {
        if !self.is_settable(name)? {
            return Err(Error::Unsupported(format!("the element's {name} cannot be set")));
        }
        self.told(self.mac.ax().set(self.element, name, &value))
    }

    /// Performs the first of `wanted` that the element offers. Like [`Remote::set`], it asks first.
    pub fn perform(self, wanted: &[&str]) -> Result<()> {
        let offered = self.actions()?;
        match wanted.iter().find(|action| offered.iter().any(|offer| offer == *action)) {
            Some(action) => self.told(self.mac.ax().perform(self.element, action)),
            None => Err(Error::Unsupported(format!("the element has no {} action", wanted.join(" or ")))),
        }
    }

    fn or_default<T: Default>(self, answer: AxResult<T>) -> Result<T> {
        self.asked(answer).or_else(|error| match error {
            Error::Unsupported(_) | Error::Failed(_) => Ok(T::default()),
            error => Err(error),
        })
    }

    fn asked<T>(self, answer: AxResult<T>) -> Result<T> {
        let is_alive = || self.mac.ax().pid_of(self.element).is_none_or(|pid| self.mac.is_alive(pid));
        answer.map_err(|code| match code {
            AxError::INVALID_ELEMENT => Error::Gone,
            AxError::CANNOT_COMPLETE if is_alive() => Error::Unresponsive,
            AxError::CANNOT_COMPLETE => Error::Gone,
            AxError::API_DISABLED => health::lacking(self.mac, health::ACCESSIBILITY),
            AxError::ATTRIBUTE_UNSUPPORTED | AxError::ACTION_UNSUPPORTED | AxError::NOT_IMPLEMENTED => {
                Error::Unsupported("the element does not support that".into())
            }
            AxError(code) => Error::Failed(format!("the app answered with accessibility error {code}")),
        })
    }

    /// The element has just said that it takes this request. A handler that outlasts the timeout, destroys its own
    /// element or reports an error may well have run, so no failure now allows another try.
    fn told(self, answer: AxResult<()>) -> Result<()> {
        match answer {
            Ok(()) => Ok(()),
            Err(AxError::API_DISABLED | AxError::ILLEGAL_ARGUMENT) => self.asked(answer),
            Err(_) => Err(Error::OutcomeUnknown),
        }
    }
}

/// Chains ways of doing one thing, going on only while nothing can have been delivered.
pub(crate) trait Otherwise {
    fn otherwise(self, next: impl FnOnce() -> Result<()>) -> Result<()>;

    /// For a step that only prepares the way, and that apps lack or report as failed when it worked.
    fn best_effort(self) -> Result<()>;
}

impl Otherwise for Result<()> {
    fn otherwise(self, next: impl FnOnce() -> Result<()>) -> Result<()> {
        match self {
            Err(Error::Unsupported(_)) => next(),
            outcome => outcome,
        }
    }

    fn best_effort(self) -> Result<()> {
        match self {
            Err(Error::Unsupported(_) | Error::OutcomeUnknown | Error::Failed(_)) => Ok(()),
            outcome => outcome,
        }
    }
}
