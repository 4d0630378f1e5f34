//! Lets `?` carry protocol errors up to the public API, where they become desktop errors.

use tactum_desktop::Error;
use x11rb::errors::{ConnectionError, ParseError, ReplyError, ReplyOrIdError};
use x11rb::protocol::ErrorKind;

pub(crate) type Outcome<T> = Result<T, Fault>;

#[derive(Debug)]
pub(crate) struct Fault(pub Error);

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<ConnectionError> for Fault {
    fn from(error: ConnectionError) -> Self {
        Self(match error {
            ConnectionError::UnsupportedExtension => {
                Error::Unsupported("the X server lacks an extension that this needs".into())
            }
            error => Error::Unavailable {
                cause: format!("the connection to the X server broke ({error})"),
                fix: "Check that the desktop still runs, then start Tactum again".into(),
            },
        })
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self(Error::Failed(format!("a system call failed: {error}")))
    }
}

impl From<ParseError> for Fault {
    fn from(error: ParseError) -> Self {
        Self(Error::Failed(format!("the X server's answer could not be read: {error}")))
    }
}

impl From<ReplyError> for Fault {
    fn from(error: ReplyError) -> Self {
        match error {
            ReplyError::ConnectionError(error) => error.into(),
            ReplyError::X11Error(error) => Self(match error.error_kind {
                ErrorKind::Window | ErrorKind::Drawable => Error::Gone,
                kind => Error::Failed(format!(
                    "the X server refused {} ({kind:?} error, at {:#x})",
                    error.request_name.unwrap_or("a request"),
                    error.bad_value
                )),
            }),
        }
    }
}

impl From<ReplyOrIdError> for Fault {
    fn from(error: ReplyOrIdError) -> Self {
        match error {
            ReplyOrIdError::ConnectionError(error) => error.into(),
            ReplyOrIdError::X11Error(error) => ReplyError::X11Error(error).into(),
            ReplyOrIdError::IdsExhausted => Self(Error::Failed("the X server has no resource ids left".into())),
        }
    }
}

pub(crate) fn unsupported<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Fault(Error::Unsupported(why.into())))
}

/// `None` where the window has gone, which any window may do at any moment.
pub(crate) fn unless_gone<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Fault(Error::Gone)) => Ok(None),
        other => other.map(Some),
    }
}
