//! The passes that change globals as wholes: `globaldce`, `elim-avail-extern`, `globalopt` and `ipsccp`.

mod arguments;
mod constants;
mod dead;

use gyre_ir::{GlobalKind, Linkage, Module};
use gyre_pass::{Context, Definitions, ModulePass, Statistic};

pub use arguments::IpSccp;
pub use constants::GlobalOpt;
pub use dead::GlobalDce;

const NAME: &str = "elim-avail-extern";
static DECLARED: Statistic = Statistic { pass: NAME, description: "Definitions dropped" };

/// `elim-avail-extern`: drops the `available_externally` definitions, which were only there to be inlined.
pub struct ElimAvailExtern;

impl ModulePass for ElimAvailExtern {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, module: &mut Module, definitions: &dyn Definitions, context: &mut Context) {
        let is_copy =
            |module: &Module, id| module.global(id).linkage == Linkage::AvailableExternally;
        // An alias must lead to a definition, and a `blockaddress` to a block.
        let aliases =
            module.global_ids().filter(|&id| matches!(module.global(id).kind, GlobalKind::Alias));
        let mut aliased = gyre_ir::hash::Set::default();
        for alias in aliases {
            definitions.visit_mentions(alias, &mut |target| _ = aliased.insert(target));
        }
        for id in module.global_ids() {
            let global = module.global(id);
            let is_needed = || {
                matches!(global.kind, GlobalKind::Alias)
                    || aliased.contains(&id)
                    || definitions.body(id).is_some_and(|body| body.has_address_labels())
            };
            if is_copy(module, id) && global.is_definition && !is_needed() {
                module.global_mut(id).make_declaration();
                context.count(&DECLARED, 1);
            }
        }
    }
}
