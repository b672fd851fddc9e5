//! The pipelines behind `-O1` to `-Oz`.

use gyre_pass::SizeGoal;

use super::{Options, Pipeline};

/// An optimization level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
pub enum Level {
    /// No passes.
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
        match self {
            Self::O0 => "",
            _ => concat!(
                "mem2reg,instsimplify,simplifycfg,",
                "loop(loop-rotate,indvars,loop-deletion),",
                "instsimplify,simplifycfg,dce"
            ),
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
        self.steps.extend(Self::parse(level.passes(), &options).expect("a level is valid").steps);
        self.size_goal = self.size_goal.max(level.size_goal());
    }
}
