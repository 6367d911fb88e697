//! The plainest translation to LLVM: every value is an `i64`, and every operation an opaque call.
//!
//! It makes only the allowances that MIR does: a prologue precedes the entry block, unreachable
//! blocks are left out with their PHI inputs, equal arms are one edge, and a PHI may repeat an input.

use std::collections::{BTreeSet, HashMap};

use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::values::{BasicValue, BasicValueEnum};

use crate::mir::{BlockId, Function, Inst};

/// The verdict of LLVM's verifier.
pub fn verify(function: &Function) -> Result<(), String> {
    let context = Context::create();
    let module = context.create_module("plain");
    translate(&context, &module, &context.create_builder(), function).unwrap();
    module.verify().map_err(|complaint| complaint.to_string())
}

fn successors(function: &Function, block: BlockId) -> &[BlockId] {
    function.blocks.get(block).and_then(|insts| insts.iter().find_map(Inst::targets)).unwrap_or_default()
}

fn reachable_blocks(function: &Function) -> BTreeSet<BlockId> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![0]);
    while let Some(block) = pending.pop() {
        if block < function.blocks.len() && reached.insert(block) {
            pending.extend(successors(function, block));
        }
    }
    reached
}

fn translate<'ctx>(
    context: &'ctx Context,
    module: &Module<'ctx>,
    builder: &Builder<'ctx>,
    function: &Function,
) -> Result<(), BuilderError> {
    let int = context.i64_type();
    let opaque = module.add_function("opaque", int.fn_type(&[], true), None);
    let opaque_test = module.add_function("test", context.bool_type().fn_type(&[], true), None);

    // What the function names but lacks is found in another, which the verifier does not allow.
    let elsewhere = module.add_function("elsewhere", int.fn_type(&[int.into()], false), None);
    let (unknown_block, unknown_value) =
        (context.append_basic_block(elsewhere, ""), elsewhere.get_params()[0]);
    builder.position_at_end(unknown_block);
    builder.build_unreachable()?;

    let llvm = module.add_function("f", int.fn_type(&vec![int.into(); function.params.len()], false), None);
    builder.position_at_end(context.append_basic_block(llvm, "prologue"));
    let reachable = reachable_blocks(function);
    let blocks: HashMap<_, _> =
        reachable.iter().map(|&id| (id, context.append_basic_block(llvm, &format!("bb{id}")))).collect();
    let block = |id| blocks.get(&id).copied().unwrap_or(unknown_block);
    builder.build_unconditional_branch(block(0))?;

    // Operands are filled in once every definition exists.
    let mut values: HashMap<_, BasicValueEnum<'_>> =
        function.params.iter().copied().zip(llvm.get_params()).collect();
    let (mut users, mut phis) = (Vec::new(), Vec::new());
    let call = |callee, count| -> Result<_, BuilderError> {
        let call = builder.build_call(callee, &vec![int.const_zero().into(); count], "")?;
        Ok(call.try_as_basic_value().basic().unwrap())
    };
    for &id in &reachable {
        builder.position_at_end(block(id));
        for inst in &function.blocks[id] {
            match *inst {
                Inst::Plain { dst, ref uses, .. } => {
                    let result = call(opaque, uses.len())?;
                    values.extend(dst.map(|dst| (dst, result)));
                    users.push((result.as_instruction_value().unwrap(), uses.clone()));
                }
                Inst::Phi { dst, ref inputs } => {
                    let phi = builder.build_phi(int, "")?;
                    values.insert(dst, phi.as_basic_value());
                    phis.push((phi, id, inputs));
                }
                Inst::Jump(target) => drop(builder.build_unconditional_branch(block(target))?),
                Inst::Branch(cond, [yes, no]) => {
                    let test = call(opaque_test, 1)?;
                    users.push((test.as_instruction_value().unwrap(), vec![cond]));
                    match yes == no {
                        true => builder.build_unconditional_branch(block(yes))?,
                        false => {
                            builder.build_conditional_branch(test.into_int_value(), block(yes), block(no))?
                        }
                    };
                }
                Inst::Return(value) => {
                    users.push((builder.build_return(Some(&int.const_zero()))?, vec![value]))
                }
            }
        }
    }

    let value = |id| values.get(&id).copied().unwrap_or(unknown_value);
    for (user, uses) in users {
        for (position, used) in uses.into_iter().enumerate() {
            assert!(user.set_operand(position as u32, value(used)));
        }
    }
    for (phi, to, inputs) in phis {
        let is_dead_edge = |from| !reachable.contains(&from) && successors(function, from).contains(&to);
        for &(input, from) in
            BTreeSet::from_iter(inputs).into_iter().filter(|&&(_, from)| !is_dead_edge(from))
        {
            phi.add_incoming(&[(&value(input), block(from))]);
        }
    }
    Ok(())
}
