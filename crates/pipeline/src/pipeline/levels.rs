//! The pipelines behind `-O1` to `-Oz`.

use gyre_pass::SizeGoal;

use super::{Options, Pipeline};

/// An optimization level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
pub enum Level {
    /// Only what `alwaysinline` demands.
    O0,
    /// The cheap loop passes.
    O1,
    /// The usual loop passes.
    O2,
    /// Everything that may make code faster.
    O3,
    /// Treats every function as `optsize`.
    Os,
    /// Treats every function as `minsize`.
    Oz,
}

impl Level {
    /// Its passes, as `-passes` would spell them.
    pub fn passes(self) -> &'static str {
        macro_rules! pipeline {
            ($last_loop_passes:literal, $unrolling:literal) => {
                concat!(
                    "inferattrs,",
                    "cgscc(function(lower-expect,sroa),",
                    "devirt<4>(inline,if-changed(sroa),",
                    "function(early-cse,instcombine,simplifycfg<switch-range-to-icmp>,sroa)),",
                    "function-attrs),",
                    "elim-avail-extern,globalopt,globaldce,lower-constant-intrinsics,",
                    "loop(licm,loop-rotate,licm,indvars,loop-deletion,",
                    $last_loop_passes,
                    "),irce,loop-unroll<",
                    $unrolling,
                    ">,if-changed(sroa,early-cse,instcombine),",
                    "simplifycfg<switch-range-to-icmp;switch-to-lookup;hoist-common-insts;sink-common-insts>,dce"
                )
            };
        }
        match self {
            Self::O0 => "always-inline,globaldce",
            Self::O1 => pipeline!("loop-unroll-full", "O1;no-partial;no-runtime;no-upperbound"),
            Self::O2 => pipeline!("loop-unroll-full", "O2"),
            Self::O3 => pipeline!("loop-unroll-full", "O3"),
            Self::Os | Self::Oz => pipeline!("loop-reroll,loop-unroll-full", "O2"),
        }
    }

    fn size_goal(self) -> SizeGoal {
        match self {
            Self::Os => SizeGoal::Small,
            Self::Oz => SizeGoal::Smallest,
            _ => SizeGoal::Speed,
        }
    }
}

impl Pipeline {
    /// The pipeline of a level. Rotation repeats unless `options` say otherwise.
    pub fn of_level(level: Level, options: &Options) -> Self {
        let mut pipeline = Self::default();
        pipeline.add_level(level, options);
        pipeline
    }

    pub(super) fn add_level(&mut self, level: Level, options: &Options) {
        let mut options = options.clone();
        options.rotate.repeats.get_or_insert(true);
        options.unroll.is_aggressive = level == Level::O3;
        options.inline.is_aggressive = level == Level::O3;
        for stage in Self::parse(level.passes(), &options).expect("a level is valid").stages {
            self.add_stage(stage);
        }
        self.size_goal = self.size_goal.max(level.size_goal());
    }
}
