//! The attributes of a result: `nonnull` and `noalias` for a pointer, and `range` for a constant integer.

use gyre_alias::escapes_other_than_by_return;
use gyre_fold::{Folder, is_known_non_zero};
use gyre_ir::{Attribute, AttributeArgument, ConstantKind, Function, Int, Op, Signature, Value};
use smallvec::SmallVec;

/// How many values are followed back from the returns.
const MOST_VALUES: usize = 32;

pub(crate) fn infer(function: &Function, signature: &mut Signature) {
    let ty = function.function_type().result;
    if !ty.is_pointer() && ty.int_width().is_none() {
        return;
    }
    let terminators = function.blocks().map(|block| function.terminator(block));
    let returns = terminators.filter(|&inst| function.op(inst) == Op::Ret);
    let results: SmallVec<[Value; 8]> = returns.map(|inst| function.operands(inst)[0]).collect();
    if !ty.is_pointer() {
        return state_constant(function, &results, signature);
    }
    let Some(sources) = sources(function, results).filter(|it| !it.is_empty()) else { return };
    for (attribute, holds) in [
        (Attribute::NonNull, sources.iter().all(|&it| is_known_non_zero(function, it))),
        (Attribute::NoAlias, is_allocation(function, &sources)),
    ] {
        if holds && !function.result_attributes().has(attribute) {
            signature.result =
                function.module().change_attributes(signature.result, |set| set.add(attribute));
        }
    }
}

/// A range of one integer is how `sccp` learns of a constant result.
fn state_constant(function: &Function, results: &[Value], signature: &mut Signature) {
    let constant = results.first().filter(|&first| results.iter().all(|it| it == first));
    if let Some(constant) = constant.and_then(|&it| function.as_int(it)) {
        let range =
            AttributeArgument::Range(constant.clone(), constant.add(&Int::one(constant.width())));
        signature.result = function
            .module()
            .change_attributes(signature.result, |set| set.set(Attribute::Range, range));
    }
}

/// What `values` choose among, through phis and selects.
fn sources(function: &Function, mut values: SmallVec<[Value; 8]>) -> Option<SmallVec<[Value; 8]>> {
    let (mut sources, mut next) = (SmallVec::new(), 0);
    while let Some(&value) = values.get(next) {
        let choices = match function.as_op(value) {
            Some((Op::Phi, inputs)) => inputs,
            Some((Op::Select, operands)) => &operands[1..],
            _ => {
                sources.push(value);
                &[]
            }
        };
        if values.len() + choices.len() > MOST_VALUES {
            return None;
        }
        for &choice in choices {
            if !values.contains(&choice) {
                values.push(choice);
            }
        }
        next += 1;
    }
    Some(sources)
}

/// Whether a choice among `sources` is a new allocation, or the null that says it failed.
///
/// Null alone is no allocation: a caller for which it is a valid address may access memory there.
fn is_allocation(function: &Function, sources: &[Value]) -> bool {
    let is_failure = |&value: &Value| {
        function.as_constant(value).is_some_and(|it| {
            it.kind == ConstantKind::Zero && Folder::for_function(function).null_is_invalid(it.ty)
        })
    };
    !sources.iter().all(is_failure)
        && sources.iter().all(|it| is_failure(it) || is_fresh(function, *it))
}

/// Whether `value` is a new allocation of which the function keeps no copy.
fn is_fresh(function: &Function, value: Value) -> bool {
    let call = function.as_inst(value).and_then(|inst| function.as_call(inst));
    call.is_some_and(|call| call.result_attributes().iter().any(|it| it.has(Attribute::NoAlias)))
        && !escapes_other_than_by_return(function, value)
}
