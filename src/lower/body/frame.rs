//! The frame in which a function keeps its roots, as `plan::Roots` lays it out.

use anyhow::{Context as _, Result};
use inkwell::values::{IntValue, PointerValue};

use super::state::Body;
use crate::lower::plan::{Moment, Roots};
use crate::lower::value::Arg;
use crate::mir::{Operand, Site};

/// The words of the library's `Frame`.
const SAFEPOINT_WORD: u32 = 2;
const FIRST_SLOT_WORD: u32 = 3;

impl<'ctx, 'a> Body<'ctx, 'a> {
    fn roots(&self) -> Option<&'a Roots> {
        self.plan.map(|plan| &plan.roots)
    }

    pub(super) fn enter_frame(&mut self) -> Result<()> {
        let Some(roots) = self.roots().filter(|roots| roots.slot_count > 0) else { return Ok(()) };
        let cg = self.cg;
        let words = FIRST_SLOT_WORD + roots.slot_count;
        let frame = cg.builder.build_alloca(cg.i64.array_type(words), &cg.name("frame"))?;
        let held_count = if roots.holds_values { roots.slot_count } else { 0 };
        if roots.holds_values {
            let size = cg.int(8 * i64::from(words));
            cg.builder.build_memset(frame, 8, cg.context.i8_type().const_zero(), size)?;
        }
        let i32 = cg.context.i32_type();
        let numbers = [held_count, roots.ranges.len() as u32].into_iter().chain(roots.ranges.concat());
        let numbers: Vec<_> = numbers.map(|number| i32.const_int(number.into(), false)).collect();
        let map = cg.read_only("roots", &self.analysis.function.name.node, i32.const_array(&numbers));
        self.frame = Some((frame, map));
        if roots.is_linked {
            cg.call_helper("ny.enter", &[frame.into(), map.into()])?;
        }
        Ok(())
    }

    pub(super) fn leave_frame(&self) -> Result<()> {
        if let Some((frame, _)) = self.frame
            && self.roots().is_some_and(|roots| roots.is_linked)
        {
            self.cg.call_helper("ny.leave", &[frame.into()])?;
        }
        Ok(())
    }

    /// Puts a value that has just been defined into its slot, if it has one.
    pub(super) fn root(&self, value: Operand) -> Result<()> {
        let Some(slot) = self.roots().and_then(|roots| roots.slots.get(&value.id)) else { return Ok(()) };
        self.store_word(FIRST_SLOT_WORD + slot, self.cg.bits(self.get(value)?)?)
    }

    /// Polls before an instruction, and says where the function is while a callee collects.
    pub(super) fn reach_safepoint(&self, site: Site) -> Result<()> {
        let Some(roots) = self.roots().filter(|roots| !roots.safepoints.is_empty()) else { return Ok(()) };
        if let Some(&number) = roots.safepoints.get(&Moment::Before(site)) {
            let (frame, map) = self.frame.unwrap_or((self.cg.ptr.const_null(), self.cg.ptr.const_null()));
            self.cg.call_helper("ny.poll", &[frame.into(), map.into(), Arg::Int(number.into())])?;
        }
        if let Some(&number) = roots.safepoints.get(&Moment::During(site))
            && roots.is_linked
        {
            self.store_word(SAFEPOINT_WORD, self.cg.int(number.into()))?;
        }
        Ok(())
    }

    /// `release_strong`, which has no effect that can be seen unless there are weak references.
    pub(super) fn release(&self, values: &[Operand]) -> Result<()> {
        let (Some(roots), Some((frame, _))) = (self.roots().filter(|roots| roots.holds_values), self.frame)
        else {
            return Ok(());
        };
        for &value in values {
            if let Some(&slot) = roots.slots.get(&value.id) {
                self.cg.call_helper(
                    "ny.release",
                    &[frame.into(), Arg::Int(slot.into()), self.get(value)?.into()],
                )?;
            }
        }
        Ok(())
    }

    fn store_word(&self, word: u32, bits: IntValue<'ctx>) -> Result<()> {
        let (cg, (frame, _)) = (self.cg, self.frame.context("a root without a frame")?);
        // SAFETY: the frame is an array of `i64` that has this word.
        let address: PointerValue<'_> =
            unsafe { cg.builder.build_in_bounds_gep(cg.i64, frame, &[cg.int(word.into())], "")? };
        // A type of its own, in the tree that clang gave the library, says that this changes no object.
        let node = |name, parent| {
            cg.context
                .metadata_node(&[cg.context.metadata_string(name).into(), parent, cg.int(0).into()])
                .into()
        };
        let tree = cg.context.metadata_node(&[cg.context.metadata_string("Simple C/C++ TBAA").into()]);
        let root = node("root", node("omnipotent char", tree.into()));
        let access = cg.context.metadata_node(&[root, root, cg.int(0).into()]);
        cg.builder.build_store(address, bits)?.set_metadata(access, cg.context.get_kind_id("tbaa"))?;
        Ok(())
    }
}
