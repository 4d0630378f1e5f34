//! Pixels as elements of the same scene.

use crate::Settings;
use crate::call::Call;
use crate::reply::Reply;
use crate::request::Screenshot;
use crate::stop::{Result, Stop};

#[derive(Default)]
pub(crate) struct ShownImages;

pub(crate) struct Eyes;

impl Eyes {
    pub fn new(_: &Settings) -> Self {
        Self
    }
}

impl Call<'_> {
    pub fn screenshot(&self, _: &Screenshot) -> Result<Reply> {
        Err(Stop::invalid("no screenshots"))
    }
}
