//! The system's own prompt for Touch ID or the login password.

use std::sync::mpsc;

use block2::RcBlock;
use objc2::rc::autoreleasepool;
use objc2::runtime::Bool;
use objc2_foundation::{NSError, NSString};
use objc2_local_authentication::{LAContext, LAError, LAPolicy};
use tactum_desktop::Cancel;

use super::{NativeMac, cf};
use crate::seam::Prompt;

impl Prompt for NativeMac {
    fn authenticate(&self, reason: &str, cancel: &Cancel) -> Result<bool, String> {
        let (sender, answer) = mpsc::channel();
        let withdrawn = sender.clone();
        cancel.on_cancel(move || _ = withdrawn.send(Err("the question was withdrawn".into())));
        autoreleasepool(|_| {
            let handler = RcBlock::new(move |is_owner: Bool, error: *mut NSError| {
                // SAFETY: it is null, or lent for this call.
                let error = unsafe { error.as_ref() };
                let outcome = match error.map(|error| LAError(error.code())) {
                    _ if is_owner.as_bool() => Ok(true),
                    Some(LAError::UserCancel | LAError::AuthenticationFailed) => Ok(false),
                    _ => Err(cf::describe(error)),
                };
                sender.send(outcome).ok();
            });
            // SAFETY: the reason is not empty, the block holds only what any thread may use, and the context is kept
            // until there is an answer. Invalidating it takes down a prompt that is still up.
            unsafe {
                let context = LAContext::new();
                context.evaluatePolicy_localizedReason_reply(
                    LAPolicy::DeviceOwnerAuthentication,
                    &NSString::from_str(reason),
                    &handler,
                );
                let answer = answer.recv().map_err(|error| error.to_string());
                context.invalidate();
                answer?
            }
        })
    }
}
