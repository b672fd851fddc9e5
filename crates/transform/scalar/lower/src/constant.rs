//! `lower-constant-intrinsics`: answers `llvm.is.constant` and `llvm.objectsize` for good.
//!
//! Run it after inlining, when the most is known. `_FORTIFY_SOURCE` rests on these answers. The
//! code that an answer rules out is removed, since it may not even compile.

use gyre_cleanup::simplify_insts;
use gyre_edit::{Edit, Editor, Scope};
use gyre_ir::{Constant, ConstantKind, Edge, Intrinsic};
use gyre_pass::{Context, FunctionPass, Statistic};

use crate::object_size;

const NAME: &str = "lower-constant-intrinsics";
static ANSWERED: Statistic = Statistic { pass: NAME, description: "Questions answered" };

/// The pass.
pub struct LowerConstantIntrinsics;

impl FunctionPass for LowerConstantIntrinsics {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let calls =
            crate::calls_of(editor.function(), [Intrinsic::IsConstant, Intrinsic::ObjectSize]);
        for &call in &calls {
            let function = editor.function();
            // One answer may have left another question unused.
            if !function.has_inst(call) {
                continue;
            }
            let users = function.users(call.value()).collect();
            let answer = if function.intrinsic(call) == Some(Intrinsic::ObjectSize) {
                object_size::answer(editor, call)
            } else {
                let is_constant =
                    function.as_constant(function.operands(call)[1]).is_some_and(is_manifest);
                editor.constant(Constant::bool(is_constant))
            };
            editor.replace(call, answer);
            simplify_insts(editor, users);
        }
        if !calls.is_empty() {
            fold_branches(editor);
        }
        context.count(&ANSWERED, calls.len());
    }
}

/// Whether a constant is known before linking.
fn is_manifest(constant: &Constant) -> bool {
    let mut names_a_global = false;
    constant.visit_globals(&mut |_| names_a_global = true);
    !names_a_global && !matches!(constant.kind, ConstantKind::Metadata(_))
}

fn fold_branches(editor: &mut Editor) {
    let function = editor.function();
    let edges: Vec<Edge> = function.blocks().filter_map(|it| function.constant_edge(it)).collect();
    editor.reshape(Scope::Function, |reshape| {
        for edge in edges {
            reshape.fold_to(edge);
        }
    });
}
