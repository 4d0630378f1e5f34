//! Reference-counted objects that are never really freed, so that every misuse of one can be caught.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ops::Deref;

/// What the frameworks pass around: a `CFTypeRef`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ref(pub &'static Object);

pub struct Object {
    pub count: Cell<usize>,
    pub content: Content,
}

pub type Callback = extern "C-unwind" fn(Ref, Ref, Ref, *mut c_void);

pub enum Content {
    Null,
    String(Vec<u16>),
    Boolean(bool),
    Number(f64),
    Array(Vec<Ref>),
    Url(Ref),
    Element {
        pid: i32,
        token: u32,
    },
    /// An `AXValue`: its type and its bytes.
    Boxed(u32, Vec<u8>),
    Observer {
        callback: Callback,
        source: Ref,
        registrations: RefCell<Vec<(Ref, Ref, *mut c_void)>>,
    },
    Source {
        is_scheduled: Cell<bool>,
    },
    RunLoop,
}

// SAFETY: only constants are shared between threads, and their counts are never written.
unsafe impl Sync for Object {}

const IMMORTAL: usize = usize::MAX;

thread_local! {
    /// All that the running test has made.
    static MADE: RefCell<Vec<Ref>> = RefCell::default();
}

impl Object {
    pub const fn constant(content: Content) -> Self {
        Self { count: Cell::new(IMMORTAL), content }
    }
}

impl Ref {
    pub fn new(content: Content) -> Self {
        let object = Self(Box::leak(Box::new(Object { count: Cell::new(1), content })));
        MADE.with_borrow_mut(|made| made.push(object));
        object
    }

    pub fn string(text: &str) -> Self {
        Self::new(Content::String(text.encode_utf16().collect()))
    }

    pub fn living() -> Vec<Self> {
        MADE.with_borrow(|made| made.iter().copied().filter(|object| object.0.count.get() > 0).collect())
    }

    pub fn retain(self) -> Self {
        assert_ne!(self.0.count.get(), 0, "retained after its last release");
        if self.0.count.get() != IMMORTAL {
            self.0.count.update(|count| count + 1);
        }
        self
    }

    pub fn release(self) {
        match self.0.count.get() {
            0 => panic!("released once too often"),
            IMMORTAL => return,
            1 => self.owned().into_iter().for_each(Self::release),
            _ => {}
        }
        self.0.count.update(|count| count - 1);
    }

    fn owned(self) -> Vec<Self> {
        match &*self {
            Content::Array(items) => items.clone(),
            Content::Url(text) => vec![*text],
            Content::Observer { source, registrations, .. } => registrations
                .borrow()
                .iter()
                .flat_map(|(element, name, _)| [*element, *name])
                .chain([*source])
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Equal objects, and only those, have the same description.
    pub fn describe(self) -> String {
        match &*self {
            Content::String(units) => String::from_utf16_lossy(units),
            Content::Boolean(flag) => flag.to_string(),
            Content::Number(number) => number.to_string(),
            Content::Array(items) => format!("{:?}", items.iter().map(|item| item.describe()).collect::<Vec<_>>()),
            Content::Element { pid, token } => format!("element {token} of {pid}"),
            _ => format!("{:p}", self.0),
        }
    }
}

impl Deref for Ref {
    type Target = Content;

    fn deref(&self) -> &Content {
        assert_ne!(self.0.count.get(), 0, "used after its last release");
        &self.0.content
    }
}

/// The part of an object that a function needs, which crashes a real framework if it is of another type.
macro_rules! part {
    ($object:expr, $pattern:pat => $part:expr) => {
        match &*$object {
            $pattern => $part,
            _ => panic!("not a {}", stringify!($pattern)),
        }
    };
}
pub(crate) use part;

/// Exports functions under their own names, for the bindings to link to.
macro_rules! exported {
    ($(fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {
        $(
            #[unsafe(no_mangle)]
            #[allow(non_snake_case)]
            pub extern "C-unwind" fn $name($($argument: $type),*) $(-> $result)? $body
        )*
    };
}
pub(crate) use exported;
