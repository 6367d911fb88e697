//! Graphs in Graphviz's language.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Edge, Fault, Graph, Node};
use super::phi::Status;
use crate::diagnostic::Severity;
use crate::diagnostic::wording::abridged;
use crate::mir::{BlockId, Printable};

const RED: &str = "#c62828";
const AMBER: &str = "#b26a00";
const GREY: &str = "#808080";

/// One drawing, with a frame for each function.
pub fn dot(graphs: &[Graph<'_>]) -> String {
    let mut text = String::from("digraph mir {\n");
    text += "  graph [fontname=monospace, labeljust=l];\n";
    text += "  node [fontname=monospace, shape=box];\n";
    text += "  edge [fontname=monospace, fontsize=10];\n";
    for (number, graph) in graphs.iter().enumerate() {
        text += &cluster(number, graph);
    }
    text + "}\n"
}

fn cluster(number: usize, graph: &Graph<'_>) -> String {
    let mut faults: FxHashMap<Option<BlockId>, Vec<&Fault<'_>>> = FxHashMap::default();
    graph.faults.iter().for_each(|fault| faults.entry(fault.block).or_default().push(fault));
    let faults_in = |block| faults.get(&block).map_or(&[][..], Vec::as_slice);
    let paths = graph.faults.iter().flat_map(|fault| fault.diagnostic.path.windows(2));
    let faulty_steps: FxHashSet<_> = paths.map(|step| (step[0], step[1])).collect();

    let mut title = line(&format!("function {}", abridged(&graph.function)), None);
    title.extend(faults_in(None).iter().map(|fault| fault_line(fault)));
    let mut text = format!("  subgraph cluster_{number} {{\n    label=<{title}>;\n");
    for block in &graph.blocks {
        let attributes = node_attributes(block, graph.entry == Some(block.id), faults_in(Some(block.id)));
        text += &format!("    f{number}_{} [{attributes}];\n", block.id);
    }
    for edge in &graph.edges {
        let attributes = edge_attributes(edge, faulty_steps.contains(&(edge.from, edge.to)));
        text += &format!("    f{number}_{} -> f{number}_{}{attributes};\n", edge.from, edge.to);
    }
    text + "  }\n"
}

fn node_attributes(block: &Node, is_entry: bool, faults: &[&Fault<'_>]) -> String {
    let mut below: FxHashMap<Option<u32>, String> = FxHashMap::default();
    faults.iter().for_each(|fault| below.entry(fault.position).or_default().push_str(&fault_line(fault)));
    let remark = match (is_entry, block.is_reachable) {
        (true, _) => " (entry)",
        (_, false) => " (unreachable)",
        _ => "",
    };
    let mut label = line(&format!("{}{remark}:", block.id), None);
    label.extend(below.remove(&None));
    for ((text, _), position) in block.instructions.iter().zip(0..) {
        label += &line(&format!("  {}", abridged(text)), None);
        label.extend(below.remove(&Some(position)));
    }
    match faults.iter().map(|fault| fault.diagnostic.severity).max() {
        Some(worst) => format!("label=<{label}>, color=\"{}\", penwidth=2", colour(worst)),
        None if !block.is_reachable => format!("label=<{label}>, style=dashed, fontcolor=\"{GREY}\""),
        None => format!("label=<{label}>"),
    }
}

fn edge_attributes(edge: &Edge, avoids_definition: bool) -> String {
    let mut label = edge.label.map(|arm| line(arm, None)).unwrap_or_default();
    for input in &edge.phi_inputs {
        label += &match (&input.text, input.status) {
            (Some(value), Status::Ok) => line(&format!("{} = {value}", input.dst), None),
            (Some(value), status) => line(&format!("{} = {value} ({})", input.dst, status.name()), Some(RED)),
            (None, status) => line(&format!("{} = ? ({})", input.dst, status.name()), Some(RED)),
        };
    }
    let is_faulty = avoids_definition || edge.phi_inputs.iter().any(|input| input.status != Status::Ok);
    let attributes = [
        (!label.is_empty()).then(|| format!("label=<{label}>")),
        edge.is_back.then(|| "style=dashed".to_owned()),
        is_faulty.then(|| format!("color=\"{RED}\", penwidth=2")),
    ];
    let attributes: Vec<_> = attributes.into_iter().flatten().collect();
    if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) }
}

fn fault_line(fault: &Fault<'_>) -> String {
    let fault = fault.diagnostic;
    let text = format!("  ^ {}[{}]: {}", fault.severity.name(), fault.code, abridged(&fault.message));
    line(&text, Some(colour(fault.severity)))
}

fn colour(severity: Severity) -> &'static str {
    if severity == Severity::Error { RED } else { AMBER }
}

/// One left-aligned line of an HTML-like label.
fn line(text: &str, colour: Option<&str>) -> String {
    let mut escaped = String::new();
    for c in Printable(text).to_string().chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // Even here Graphviz would replace `\N` with the node's name.
            '\\' => escaped += "\\\\",
            // These are not XML.
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(c),
        }
    }
    match colour {
        Some(colour) => format!("<font color=\"{colour}\">{escaped}</font><br align=\"left\"/>"),
        None => format!("{escaped}<br align=\"left\"/>"),
    }
}
