//! The rules, and which are tried on each instruction. The first that applies is taken.
//!
//! A rule is given an instruction that `gyre-fold` cannot simplify, and whose result is no vector, but for `trunc_vector`.
//! In the patterns, `C` is an integer constant, and `k` the constant amount of a shift.

mod address;
mod aggregate;
mod arithmetic;
mod bitwise;
mod casts;
mod compare;
mod compare_constant;
mod demanded;
mod division;
mod float;
mod guards;
mod intrinsics;
mod junction;
mod library;
mod logic;
mod memory;
mod phis;
mod resize;
mod selects;
mod shifts;

use gyre_ir::BinaryOp::*;
use gyre_ir::CastOp::*;
use gyre_ir::{Intrinsic, Op, TailKind, Type};

use crate::expr::Rewrite;
use crate::pattern::Node;

/// Makes a function for each group that tries its rules in order, and a list of all their names.
macro_rules! groups {
    ($($group:ident: $($family:ident::{$($rule:ident),*}),*;)*) => {
        $(fn $group(root: Node) -> Option<(&'static str, Rewrite)> {
            $($(if let Some(rewrite) = $family::$rule(root) {
                return Some((concat!(stringify!($family), "::", stringify!($rule)), rewrite.into()));
            })*)*
            None
        })*

        /// The name of every rule, as [`Combiner::sweep`](crate::Combiner::sweep) reports it. Some come twice.
        pub fn rule_names() -> &'static [&'static str] {
            &[$($($(concat!(stringify!($family), "::", stringify!($rule)),)*)*)*]
        }
    };
}

groups! {
    add: arithmetic::{constant_last, of_booleans, merge_offsets, offset_of_difference, add_negation,
        chain_differences, factor}, selects::{into_select}, phis::{into_phi};
    sub: arithmetic::{of_booleans, subtract_constant, from_constant, subtract_negation, cancel_terms,
        factor}, address::{difference}, selects::{into_select}, phis::{into_phi};
    mul: arithmetic::{constant_last, of_booleans, merge_factors, undo_division, by_power_of_two,
        by_boolean}, selects::{into_select}, phis::{into_phi};
    divide: division::{by_power_of_two, of_product, of_quotient, narrow, to_unsigned};
    shl: shifts::{merge, left_of_right}, arithmetic::{merge_factors, undo_division},
        demanded::{of_shift}, selects::{into_select}, phis::{into_phi};
    shr: shifts::{merge, right_of_left}, division::{of_product}, demanded::{of_shift},
        selects::{into_select}, phis::{into_phi}, shifts::{to_logical};
    and: arithmetic::{constant_last}, bitwise::{merge_constants, of_extensions, by_boolean, factor,
        de_morgan}, demanded::{of_mask}, selects::{into_select}, phis::{into_phi};
    or: arithmetic::{constant_last}, bitwise::{merge_constants, of_extensions, factor, de_morgan},
        shifts::{funnel, rotate, byte_swap}, selects::{into_select}, phis::{into_phi};
    xor: arithmetic::{constant_last}, bitwise::{merge_constants, invert, of_extensions, factor},
        selects::{into_select}, phis::{into_phi};
    junction: junction::{same_operands, ranges, masks, zero_tests, signed_bounds}, logic::{one_condition};
    trunc: casts::{trunc_of_cast}, selects::{into_select}, phis::{into_phi},
        resize::{narrow, narrow_one_side}, demanded::{of_trunc};
    trunc_vector: casts::{bit_of_mask};
    extend: casts::{merge_extensions, extend_trunc}, selects::{into_select}, phis::{into_phi},
        resize::{widen}, casts::{non_negative};
    convert: casts::{merge_bitcasts, convert_extension, non_negative}, address::{of_integer};
    icmp_constant: compare_constant::{of_boolean, canonical, of_offset, of_difference, of_extension,
        of_trunc, of_product, of_quotient, of_mask, of_three_way, of_min_max, of_intrinsic},
        address::{compare_casts}, selects::{compare_arms}, phis::{into_phi}, guards::{decided_comparison};
    icmp: compare::{constant_last, of_booleans, of_extensions, common_term, common_scale, of_min_max, own_fraction},
        address::{compare_casts}, guards::{decided_comparison};
    icmp_pointer: compare::{constant_last}, address::{compare_null, compare_offsets, compare_casts},
        selects::{compare_arms}, phis::{into_phi}, guards::{decided_comparison};
    select: selects::{of_booleans, to_plain, negated_condition, to_extension, nested,
        null_or_itself, min_max,
        against_constant, saturate, three_way, common_operation, optional_operation},
        logic::{retested, clamp_by_range, clamp_by_sign}, phis::{select_by_edge};
    gep: address::{constant_offset, leading_zero, index_width, byte_count};
    extract: aggregate::{of_insert, of_phi, of_select, of_load}, intrinsics::{half_of_checked};
    phi: phis::{dead_cycle, single_source, duplicate, of_extensions, common_operation};
    float: float::{constant_last, to_negation, absorb_negation, by_reciprocal, narrow, compare_narrow};
    intrinsic: intrinsics::{constant_last, never_overflows, merge_bounds, narrow_min_max, ignore_sign,
        non_zero_count};
    transfer: memory::{empty_transfer, small_copy, small_fill};
    marker: memory::{empty_lifetime, idle_assume}, guards::{assumed_no_overflow};
    branch: guards::{negated_branch, decided_uses};
    store: memory::{store_of_poison};
    switch: compare_constant::{switch_operand};
    library: library::{known_call};
}

/// The first rule that applies to `root`, with its name.
#[inline]
pub(crate) fn find(root: Node) -> Option<(&'static str, Rewrite)> {
    let ty = root.ty();
    let or_junction =
        |found: Option<_>| found.or_else(|| if ty == Type::I1 { junction(root) } else { None });
    match root.op()? {
        Op::Load(_) => None,
        Op::Branch => branch(root),
        Op::Store(_) => store(root),
        Op::GetElementPtr(_) if ty.is_pointer() => gep(root),
        Op::Call(_) => call(root),
        Op::Binary(op) if ty.is_int() => match op {
            Add => add(root),
            Sub => sub(root),
            Mul => mul(root),
            Shl => shl(root),
            LShr | AShr => shr(root),
            And => or_junction(and(root)),
            Or => or_junction(or(root)),
            Xor => xor(root),
            _ => divide(root),
        },
        Op::ICmp(_) if ty == Type::I1 => match root.operand(1) {
            right if right.int().is_some() => icmp_constant(root),
            right if right.ty().is_int() => icmp(root),
            _ => icmp_pointer(root),
        },
        Op::Cast(Trunc) if ty.is_int() => trunc(root),
        Op::Cast(Trunc) => trunc_vector(root),
        Op::Cast(ZExt | SExt) if ty.is_int() => extend(root),
        Op::Binary(_) | Op::FNeg | Op::Cast(FpTrunc) if ty.is_float() => float(root),
        Op::FCmp(_) if ty == Type::I1 => float(root),
        Op::Cast(_) if is_scalar(ty) => convert(root),
        Op::Select if is_scalar(ty) => or_junction(select(root)),
        Op::ExtractValue(_) => extract(root),
        Op::Phi => phi(root),
        Op::Switch => switch(root),
        _ => None,
    }
}

fn call(root: Node) -> Option<(&'static str, Rewrite)> {
    use Intrinsic::*;
    let call = root.call().filter(|call| call.site.tail != Some(TailKind::MustTail))?;
    match call.intrinsic() {
        None => library(root),
        Some(MemCpy | MemMove | MemSet) => transfer(root),
        Some(LifetimeEnd | Assume) => marker(root),
        Some(LifetimeStart) => None,
        Some(_) if is_scalar(root.function().ty(*call.arguments().first()?)) => intrinsic(root),
        Some(_) => None,
    }
}

fn is_scalar(ty: Type) -> bool {
    ty.is_int() || ty.is_pointer() || ty.is_float()
}
