//! Reads the journal's lines newest first, a block at a time.

use std::io;
use std::ops::ControlFlow;
use std::os::unix::fs::FileExt;

use crate::folder::Segment;
use crate::record::{self, Link};

const BLOCK: u64 = 64 * 1024;

/// Shows each line to `visit` until it breaks.
pub fn each_line(segments: &[Segment], mut visit: impl FnMut(&[u8]) -> ControlFlow<()>) -> io::Result<()> {
    for segment in segments.iter().rev() {
        let mut unread = segment.length;
        let mut partial = Vec::new();
        while unread > 0 {
            // Growing with the line keeps an endless one from costing its length squared.
            let size = unread.min(BLOCK.max(partial.len() as u64));
            unread -= size;
            let mut block = vec![0; size as usize];
            segment.file.read_exact_at(&mut block, unread)?;
            block.append(&mut partial);
            let mut end = block.len();
            for newline in memchr::memrchr_iter(b'\n', &block) {
                if visit(&block[newline + 1..end]).is_break() {
                    return Ok(());
                }
                end = newline;
            }
            block.truncate(end);
            partial = block;
        }
        if visit(&partial).is_break() {
            break;
        }
    }
    Ok(())
}

/// The place of the newest record that is intact.
pub fn last_link(segments: &[Segment]) -> io::Result<Link> {
    let mut last = Link::default();
    each_line(segments, |line| {
        let Some((_, link)) = record::unseal(line) else { return ControlFlow::Continue(()) };
        last = link;
        ControlFlow::Break(())
    })?;
    Ok(last)
}
