//! `globaldce`: removes the globals that nothing outside the module can reach.
//!
//! The roots are the definitions that other modules may name, and whatever metadata names. The
//! members of a comdat live or die together, as they do in the linker.

use gyre_ir::hash::{Map, Set};
use gyre_ir::{GlobalId, GlobalKind, Ident, Module};
use gyre_pass::{Context, Definitions, ModulePass, Statistic};

const NAME: &str = "globaldce";
static REMOVED: Statistic = Statistic { pass: NAME, description: "Globals removed" };

/// The pass.
pub struct GlobalDce;

impl ModulePass for GlobalDce {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, module: &mut Module, definitions: &dyn Definitions, context: &mut Context) {
        let live = live_globals(module, definitions);
        for id in module.global_ids().filter(|id| !live.contains(id)) {
            // A later pass may call an intrinsic by the declaration that it finds.
            let global = module.global(id);
            if !global.is_removed() && global.intrinsic().is_none() {
                module.remove_global(id);
                context.count(&REMOVED, 1);
            }
        }
    }
}

fn live_globals(module: &Module, definitions: &dyn Definitions) -> Set<GlobalId> {
    let (mut live, mut comdats) = (Set::default(), Map::<&Ident, Vec<GlobalId>>::default());
    for id in module.global_ids().filter(|&id| !module.global(id).is_removed()) {
        let global = module.global(id);
        if global.is_definition && !global.linkage.is_discardable()
            || module.is_named_by_metadata(id)
        {
            live.insert(id);
        }
        if let Some(comdat) = comdat_of(module, definitions, id) {
            comdats.entry(comdat).or_default().push(id);
        }
    }
    let mut pending: Vec<GlobalId> = live.iter().copied().collect();
    while let Some(id) = pending.pop() {
        let mut reach = |other| pending.extend(live.insert(other).then_some(other));
        definitions.visit_mentions(id, &mut reach);
        let comdat = comdat_of(module, definitions, id);
        for member in comdat.and_then(|it| comdats.remove(it)).unwrap_or_default() {
            reach(member);
        }
    }
    live
}

/// An alias is in the comdat of what it names.
fn comdat_of<'m>(
    module: &'m Module,
    definitions: &dyn Definitions,
    mut id: GlobalId,
) -> Option<&'m Ident> {
    let mut seen = Set::default();
    while matches!(module.global(id).kind, GlobalKind::Alias) && seen.insert(id) {
        let mut aliasee = None;
        definitions.visit_mentions(id, &mut |it| _ = aliasee.get_or_insert(it));
        id = aliasee?;
    }
    module.global(id).placement.comdat.as_ref()
}
