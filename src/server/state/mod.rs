//! The parts that a session is made of. None knows of the session, which passes news between them.

pub mod board;
pub mod buffer;
pub mod build;
pub mod closed;
pub mod files;
pub mod job;
pub mod observer;
pub mod projects;
pub mod sources;
pub mod typing;
pub mod versions;
