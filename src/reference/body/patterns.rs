//! Enums, and `match`.

use super::{Body, Done};
use crate::mir::{Constant, Name, Op, Operand};
use crate::reference::builder::Join;
use crate::reference::outline::{is_boxed, payload_class};
use crate::syntax::Node;
use crate::syntax::ast::{Arm, Expr, Ident, Pattern};

impl<'a> Body<'a> {
    /// The tag and the fields of a variant.
    fn find_variant(&self, enum_name: &str, variant: &str) -> Done<(i64, &'a [Name])> {
        let variants = self.outline.enums.get(enum_name).map_or(&[][..], Vec::as_slice);
        let found = (0..).zip(variants).find(|(_, (name, _))| name == variant);
        found
            .map(|(tag, (_, fields))| (tag, &fields[..]))
            .ok_or_else(|| self.refusal("a variant that is not declared"))
    }

    pub(super) fn variant(
        &mut self,
        enum_name: &Name,
        variant: &Name,
        values: Vec<Operand>,
    ) -> Done<Operand> {
        let (tag, fields) = self.find_variant(enum_name, variant)?;
        if fields.len() != values.len() {
            return Err(self.refusal("a variant with the wrong number of values"));
        }
        let payload = if is_boxed(fields) {
            Some(self.filled(&payload_class(enum_name, variant), fields.iter().cloned().zip(values)))
        } else {
            values.first().copied()
        };
        Ok(self.b.emit(Op::VariantMake {
            enum_name: enum_name.clone(),
            variant: variant.clone(),
            tag,
            payload,
        }))
    }

    pub(super) fn record_variant(
        &mut self,
        enum_name: &Name,
        variant: &Name,
        fields: &'a [(Ident, Expr)],
    ) -> Done<Operand> {
        let values = self.in_order(self.find_variant(enum_name, variant)?.1, fields)?;
        self.variant(enum_name, variant, values)
    }

    /// Goes to `failed` unless `value` is this variant, and else gives its payload.
    pub(super) fn require_variant(
        &mut self,
        value: Operand,
        enum_name: &Name,
        variant: &Name,
        failed: &mut Join,
    ) -> Done<Operand> {
        let (tag, fields) = self.find_variant(enum_name, variant)?;
        let found = self.b.emit(Op::VariantTag { value, enum_name: enum_name.clone() });
        // As in the compiler, a tag that is none of the others is the last.
        if tag as usize + 1 == self.outline.enums[enum_name].len() {
            (0..tag).for_each(|other| self.jump_if_equal(found, Constant::Integer(other), true, failed));
        } else {
            self.jump_if_equal(found, Constant::Integer(tag), false, failed);
        }
        if fields.is_empty() {
            return Ok(self.null());
        }
        Ok(self.b.emit(Op::VariantProject {
            value,
            enum_name: enum_name.clone(),
            variant: variant.clone(),
            tag,
        }))
    }

    /// The value of the first arm that fits, or null.
    pub(super) fn matching(&mut self, subject: &'a Expr, arms: &'a [Arm]) -> Done<Operand> {
        let (subject, enum_name) = (self.value(subject)?, self.enum_of(arms)?);
        let carried =
            self.carried(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.value])).map(Node::Expr));
        let mut end = self.b.join(&carried);
        // Wherever `_` is written, it is tried last.
        let (defaults, others): (Vec<_>, Vec<_>) =
            arms.iter().partition(|arm| matches!(arm.pattern.node, Pattern::Any));
        for arm in others.into_iter().chain(defaults) {
            let mut next = self.b.join(&carried);
            let value = self.scoped(|body| {
                body.at(arm.pattern.span, |body| {
                    body.require_pattern(subject, &arm.pattern.node, enum_name, &mut next)
                })?;
                arm.guard.iter().try_for_each(|guard| body.jump_if(guard, false, &mut next))?;
                body.value(&arm.value).map(Some)
            })?;
            self.b.jump(&mut end, value);
            self.b.land(next);
        }
        let null = self.null();
        self.b.jump(&mut end, Some(null));
        Ok(self.b.land(end).unwrap_or(null))
    }

    /// The enum that has all the names in the patterns. If none has, they are types.
    fn enum_of(&self, arms: &[Arm]) -> Done<Option<&'a Name>> {
        let named = arms.iter().filter_map(|arm| match &arm.pattern.node {
            Pattern::Tuple(name, _) | Pattern::Record(name, _) => Some(&name.node),
            Pattern::Any | Pattern::Literals(_) => None,
        });
        let named: rustc_hash::FxHashSet<_> = named.collect();
        if named.is_empty() {
            return Ok(None);
        }
        let count = |variants: &[(Name, _)]| variants.iter().filter(|(name, _)| named.contains(name)).count();
        let mut fitting: Vec<_> =
            self.outline.enums.iter().filter(|(_, variants)| count(variants) == named.len()).collect();
        if fitting.len() > 1 {
            fitting.retain(|(_, variants)| variants.len() == named.len());
            if fitting.len() != 1 {
                return Err(self.refusal("a `match` whose arms fit several enums"));
            }
        }
        Ok(fitting.first().map(|&(name, _)| name))
    }

    fn require_pattern(
        &mut self,
        subject: Operand,
        pattern: &Pattern,
        enum_name: Option<&Name>,
        failed: &mut Join,
    ) -> Done {
        match (pattern, enum_name) {
            (Pattern::Any, _) => {}
            (Pattern::Literals(literals), _) => {
                let mut fits = self.b.join(&failed.carried);
                for (position, literal) in literals.iter().enumerate() {
                    let is_last = position + 1 == literals.len();
                    let join = if is_last { &mut *failed } else { &mut fits };
                    self.at(literal.span, |body| {
                        body.jump_if_equal(subject, literal.node.clone(), !is_last, join)
                    });
                }
                if literals.len() > 1 {
                    self.b.jump(&mut fits, None);
                    self.b.land(fits);
                }
            }
            (Pattern::Tuple(variant, names), Some(enum_name)) => {
                let fields = self.find_variant(enum_name, &variant.node)?.1;
                self.bind_variant(subject, enum_name, &variant.node, fields.iter().zip(names), failed)?;
            }
            (Pattern::Record(variant, fields), Some(enum_name)) => {
                let fields = fields.iter().map(|field| (&field.original.node, &field.name));
                self.bind_variant(subject, enum_name, &variant.node, fields, failed)?;
            }
            (Pattern::Tuple(tested, names), None) if let [name] = &names[..] => {
                let fits = self.type_operation(false, subject, &tested.node);
                self.b.jump_if(fits, false, failed);
                let value = self.type_operation(true, subject, &tested.node);
                self.at(name.span, |body| body.declare(name.node.clone(), value));
            }
            (Pattern::Tuple(..) | Pattern::Record(..), None) => {
                return Err(self.refusal("a pattern of no enum that is declared"));
            }
        }
        Ok(())
    }

    /// `names` has each field that is bound, with the variable for it.
    fn bind_variant<'p>(
        &mut self,
        subject: Operand,
        enum_name: &Name,
        variant: &Name,
        names: impl Iterator<Item = (&'p Name, &'p Ident)>,
        failed: &mut Join,
    ) -> Done {
        let payload = self.require_variant(subject, enum_name, variant, failed)?;
        let is_boxed = is_boxed(self.find_variant(enum_name, variant)?.1);
        for (field, name) in names {
            self.at(name.span, |body| {
                let value = if is_boxed { body.stored(payload, field) } else { payload };
                body.declare(name.node.clone(), value);
            });
        }
        Ok(())
    }
}
