//! The running program as compact MIR, in which each instruction has a line. That is its address.

use crate::analysis::Analysis;
use crate::debug::Point;
use crate::mir::{BlockIdx, Site};

pub struct Listing {
    rows: Vec<(usize, Row)>,
    /// For each function, the row of its heading and of each block's label.
    starts: Vec<(usize, Vec<usize>)>,
}

#[derive(Clone, Copy)]
pub enum Row {
    Heading,
    Label(BlockIdx),
    Inst(Site),
    End,
}

impl Listing {
    pub fn new(functions: &[&Analysis]) -> Self {
        let (mut rows, mut starts) = (Vec::new(), Vec::new());
        for (position, Analysis { function, .. }) in functions.iter().enumerate() {
            let (heading, mut labels) = (rows.len(), Vec::new());
            rows.push((position, Row::Heading));
            for block in function.block_indices() {
                labels.push(rows.len());
                rows.push((position, Row::Label(block)));
                rows.extend(function.insts_in(block).map(|(site, _)| (position, Row::Inst(site))));
            }
            rows.push((position, Row::End));
            starts.push((heading, labels));
        }
        Self { rows, starts }
    }

    /// With the position of its function. Rows count from 0.
    pub fn row(&self, number: usize) -> Option<(usize, Row)> {
        self.rows.get(number).copied()
    }

    /// Past the end of a block, that is its last row.
    pub fn row_of(&self, (function, site): Point) -> usize {
        let (heading, labels) = &self.starts[function];
        let Some(&label) = labels.get(site.block.index()) else { return *heading };
        let row = label + 1 + site.position as usize;
        if matches!(self.rows[row], (_, Row::Inst(_))) { row } else { row - 1 }
    }

    /// The instruction in a row, or else the next one of its function.
    pub fn point_from(&self, number: usize) -> Option<Point> {
        self.rows.get(number..)?.iter().find_map(|&(function, row)| match row {
            Row::Inst(site) => Some(Some((function, site))),
            Row::End => Some(None),
            Row::Heading | Row::Label(_) => None,
        })?
    }
}
