//! Seeds from adjacent stores.

use gyre_edit::Edit;
use gyre_ir::{Align, Function, Inst};
use gyre_target::Operation;

use crate::Vectorizer;
use crate::emit::{Vectors, before, keep_common_type};
use crate::order::{last, may_wait};
use crate::place::Place;
use crate::tree::{Grower, Tree};

/// Adds to `runs` each longest sequence of `stores` whose places follow each other.
pub(crate) fn find_runs(function: &Function, stores: &[Inst], runs: &mut Vec<Vec<Inst>>) {
    let mut places: Vec<(Place, Inst)> =
        stores.iter().filter_map(|&it| Some((Place::of(function, it)?, it))).collect();
    places.sort_by(|a, b| (&a.0.row, a.0.offset).cmp(&(&b.0.row, b.0.offset)));
    let first = runs.len();
    let found = places.chunk_by(|a, b| a.0.is_followed_by(&b.0)).filter(|it| it.len() > 1);
    runs.extend(found.map(|run| run.iter().map(|it| it.1).collect::<Vec<_>>()));
    runs[first..].sort_by(|a, b| function.order_in_block(a[0], b[0]));
}

impl Vectorizer<'_, '_> {
    /// Vectorizes the widest pieces of a run that pay, and returns how many there are.
    pub(crate) fn vectorize_stores(&mut self, run: &[Inst]) -> usize {
        self.in_pieces(run, self.stored_bits(run[0]), Self::try_stores)
    }

    fn stored_bits(&self, store: Inst) -> u32 {
        let function = self.editor.function();
        self.machine.bits(function.ty(function.operands(store)[0]))
    }

    fn try_stores(&mut self, stores: &[Inst]) -> bool {
        let bits = self.stored_bits(stores[0]);
        let (function, machine, lanes) =
            (self.editor.function(), &self.machine, stores.len() as u32);
        let block = function.block_of(stores[0]);
        let mut grower =
            Grower { function, aliases: self.aliases, block, stores, tree: Tree::default() };
        let root = grower.grow(stores.iter().map(|&it| function.operands(it)[0]).collect());
        let tree = grower.tree;
        let [scalar, vector] =
            [1, lanes].map(|it| i64::from(machine.cost(Operation::Store, bits, it)));
        let Some((saving, _)) = tree.saving(function, machine, stores, &[]) else { return false };
        let saving = saving + scalar * i64::from(lanes) - vector;
        if saving <= self.threshold || !may_wait(function, self.aliases, stores, &[]) {
            return false;
        }
        let (pointer, align) = (function.operands(stores[0])[1], function.alignment(stores[0]));
        let end = last(function, stores.iter().copied());
        let vectors = Vectors::emit(self.editor, &tree, None);
        let mut w = before(self.editor, end);
        let value = vectors.get(&mut w, root);
        let store = w.store(value, pointer, align.unwrap_or(Align::ONE));
        keep_common_type(self.editor, store, stores);
        let operands: Vec<_> =
            stores.iter().flat_map(|&it| self.editor.function().operands(it)).copied().collect();
        self.editor.erase_all(stores);
        for operand in operands {
            if self.editor.function().defining_block(operand).is_some() {
                self.editor.erase_if_dead(operand);
            }
        }
        true
    }
}
