//! The pipelines behind `-O1` to `-Oz`.

use std::sync::OnceLock;

use gyre_pass::SizeGoal;

use super::{Options, Pipeline};

/// Inlining, with each function simplified before its callers, and then what only the whole module shows.
const MODULE_PASSES: &str = "inferattrs,\
    cgscc(function(lower-expect,sroa),\
    devirt<4>(inline,if-changed(sroa),\
    function(early-cse,instcombine,simplifycfg<switch-range-to-icmp>,memcpyopt,sroa)),\
    function-attrs),\
    elim-avail-extern,globalopt,globaldce,ipsccp";

const CLEAN_UP: &str = "if-changed(instcombine,simplifycfg<switch-range-to-icmp>),";

const FOR_SPEED: &[Level] = &[Level::O2, Level::O3];
const VECTORIZING: &[Level] = &[Level::O2, Level::O3, Level::Os];
const FOR_SIZE: &[Level] = &[Level::Os, Level::Oz];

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
    const ALL: [Self; 6] = [Self::O0, Self::O1, Self::O2, Self::O3, Self::Os, Self::Oz];

    /// Its passes, as `-passes` would spell them.
    pub fn passes(self) -> &'static str {
        static TEXTS: [OnceLock<String>; Level::ALL.len()] = [const { OnceLock::new() }; _];
        TEXTS[self as usize].get_or_init(|| match self {
            Self::O0 => "always-inline,globaldce".to_owned(),
            _ => [MODULE_PASSES, &self.scalar_passes(), &self.loop_passes(), &self.last_passes()]
                .join(","),
        })
    }

    /// `passes`, if this is one of `levels`.
    fn at(self, levels: &[Self], passes: &'static str) -> &'static str {
        if levels.contains(&self) { passes } else { "" }
    }

    /// What each live function gets once. `gvn` comes after rotation, to carry loads round loops.
    fn scalar_passes(self) -> String {
        [
            "lower-constant-intrinsics,tailcallelim,sccp,memcpyopt,",
            self.at(&[Self::O3], "gvn,"),
            "correlated-propagation,jump-threading,",
            CLEAN_UP,
            self.at(FOR_SPEED, "loop(loop-split),"),
            self.at(FOR_SPEED, CLEAN_UP),
            "loop(licm,loop-rotate),gvn,dse,if-changed(instcombine)",
        ]
        .concat()
    }

    fn loop_passes(self) -> String {
        [
            "if-loops(loop(licm,simple-loop-unswitch",
            self.at(&[Self::O3], "<nontrivial>"),
            ",loop-idiom,indvars",
            if self == Self::O3 { "" } else { "<max-calls=4>" },
            ",loop-deletion),",
            "if-loops(loop(",
            self.at(FOR_SIZE, "loop-reroll,"),
            "simple-loop-unswitch,loop-unroll-full),",
            "if-changed(sroa,if-changed(memcpyopt),early-cse,instcombine,simplifycfg,loop(licm))),",
            "if-loops(",
            self.at(&[Self::O3], "loop(licm,simple-loop-unswitch,licm),"),
            self.at(FOR_SPEED, "irce,"),
            self.at(&[Self::O3], "correlated-propagation,simplifycfg,loop-fusion,loop-nest,"),
            "loop(loop-unroll-and-jam),",
            match VECTORIZING.contains(&self) {
                true => "loop-vectorize,",
                false => "loop-vectorize<vectorize-forced-only;interleave-forced-only>,",
            },
            match self {
                Self::O1 => "loop-unroll<O1;no-partial;no-runtime;no-upperbound>",
                Self::O3 => "loop-unroll<O3>",
                _ => "loop-unroll<O2>",
            },
            ",if-changed(sroa,early-cse)),if-changed(instcombine))",
        ]
        .concat()
    }

    fn last_passes(self) -> String {
        [
            "simplifycfg<switch-range-to-icmp;switch-to-lookup;hoist-common-insts;sink-common-insts>,",
            self.at(VECTORIZING, "slp-vectorizer,"),
            "dce",
        ]
        .concat()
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
        options.vectorize.is_aggressive = level == Level::O3;
        options.inline.is_aggressive = level == Level::O3;
        for stage in Self::parse(level.passes(), &options).expect("a level is valid").stages {
            self.add_stage(stage);
        }
        self.size_goal = self.size_goal.max(level.size_goal());
    }
}
