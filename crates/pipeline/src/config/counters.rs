//! The options of `indvars` and of scalar evolution.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction::Set, Args};
use gyre_indvars::{ExitValues, IndVars};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

#[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Counters")]
#[group(skip)]
pub(super) struct Counters {
    /// Which values used after a loop are computed there instead [default: cheap]
    #[arg(long, value_name = "WHICH", value_parser = PossibleValuesParser::new(ExitValues::VARIANTS).try_map(|it| it.parse::<ExitValues>()))]
    #[serde(with = "StoredExitValues")]
    replexitval: ExitValues,
    /// How many simple instructions count as cheap [default: 4]
    #[arg(long, value_name = "COST")]
    scev_cheap_expansion_budget: u32,
    /// Leave exit tests as they are written
    #[arg(long, action = Set)]
    disable_lftr: bool,
    /// Widen counters to remove extensions [default: true]
    #[arg(long, action = Set)]
    indvars_widen_indvars: bool,
    /// Decide the exit of a loop without effects up front [default: true]
    #[arg(long, action = Set)]
    indvars_predicate_loops: bool,
    /// Have print<scalar-evolution> print every instruction's expression [default: true]
    #[arg(long, action = Set)]
    pub(super) scalar_evolution_classify_expressions: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ExitValues", rename = "replexitval", rename_all = "lowercase")]
enum StoredExitValues {
    Never,
    Cheap,
    NoHardUse,
    UnusedIndVarInLoop,
    Always,
}

impl Default for Counters {
    fn default() -> Self {
        let usual = IndVars::default();
        Self {
            replexitval: usual.exit_values,
            scev_cheap_expansion_budget: usual.budget,
            disable_lftr: !usual.replaces_tests,
            indvars_widen_indvars: usual.widens,
            indvars_predicate_loops: usual.predicates,
            scalar_evolution_classify_expressions: true,
        }
    }
}

impl Counters {
    pub(super) fn options(&self) -> IndVars {
        IndVars {
            exit_values: self.replexitval,
            budget: self.scev_cheap_expansion_budget,
            replaces_tests: !self.disable_lftr,
            widens: self.indvars_widen_indvars,
            predicates: self.indvars_predicate_loops,
        }
    }
}
