//! Compares two modules, function by function.

use std::num::NonZeroUsize;

use gyre_domtree::DomTree;
pub use gyre_interp::Comparison;
use gyre_interp::{Budget, ModuleSide, Reach, check_definition};
use gyre_ir::{GlobalId, Ident};
use gyre_ir_text::Document;
use gyre_pipeline::{Schedule, thread_count};
use gyre_verify::Verifier;

use crate::Error;

/// How two modules are compared.
#[derive(Clone, Debug, Default)]
pub struct CompareSettings {
    /// How many threads to use. The default is the cores available.
    pub jobs: Option<NonZeroUsize>,
    /// The work that is spent on each function.
    pub budget: Budget,
    /// Whether the optimizer looked at one function at a time, so that no callee's body matters.
    pub is_local: bool,
    /// The functions to compare; all of them if this is empty.
    pub functions: Vec<Ident>,
}

/// A module whose bodies are all well formed, which the interpreter relies on.
#[derive(Clone, Copy)]
pub struct Verified<'d>(&'d Document);

impl<'d> Verified<'d> {
    /// Reads and verifies every body. The error is the first in input order.
    pub fn new(document: &'d Document, jobs: Option<NonZeroUsize>) -> Result<Self, Error> {
        let ids: Vec<GlobalId> = document.definitions().collect();
        Schedule::new((0..ids.len()).collect(), |result| result).run(
            thread_count(jobs),
            |schedule| {
                let mut verifier = Verifier::default();
                schedule.work(|index| {
                    let (id, function) = (ids[index], document.function(ids[index])?);
                    verifier.verify(&function, &DomTree::new(&function)).map_err(|error| {
                        let span = error.inst().and_then(|inst| document.locate(id, inst));
                        Error::Invalid { error, span: span.unwrap_or_else(|| document.span(id)) }
                    })
                });
            },
        )?;
        Ok(Self(document))
    }

    /// The function of this name, if the module defines one.
    pub fn definition(self, name: &Ident) -> Option<GlobalId> {
        let module = self.0.module();
        let is_defined = |&id: &GlobalId| {
            module.global(id).is_definition && module.global(id).signature().is_some()
        };
        module.find_global(name).filter(is_defined)
    }
}

/// Tests whether each function of `after` refines the one of the same name in `before`.
///
/// `report` is told about each in the order of `before`, whatever the thread count.
pub fn compare(
    before: Verified,
    after: Verified,
    settings: &CompareSettings,
    mut report: impl FnMut(&Ident, Comparison) + Send,
) {
    let name = |id| before.0.module().global(id).name();
    let is_wanted =
        |&id: &GlobalId| settings.functions.is_empty() || settings.functions.contains(name(id));
    let ids: Vec<GlobalId> = before.0.definitions().filter(is_wanted).collect();
    let deliver = |(id, comparison)| {
        report(name(id), comparison);
        Ok::<(), std::convert::Infallible>(())
    };
    let Ok(_) = Schedule::new((0..ids.len()).collect(), deliver).run(
        thread_count(settings.jobs),
        |schedule| {
            schedule.work(|index| (ids[index], compare_one(before, after, ids[index], settings)));
        },
    );
}

fn compare_one(
    before: Verified,
    after: Verified,
    id: GlobalId,
    settings: &CompareSettings,
) -> Comparison {
    let [before, after] =
        [&before, &after].map(|side| ModuleSide { module: side.0.module(), bodies: &side.0 });
    let reach = if settings.is_local { Reach::Function } else { Reach::Module };
    check_definition(before, after, id, reach, &settings.budget).expect("the body was verified")
}
