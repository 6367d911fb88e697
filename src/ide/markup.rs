//! Writes a hover as Markdown or as plain text. Whatever comes from the MIR stays text in both.

use std::fmt::Display;

use crate::mir::Printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Plain,
}

pub struct Page {
    format: Format,
    parts: Vec<String>,
}

impl Page {
    pub fn new(format: Format) -> Self {
        Self { format, parts: Vec::new() }
    }

    pub fn finish(self) -> String {
        self.parts.join("\n\n")
    }

    /// A code span that nothing in `content` can end.
    pub fn code(&self, content: impl Display) -> String {
        let content = Printable(&content.to_string()).to_string();
        if self.format == Format::Plain {
            return content;
        }
        let ticks = "`".repeat(longest_backtick_run(&content) + 1);
        let pad = if ticks.len() > 1 || content.is_empty() { " " } else { "" };
        format!("{ticks}{pad}{content}{pad}{ticks}")
    }

    /// Prose that may quote the MIR. A colon, a dot or an `@` could start a link, so they are escaped too.
    pub fn text(&self, content: &str) -> String {
        let mut text = String::new();
        for c in Printable(content).to_string().chars() {
            if self.format == Format::Markdown && "\\`*_~[]<>&|#!$:.@".contains(c) {
                text.push('\\');
            }
            text.push(c);
        }
        text
    }

    /// Emphasises our own words.
    pub fn strong(&self, words: impl Display) -> String {
        match self.format {
            Format::Markdown => format!("**{words}**"),
            Format::Plain => words.to_string(),
        }
    }

    /// Adds a paragraph, in which all that came from the MIR has been through `code` or `text`.
    pub fn paragraph(&mut self, markup: impl Into<String>) {
        self.parts.push(markup.into());
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = items.into_iter().map(|item| format!("- {item}")).collect();
        self.parts.extend((!lines.is_empty()).then(|| lines.join("\n")));
    }

    pub fn fence(&mut self, language: &str, content: &str) {
        let ticks = "`".repeat(longest_backtick_run(content).max(2) + 1);
        self.parts.push(match self.format {
            Format::Markdown => format!("{ticks}{language}\n{content}\n{ticks}"),
            Format::Plain => content.to_owned(),
        });
    }

    /// Columns are padded, since many editors show a table's source.
    pub fn table<const N: usize>(&mut self, head: [&str; N], rows: Vec<[String; N]>) {
        let is_markdown = self.format == Format::Markdown;
        let escape = |cell: String| if is_markdown { cell.replace('|', "\\|") } else { cell };
        let mut rows: Vec<_> = rows.into_iter().map(|row| row.map(escape)).collect();
        rows.insert(0, head.map(str::to_owned));
        let widths: [usize; N] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        if is_markdown {
            rows.insert(1, widths.map(|width| "-".repeat(width)));
        }
        let lines = rows.iter().map(|row| {
            let cells: Vec<_> =
                row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            if is_markdown {
                format!("| {} |", cells.join(" | "))
            } else {
                cells.join("  ").trim_end().to_owned()
            }
        });
        self.parts.push(lines.collect::<Vec<_>>().join("\n"));
    }
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_cannot_end_its_container() {
        let mut page = Page::new(Format::Markdown);
        assert_eq!(page.code("a``b\n"), "``` a``b\\n ```");
        assert_eq!(page.text("[a](b) <i>"), r"\[a\](b) \<i\>");
        page.fence("mir", "````");
        page.table(["head"], vec![[page.code("a | b")]]);
        assert_eq!(page.finish(), "`````mir\n````\n`````\n\n| head     |\n| -------- |\n| `a \\| b` |");
    }
}
