//! Running a program without Hakorune.

pub mod jit;
