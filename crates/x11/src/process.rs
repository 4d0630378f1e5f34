//! What /proc tells of a process.

pub(crate) fn descends(pid: u32, ancestor: u32) -> bool {
    let parent = |pid: &u32| status(*pid, "PPid:")?.parse().ok();
    ancestor != 0 && std::iter::successors(Some(pid), parent).any(|pid| pid == ancestor)
}

/// A process that cannot be seen counts as asleep.
pub(crate) fn is_asleep(pid: u32) -> bool {
    status(pid, "State:").is_none_or(|state| state.starts_with('S'))
}

pub(crate) fn is_stopped(pid: u32) -> bool {
    status(pid, "State:").is_some_and(|state| state.starts_with(['T', 't']))
}

fn status(pid: u32, field: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.trim().to_owned()))
}
