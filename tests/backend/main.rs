//! Objects, executables and `--run`, through the real binary.

mod corpus;
mod drop_in;
mod interpreter;
mod objects;
mod programs;
mod support;
