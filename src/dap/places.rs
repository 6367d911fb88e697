//! Places and addresses, as the client counts and names them.

use anyhow::{Context as _, Result};
use dapts::{InitializeRequestArguments, Source};

use crate::debug::{Atlas, Place, Text};

/// The one text that is no file.
pub const LISTING: u32 = 1;

/// That of the listing's line 0. A client asks for what lies before the first line too.
const FIRST_ADDRESS: i64 = 0x10_0000;

/// What the client takes off our lines and columns, which count from 1.
#[derive(Clone, Copy, Default)]
pub struct Numbering {
    line: usize,
    column: usize,
}

impl Numbering {
    pub fn of(given: &InitializeRequestArguments) -> Self {
        let [line, column] =
            [given.lines_start_at1, given.columns_start_at1].map(|it| usize::from(it == Some(false)));
        Self { line, column }
    }

    pub fn theirs(self, place: Place) -> (u32, u32) {
        ((place.line - self.line) as u32, (place.column - self.column) as u32)
    }

    pub fn ours(self, line: u32, column: Option<u32>) -> (usize, usize) {
        (line as usize + self.line, column.map_or(1, |column| column as usize + self.column))
    }
}

pub fn source(atlas: &Atlas<'_>, text: Text) -> Source {
    let Some(path) = atlas.path(text) else {
        // Its suffix gives it the colours of compact MIR.
        let name = Some("program.mir.txt".to_owned());
        return Source { name, source_reference: Some(LISTING), ..Source::default() };
    };
    let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
    Source { name, path: Some(path.to_string_lossy().into_owned()), ..Source::default() }
}

pub fn address(line: i64) -> String {
    format!("{:#x}", line.saturating_add(FIRST_ADDRESS).max(0))
}

pub fn line_at(address: &str, offset: Option<i64>) -> Result<i64> {
    let number = address.strip_prefix("0x").and_then(|digits| i64::from_str_radix(digits, 16).ok());
    let number = number.with_context(|| format!("`{address}` is no address"))?;
    Ok(number.saturating_sub(FIRST_ADDRESS).saturating_add(offset.unwrap_or(0)))
}
