//! Pictures, and apps that have no tree.
