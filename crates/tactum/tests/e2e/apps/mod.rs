//! Real apps, judged by their real state.
