//! `lower-expect`: turns `llvm.expect` into the weights of the branch or switch that tests its result.
//!
//! ```text
//!   e = expect(x, 0)
//!   c = e != 0            =>     c = x != 0
//!   br c, rare, usual            br c, rare, usual, !prof {1, 2000}
//! ```

use gyre_edit::{BranchWeights, Edit, Editor};
use gyre_ir::{ConstantKind, Function, Inst, Int, Intrinsic, MdKind, Op, Value};
use gyre_pass::{Context, FunctionPass, Statistic};
use smallvec::SmallVec;

const NAME: &str = "lower-expect";
static LOWERED: Statistic = Statistic { pass: NAME, description: "Expectations lowered" };

/// The weight of the expected edge, where each other has one.
const LIKELY: u64 = 2000;

/// The pass.
pub struct LowerExpect;

impl FunctionPass for LowerExpect {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let calls = crate::calls_of(
            editor.function(),
            [Intrinsic::Expect, Intrinsic::ExpectWithProbability],
        );
        for &call in &calls {
            for (terminator, weights) in weights_after(editor.function(), call) {
                editor.set_branch_weights(terminator, &weights);
            }
            editor.replace(call, editor.function().operands(call)[1]);
        }
        context.count(&LOWERED, calls.len());
    }
}

/// The terminators that test the result of `call`, directly or by a comparison with a constant.
fn weights_after(function: &Function, call: Inst) -> SmallVec<[(Inst, BranchWeights); 1]> {
    let operands = function.operands(call);
    let mut tested = SmallVec::<[(Value, Int); 2]>::new();
    if let Some(expected) = function.as_int(operands[2]) {
        tested.push((call.value(), expected.clone()));
        for user in function.users(call.value()) {
            if let (Op::ICmp(predicate), &[_, right]) = (function.op(user), function.operands(user))
                && let Some(right) = function.as_int(right)
            {
                tested.push((user.value(), Int::from_bool(predicate.holds(expected, right))));
            }
        }
    }
    let probability = operands.get(3).and_then(|&it| probability(function, it));
    let mut all = SmallVec::new();
    for (value, expected) in tested {
        for user in
            function.users(value).filter(|&it| function.attachment(it, MdKind::Prof).is_none())
        {
            all.extend(
                weights(function, user, &expected, probability).map(|weights| (user, weights)),
            );
        }
    }
    all
}

fn probability(function: &Function, value: Value) -> Option<f64> {
    let ConstantKind::Float(bits) = &function.as_constant(value)?.kind else { return None };
    Some(f64::from_bits(bits.to_u64()?).clamp(0.0, 1.0))
}

fn weights(
    function: &Function,
    terminator: Inst,
    expected: &Int,
    probability: Option<f64>,
) -> Option<BranchWeights> {
    let likely = match function.op(terminator) {
        Op::Branch => usize::from(expected.is_zero()),
        Op::Switch => {
            let cases = &function.operands(terminator)[1..];
            cases
                .iter()
                .position(|&it| function.as_int(it) == Some(expected))
                .map_or(0, |it| it + 1)
        }
        _ => return None,
    };
    let count = function.successors(function.block_of(terminator)).len();
    let scaled = |share: f64| (share * f64::from(i32::MAX - 1)) as u64 + 1;
    let others = (count - 1).max(1) as f64;
    let (high, low) =
        probability.map_or((LIKELY, 1), |it| (scaled(it), scaled((1.0 - it) / others)));
    let weights = (0..count).map(|index| if index == likely { high } else { low }).collect();
    Some(BranchWeights { weights, is_expected: true })
}
