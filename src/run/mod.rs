//! Running a program without Hakorune.

pub mod child;
pub mod compare;
pub mod interpret;
pub mod jit;
pub mod profile;
pub mod trace;
