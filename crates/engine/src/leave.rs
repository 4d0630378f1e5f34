//! How far one client may go, within what the policy allows everyone.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tactum_desktop::LaunchPlan;

use crate::call::Call;
use crate::reply::Reply;
use crate::request::Request;
use crate::step::Plan;
use crate::stop::Result;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leave {
    pub apps: Vec<String>,
    pub folder: Option<PathBuf>,
    pub foreground: bool,
    pub no_projections: bool,
    pub borrows_clipboard: bool,
}

impl Leave {
    pub fn is_confining(&self) -> bool {
        !self.apps.is_empty() || self.folder.is_some()
    }
}

impl Call<'_> {
    pub fn check_launch(&self, _: &LaunchPlan) -> Result<()> {
        Ok(())
    }

    pub fn oversee<'p>(&self, _: &Request, plan: Plan<'p>, carry_out: impl FnOnce(Plan<'p>) -> Result<Reply>) -> Result<Reply> {
        carry_out(plan)
    }
}
