//! `function-attrs` infers what a function does from its body, and `inferattrs` from its name.
//!
//! Functions come callees first, so each call already says what its callee does. A function's
//! calls of itself are assumed to do no more than the rest of it. A call that leads back up a
//! longer cycle says only what was declared.
//!
//! Nothing is inferred from a body that the linker may replace, even by an equivalent one.

mod behaviour;
mod library;
mod parameters;
mod result;

use gyre_edit::{Edit, Editor};
use gyre_ir::{Attribute, Call, Function};
use gyre_pass::{CallGraphPass, Callees, Context, Statistic};

pub use library::InferAttrs;

const NAME: &str = "function-attrs";
static STRENGTHENED: Statistic =
    Statistic { pass: NAME, description: "Functions given attributes" };

/// The pass.
pub struct FunctionAttrs;

impl CallGraphPass for FunctionAttrs {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run<'m>(&self, editor: &mut Editor<'m>, _: &Callees<'m>, context: &mut Context) {
        use Attribute::*;
        let function = editor.function();
        let is_opaque = [OptNone, Naked, PresplitCoroutine].iter().any(|&it| function.has(it));
        if is_opaque
            || !function.global().has_exact_definition()
            || function.signature().prologue.is_some()
        {
            return;
        }
        let has_cycle = !editor.loops().is_empty() || editor.loops().may_be_irreducible();
        let mut signature = function.signature().clone();
        behaviour::infer(function, has_cycle, &mut signature);
        parameters::infer(function, &mut signature);
        result::infer(function, &mut signature);
        context.count(&STRENGTHENED, usize::from(signature != *function.signature()));
        editor.set_signature(signature);
    }
}

/// Whether a call runs the function that it is in, and does nothing else.
fn is_self_call(call: Call) -> bool {
    let function: &Function = call.caller();
    call.direct_callee() == Some(function.id())
        && call.site.bundles.is_empty()
        && call.site.function_type == function.global().value_type
}
