//! Tests of `--lenient`, `--fix` and `--diff`, which drive the real binary.

mod corpus;
mod files;
mod generate;
mod layout;
mod lenient;
mod properties;
mod support;
