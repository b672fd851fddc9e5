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
    let mut aliasees = Aliasees::default();
    // An alias is in the comdat of what it names.
    let mut comdat_of =
        |id| module.global(aliasees.last(module, definitions, id)).placement.comdat.as_ref();
    let (mut live, mut comdats) = (Set::default(), Map::<&Ident, Vec<GlobalId>>::default());
    for id in module.global_ids().filter(|&id| !module.global(id).is_removed()) {
        let global = module.global(id);
        if global.is_definition && !global.linkage.is_discardable()
            || module.is_named_by_metadata(id)
        {
            live.insert(id);
        }
        if let Some(comdat) = comdat_of(id) {
            comdats.entry(comdat).or_default().push(id);
        }
    }
    let mut pending: Vec<GlobalId> = live.iter().copied().collect();
    while let Some(id) = pending.pop() {
        let mut reach = |other| pending.extend(live.insert(other).then_some(other));
        definitions.visit_mentions(id, &mut reach);
        for member in comdat_of(id).and_then(|it| comdats.remove(it)).unwrap_or_default() {
            reach(member);
        }
    }
    live
}

/// Where the chain from each alias ends, so that no link is followed twice.
#[derive(Default)]
struct Aliasees(Map<GlobalId, GlobalId>);

impl Aliasees {
    /// The global that `id` stands for. It is an alias only if the chain is a cycle, or names none.
    fn last(
        &mut self,
        module: &Module,
        definitions: &dyn Definitions,
        mut id: GlobalId,
    ) -> GlobalId {
        let mut chain = Vec::new();
        while matches!(module.global(id).kind, GlobalKind::Alias) {
            if let Some(&known) = self.0.get(&id) {
                id = known;
                break;
            }
            self.0.insert(id, id);
            chain.push(id);
            let mut aliasee = None;
            definitions.visit_mentions(id, &mut |it| _ = aliasee.get_or_insert(it));
            id = aliasee.unwrap_or(id);
        }
        self.0.extend(chain.into_iter().map(|alias| (alias, id)));
        id
    }
}
