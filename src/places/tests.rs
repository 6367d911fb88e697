use std::sync::Arc;

use super::*;
use crate::compiler::Rejection;
use crate::diagnostic::FileId;
use crate::engine::{CheckedModule, Mode};
use crate::mir::{Constant, Op, ValueId};
use crate::read::{Lines, ReadModule, read_module};
use crate::testing::dump;

const LOST_TOTAL: &str = include_str!("../../fixtures/sources/lost-total.hako");
const LOST_TOTAL_MIR: &str = include_str!("../../fixtures/sources/lost-total.mir");

fn places(source: &str, mir: &str) -> (Places, ReadModule) {
    let program = Arc::new(Program::alone("app.hako", source));
    let lines = CompilersLines::new(dump(mir), None);
    (Places::new(Arc::clone(&program), Arc::new(program.reference()), Some(lines)), read_module(&dump(mir)))
}

fn line(places: &Places, at: FileSpan) -> usize {
    Lines::new(&places.program[at.file].text).position(at.span.start).line
}

/// Every instruction of the dump bears its true line, and each value in `variables` holds its variable.
#[track_caller]
fn check(source: &str, mir: &str, variables: &[(u32, &str)]) {
    let (places, module) = places(source, mir);
    let function = &module.functions[0].function;
    let paired = places.of(function).unwrap();
    for (site, inst) in function.insts() {
        let spot = paired.spot(site).unwrap();
        assert_eq!(
            (line(&places, spot.statement), spot.is_exact),
            (inst.line.unwrap().get() as usize, true),
            "{inst}"
        );
    }
    for &(value, name) in variables {
        assert_eq!(paired.variable(ValueId(value)).map(Name::as_str), Some(name), "v{value}");
    }
}

fn placed(source: &str, mir: &str) -> (Places, Diagnostic) {
    let (places, read) = places(source, mir);
    let module = CheckedModule::new(read, Mode::Strict);
    let entry = &module.functions[0];
    let found = places.place(Some((entry.function(), entry.span.start)), module.diagnostics().remove(0));
    (places, found)
}

#[test]
fn steps_that_look_alike_are_told_apart_by_their_variables() {
    let source = "static box A { f(n) {\nlocal i = 0\nlocal k = 0\nloop(i < n) {\ni = i + 1\nk = k + 1\n}\nreturn k\n} }";
    // The compiler has moved the counter's step to the end, and numbered the exit before the body.
    let mir = "define ? @A.f/1(? %0) {
        bb0: 2: %1 = const 0; 3: %2 = const 0; 4: br label bb1
        bb1: 4: %3 = phi [%2, bb0], [%8, bb3]; 4: %4 = phi [%1, bb0], [%10, bb3]; 4: %5 = copy %4
             4: %6 = icmp Lt %5, %0; 4: br %6, label bb3, label bb2
        bb2: 8: %11 = copy %3; 8: ret %11
        bb3: 6: %7 = const 1; 6: %8 = %3 Add %7; 5: %9 = const 1; 5: %10 = %4 Add %9; 7: br label bb1\n}";
    check(
        source,
        mir,
        &[(0, "n"), (1, "i"), (2, "k"), (3, "k"), (4, "i"), (5, "i"), (8, "k"), (10, "i"), (11, "k")],
    );
}

#[test]
fn swapped_arms_repeated_code_and_a_repeated_receiver_are_paired() {
    let source = "static box A { f(s) {\nlocal x = s.length()\nif x > 3 {\nprint(x * 2)\n} else {\nprint(x - 1)\n}\nreturn x % 7\n} }";
    let mir = "define ? @A.f/1(? %0) {
        bb0: 2: %1 = call_method StringBox.len(%0) [recv: %0] [Known]; 2: %2 = copy %1; 3: %3 = const 3
             3: %4 = icmp Gt %2, %3; 3: br %4, label bb2, label bb1
        bb1: 4: %5 = const 2; 4: %6 = %2 Mul %5; 4: call_global print(%6); 8: %7 = const 7; 8: %8 = %2 Mod %7; 8: ret %8
        bb2: 6: %9 = const 1; 6: %10 = %2 Sub %9; 6: call_global print(%10); 8: %11 = const 7; 8: %12 = %2 Mod %11; 8: ret %12\n}";
    check(source, mir, &[(1, "x"), (2, "x")]);
}

#[test]
fn a_select_and_an_assignment_of_one_variable_to_another_are_paired() {
    let source = "static box A { f(a, b) {\nlocal best = a\nif b > a {\nbest = b\n}\nreturn best\n} }";
    let select = "define ? @A.f/2(? %0, ? %1) {\nbb0: 3: %2 = icmp Gt %1, %0; 3: %3 = select %2 ? %1 : %0; 6: ret %3\n}";
    check(source, select, &[(3, "best")]);
    let phi = "define ? @A.f/2(? %0, ? %1) {
        bb0: 2: %4 = copy %0; 3: %2 = icmp Gt %1, %0; 3: br %2, label bb1, label bb2
        bb1: 4: %5 = copy %1; 5: br label bb2
        bb2: 3: %3 = phi [%4, bb0], [%5, bb1]; 6: ret %3\n}";
    check(source, phi, &[(3, "best"), (4, "best"), (5, "best")]);
}

#[test]
fn a_fault_is_on_its_statement_and_names_its_variable() {
    let (places, found) = placed(LOST_TOTAL, LOST_TOTAL_MIR);
    assert_eq!(found.message, "`total` (v6) is not defined on every path to bb3");
    assert_eq!((&LOST_TOTAL[found.span.range()], &*found.label), ("return total", "`total` is read here"));
    let in_source =
        found.related.iter().filter_map(|it| Some((line(&places, it.file?.at(it.span)), &*it.message)));
    assert_eq!(Vec::from_iter(in_source), [(8, "`total` is assigned here")]);
}

#[test]
fn a_value_that_nothing_defines_is_named_by_its_use() {
    let (_, found) = placed(LOST_TOTAL, &LOST_TOTAL_MIR.replace("%3 Add %7", "%77 Add %7"));
    assert_eq!(found.message, "`turn` (v77) is never defined");
    assert_eq!(&LOST_TOTAL[found.span.range()], "turn = turn + 1");
}

#[test]
fn a_statement_leads_to_its_instructions() {
    let (places, module) = places(LOST_TOTAL, LOST_TOTAL_MIR);
    let (function, offset) = (&module.functions[0].function, LOST_TOTAL.find("turn + 1").unwrap() as u32);
    let sites = places.of(function).unwrap().sites_at(offset);
    assert_eq!(
        Vec::from_iter(sites.iter().map(|&site| function[site].to_string())),
        ["v7 = 1", "v8 = v3 + v7"]
    );
}

#[test]
fn without_a_translation_the_compilers_line_is_used_and_called_approximate() {
    let source = LOST_TOTAL.replace("local turn = 0", "local turn = fn(x) { x }");
    let (places, found) = placed(&source, LOST_TOTAL_MIR);
    assert_eq!(line(&places, FileId(0).at(found.span)), 8);
    assert!(found.notes[0].text.ends_with("the compiler's line, which is approximate"), "{found:?}");
    let (_, found) = placed(&source, &LOST_TOTAL_MIR.replace("    8:", "  800:"));
    assert_eq!(&source[found.span.range()], "main");
}

#[test]
fn a_dump_gets_widths_floats_classes_and_tables_from_its_source() {
    let source = "static const T: u16[] = [4, 5]\nbox C {\nn: u8\n}\n\
                  static box A { f(a: u8, b: u8) {\nprint(a + b)\nprint(2)\nreturn 7.0 / 2.0\n} }";
    let mir = "define ? @A.f/2(? %0, ? %1) {\nbb0: %2 = %0 Add %1; call_global print(%2); %3 = const 2; call_global print(%3)
        %4 = const 7; %5 = const 2; %6 = %4 Div %5; ret %6\n}";
    let (places, mut module) = places(source, mir);
    places.complete(&mut module);
    let (declared, function) = (&module.declarations, &module.functions[0].function);
    assert_eq!(
        (&declared.tables[".hako.static.T"].values[..], declared.exact_fields.len()),
        (&[4, 5][..], 1)
    );
    assert_eq!(declared.classes["C"], ["n"]);
    let ops = Vec::from_iter(function.insts().map(|(_, inst)| &inst.op));
    assert!(matches!(ops[0], Op::Binary { exact: Some(_), .. }));
    let numbers = [Constant::Integer(2), Constant::Float(7_f64.to_bits()), Constant::Float(2_f64.to_bits())]
        .map(Op::Const);
    assert_eq!([ops[2], ops[4], ops[5]], numbers.each_ref());
    assert!(function.untyped_numbers.is_empty());
}

#[test]
fn a_complaint_is_placed_by_what_it_names() {
    let source = "static box A {\nf(x) {\nif x { local y = 1 print(y) }\nreturn y\n}\ng() {\nloop(true) { h(me) }\n}\n}\nbox B {\nweak up\n}\nlocal z = 1";
    for (complaint, marked, number) in [
        ("Undefined variable: y", "y", 4),
        ("Undefined variable: x", "x", 3),
        ("Undefined variable: z", "z", 13),
        ("Unresolved function: 'h'. Check its spelling", "h", 7),
        ("Loop lowering failed\nFunction: A.g/0", "loop", 7),
        ("'me' not found\nFunction: A.g/0", "me", 7),
        ("no PHI fn=A.f/1 bb=3", "f", 2),
        ("Cannot assign to the field 'B.up'", "up", 11),
        ("Parse error in pipeline 1.hako: no `)` at line 4", "return y", 4),
    ] {
        let (places, _) = places(source, "");
        let mut words = Vec::from_iter(complaint.lines().map(String::from));
        let found = places.rejection(&Rejection { message: words.remove(0), words, merged: None });
        assert_eq!(
            (&source[found.span.range()], line(&places, FileId(0).at(found.span))),
            (marked, number),
            "{complaint}"
        );
    }
}

#[test]
fn any_function_can_be_paired_with_any_other() {
    let folder =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/diagnostics/faulty")).unwrap();
    let modules = folder.map(|file| read_module(&std::fs::read_to_string(file.unwrap().path()).unwrap()));
    let mut functions = Vec::from_iter(modules.flat_map(|module| module.functions).map(|read| read.function));
    let tour = Program::alone("tour.hako", include_str!("../../fixtures/sources/tour.hako")).reference();
    functions.extend(tour.functions.into_iter().map(|translated| translated.function));
    for (ours, theirs) in functions.iter().flat_map(|ours| functions.iter().map(move |theirs| (ours, theirs)))
    {
        let pairing = Pairing::new(ours, theirs);
        for (site, inst) in ours.insts().filter(|(_, inst)| matches!(inst.op, Op::Binary { .. })) {
            let same = pairing.partner(site).filter(|partner| partner.bond == Bond::Same);
            assert!(
                same.is_none_or(|partner| matches!(theirs[partner.site].op, Op::Binary { .. })),
                "{inst}"
            );
            assert!(!Arc::ptr_eq(ours, theirs) || same.is_some_and(|partner| partner.site == site), "{inst}");
        }
    }
}
