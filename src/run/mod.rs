//! Running a program without Hakorune.

pub mod compare;
pub mod drive;
pub mod explain;
pub mod interpret;
pub mod jit;
pub mod lockstep;
pub mod profile;
pub mod replicas;
pub mod trace;
