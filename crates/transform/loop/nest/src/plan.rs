//! A schedule that has been found legal, with all that its emission needs from the analyses.

use gyre_edit::Editor;
use gyre_loop_vectorize::machine::Machine;
use gyre_loopinfo::Loop;
use gyre_scev::Scev;

use crate::blueprint::{Blueprint, Stride, strides_of};
use crate::demand::Demand;
use crate::emit::Emitter;
use crate::lane_types::check_types;
use crate::legality::Legality;
use crate::marks::{keep_order, keep_rolled, new_loops};
use crate::model::{Dimension, Model};
use crate::pack::Packing;
use crate::refusal::Refusal;
use crate::schedule::Schedule;
use crate::setup::Setup;
use crate::tile::tile_size;

/// A loop with fewer iterations costs more to start, once it is innermost, than interchange gains.
const FEWEST_INTERCHANGED_TRIPS: u32 = 8;

pub(crate) struct Plan {
    pub(crate) blueprint: Blueprint,
    setup: Setup,
    loops: Vec<Loop>,
}

impl Plan {
    /// Checks a schedule for dimensions that have passed [`Dimension::check_lockstep`].
    pub(crate) fn of(
        scev: &mut Scev,
        machine: &Machine,
        model: &Model,
        dimensions: Vec<Dimension>,
        schedule: Schedule,
        max_pack: u32,
    ) -> Result<Self, Refusal> {
        let demand = Demand::of(scev.function, model, &dimensions);
        check_types(scev.function, model, &dimensions, &demand, schedule)?;
        let legality = Legality::of(scev, model, &demand, schedule, dimensions.len())?;
        let (mut accumulators, mut tile, mut least) = (Vec::new(), None, [1; 2]);
        let mut packing = None;
        match schedule {
            Schedule::Interchanged => least[0] = FEWEST_INTERCHANGED_TRIPS,
            Schedule::Jammed(_) | Schedule::HeadStart(_) => {}
            Schedule::Blocked(block) => {
                least[block.along] = block.columns();
                accumulators = legality.accumulators(scev, model, &demand);
                tile = tile_size(scev, machine, model, &dimensions, &demand, &legality, block);
                packing = tile.and(dimensions.as_array()).and_then(|both| {
                    Packing::of(scev, machine, model, both, &legality, (block, max_pack))
                });
            }
        }
        let strides = strides_of(scev, model, &dimensions);
        let exprs = strides.iter().flat_map(|it| it.1).filter_map(Stride::expr).chain(tile);
        let exprs = exprs.chain(packing.iter().flat_map(Packing::exprs)).collect();
        let counted: Vec<_> = dimensions.iter().zip(least).collect();
        let setup = Setup::plan(scev, &counted, legality.assumptions, exprs)?;
        let (strides, declares_scopes) =
            (strides.into_iter().collect(), model.nest.declares_scopes);
        let blueprint = Blueprint {
            schedule,
            dimensions,
            demand,
            strides,
            accumulators,
            tile,
            packing,
            declares_scopes,
        };
        Ok(Self { blueprint, setup, loops: model.loops.clone() })
    }

    pub(crate) fn apply(&self, editor: &mut Editor) {
        let (blueprint, first_new) = (&self.blueprint, editor.loops().capacity());
        let (test, invariants) = self.setup.emit(editor);
        editor.bypass_loops(self.loops[0], blueprint.dimensions[0].exit, test, |reshape, start| {
            Emitter::new(reshape, blueprint, &invariants, start).nest()
        });
        for id in self.loops.iter().copied().chain(new_loops(editor, first_new)) {
            if !editor.loops().exists(id) {
                continue;
            } else if matches!(blueprint.schedule, Schedule::Blocked(_))
                && !self.loops.contains(&id)
            {
                editor.mark_slow_path(id);
            } else if !editor.view(id).is_innermost() {
                keep_order(editor, id);
            } else if matches!(blueprint.schedule, Schedule::Blocked(_)) {
                keep_rolled(editor, id);
            }
        }
    }
}
