//! Whether a call is inlined. Costs and thresholds are in LLVM's unit: a simple instruction costs 5.

use gyre_cost::{CalleeSummary, Cost, Uninlinable, exception_type, inlined_size, is_tied_to_frame};
use gyre_edit::{Edit, Editor};
use gyre_ir::hash::Map;
use gyre_ir::{Attribute, Call, Function, GlobalId, Inst, Type};
use gyre_pass::{CallGraphPass, Callee, Callees, Context, SharedCallee, SizeGoal};

use crate::apply::is_straight;
use crate::compatible::{self, AttributeCache, Mismatch};
use crate::estimate::{estimate, has_known_argument};
use crate::temperature::{Temperature, Temperatures};
use crate::{Inline, may_be_inlined};

const UNIT: i64 = 5;
const USUAL: i64 = 225;
const AGGRESSIVE: i64 = 250;
const HINTED: i64 = 325;
const IN_LOOP: i64 = 325;
const LEAF_IN_LOOP: i64 = 450;
const COLD: i64 = 45;
const SMALL: i64 = 50;
const SMALLEST: i64 = 5;
/// A callee with more calls than this gets a low threshold: each copy is optimized again, and takes
/// room in the instruction cache.
const FEW_CALLS: u32 = 3;
/// The thresholds of such a callee, outside a loop and in one.
const SHARED: (i64, i64) = (45, 75);
/// Those of one that is a leaf, or that a call specializes.
const SHARED_AND_GAINING: (i64, i64) = (150, 225);
/// A call with this many constant integers specializes its callee, as Rust's give sizes and alignments.
const SPECIALIZING_CONSTANTS: usize = 2;
/// Inlining the only call of an internal function removes that function.
const LAST_CALL_BONUS: i64 = 15_000;

/// A callee with more than this many times the instructions that it may cost is not looked into.
const MOST_SHRINKING: u64 = 8;

/// The instructions that a caller may gain are this many, and this many more for each that it had.
const GROWTH: (usize, usize) = (10_000, 32);
/// No `alwaysinline` takes a caller past this many instructions more than that.
const MANDATORY_GROWTH: usize = 100_000;
/// A recursive caller pays for the slots of a callee at every level.
const MOST_RECURSIVE_FRAME_BYTES: u64 = 1024;

/// A call that may be inlined.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) call: Inst,
    /// Whether it came in with another body, which still has its original.
    pub(crate) is_imported: bool,
}

/// A candidate, with what the analyses said of its block before the round began.
pub(crate) struct CallContext {
    pub(crate) call: Inst,
    is_imported: bool,
    temperature: Temperature,
    is_in_loop: bool,
}

impl CallContext {
    /// `None` if the call is gone or can never run.
    pub(crate) fn of(editor: &Editor, temperatures: &Temperatures, it: Candidate) -> Option<Self> {
        let function = editor.function();
        let block = function.defining_block(it.call.value())?;
        let temperature = temperatures.get(function, block);
        let is_in_loop = editor.loops().loop_of(block).is_some();
        (temperature != Temperature::Unreachable && may_be_inlined(function, it.call))
            .then_some(Self { call: it.call, is_imported: it.is_imported, temperature, is_in_loop })
    }
}

/// Why a call is inlined.
#[derive(strum::AsRefStr, strum::Display)]
pub(crate) enum Reason {
    #[strum(to_string = "inlined, since it is alwaysinline")]
    Mandatory,
    #[strum(to_string = "inlined: it costs at most {cost}, and the threshold is {threshold}")]
    Cheap { cost: i64, threshold: i64 },
}

/// Why a call is not.
#[derive(Debug, thiserror::Error, strum::AsRefStr)]
pub(crate) enum Refusal {
    #[error("not inlined: it is noinline")]
    NoInline,
    #[error("not inlined: the caller is optnone")]
    OptNone,
    #[error("not inlined: the linker may replace its body")]
    Interposable,
    #[error("not inlined: it and the caller can call each other")]
    Cycle,
    #[error("not inlined: {0}")]
    Uninlinable(Uninlinable),
    #[error("not inlined: {0}")]
    Incompatible(Mismatch),
    #[error("not inlined: it has a stack slot of varying size")]
    DynamicSlot,
    #[error(
        "not inlined: the caller is recursive, and would gain {0} bytes of stack at each level"
    )]
    LargeFrame(u64),
    #[error("not inlined: the caller has grown as much as it may")]
    CallerTooLarge,
    #[error("not inlined: it costs more than the threshold of {0}, which -inline-threshold raises")]
    TooCostly(i64),
    #[error(
        "not inlined: the call is cold, and costs more than the threshold of {0} for such calls"
    )]
    TooCostlyWhenCold(i64),
}

/// What the callee of one call may cost.
#[derive(Clone, Copy)]
struct Allowance {
    threshold: i64,
    /// The size that the threshold allows.
    limit: Cost,
    /// The size of the call itself.
    saved: Cost,
    is_last_call: bool,
    is_cold: bool,
}

impl Allowance {
    fn refusal(self) -> Refusal {
        match self.is_cold {
            true => Refusal::TooCostlyWhenCold(self.threshold),
            false => Refusal::TooCostly(self.threshold),
        }
    }

    fn weigh(self, call: Call, callee: &Callee) -> Result<Reason, Refusal> {
        let size = estimate(call, callee, self.limit).ok_or(self.refusal())?;
        let cost = (i64::from(size.0) - i64::from(self.saved.0)) * UNIT;
        Ok(Reason::Cheap { cost, threshold: self.threshold })
    }
}

/// Decides the calls of one caller.
pub(crate) struct Judge<'a, 'm> {
    options: &'a Inline,
    callees: &'a Callees<'m>,
    size_goal: SizeGoal,
    is_recursive: bool,
    /// How many calls the caller has had of each function that nothing else calls.
    private_calls: Map<GlobalId, u32>,
    /// The last instruction that must stay in the entry block.
    pinned: Option<Inst>,
    /// That of the caller, with all that it is to be given.
    exception_type: Option<Type>,
    /// How many instructions the caller has gained, and may gain.
    gained: usize,
    budget: usize,
}

impl<'a, 'm> Judge<'a, 'm> {
    pub(crate) fn new(
        options: &'a Inline,
        caller: &Function,
        insts: usize,
        callees: &'a Callees<'m>,
        context: &Context,
    ) -> Self {
        Self {
            options,
            callees,
            size_goal: context.size_goal_of(caller),
            is_recursive: callees.graph().callees(caller.id()).contains(&caller.id()),
            private_calls: Map::default(),
            pinned: caller
                .insts(caller.entry())
                .filter(|&it| caller.as_call(it).is_some_and(is_tied_to_frame))
                .last(),
            exception_type: exception_type(caller),
            gained: 0,
            budget: GROWTH.0 + GROWTH.1 * insts,
        }
    }

    pub(crate) fn pass(&self) -> &'static str {
        self.options.name()
    }

    /// The callee to inline. There is no refusal to report if the pass has no business with the call.
    pub(crate) fn decide(
        &mut self,
        caller: &Function<'m>,
        site: &CallContext,
        cache: &mut AttributeCache,
    ) -> Result<(SharedCallee<'m>, Reason), Option<Refusal>> {
        let call = caller.as_call(site.call).ok_or(None)?;
        let id = call.direct_callee().ok_or(None)?;
        let global = caller.module().global(id);
        let [own, _] = call.function_attributes();
        let is_mandatory = call.has(Attribute::AlwaysInline) && !own.has(Attribute::NoInline);
        if global.signature().is_none() || self.options.is_mandatory_only && !is_mandatory {
            return Err(None);
        } else if !is_mandatory && (call.has(Attribute::NoInline) || call.has(Attribute::OptNone)) {
            return Err(Some(Refusal::NoInline));
        } else if !is_mandatory && caller.has(Attribute::OptNone) {
            return Err(Some(Refusal::OptNone));
        } else if !is_mandatory && global.is_interposable() {
            return Err(Some(Refusal::Interposable));
        }
        let published = self.callees.get(caller, id).ok_or(Refusal::Cycle)?;
        let summary = &published.summary;
        if let Some(obstacle) = summary.obstacle {
            return Err(Some(Refusal::Uninlinable(obstacle)));
        }
        let allowance =
            if is_mandatory { None } else { Some(self.allowance(call, site, summary)?) };
        let callee = self.callees.unpack(published);
        compatible::check_call(caller, site.call, &callee).map_err(Refusal::Incompatible)?;
        self.check_caller(caller, site.call, &callee).map_err(Refusal::Incompatible)?;
        if !is_mandatory {
            cache.check(caller, &callee).map_err(Refusal::Incompatible)?;
        }
        let reason = allowance.map_or(Ok(Reason::Mandatory), |it| it.weigh(call, &callee))?;
        if allowance.is_some_and(|it| it.is_last_call) {
            self.budget += summary.insts;
        }
        if self.gained + summary.insts
            > self.budget + if is_mandatory { MANDATORY_GROWTH } else { 0 }
        {
            return Err(Some(Refusal::CallerTooLarge));
        }
        self.gained += summary.insts;
        self.exception_type = self.exception_type.or(summary.exception_type);
        Ok((callee, reason))
    }

    /// Takes note of the calls of one round, before any is decided.
    pub(crate) fn count_calls(&mut self, caller: &Function, sites: &[CallContext]) {
        let graph = self.callees.graph();
        let callees = sites.iter().filter_map(|it| caller.as_call(it.call)?.direct_callee());
        for id in callees.filter(|&it| graph.is_private_to(it, caller.id())) {
            *self.private_calls.entry(id).or_default() += 1;
        }
    }

    /// Checks what depends on the rest of the caller.
    fn check_caller(&self, caller: &Function, call: Inst, callee: &Callee) -> Result<(), Mismatch> {
        let summary = &callee.summary;
        let mut rest = std::iter::successors(Some(call), |&it| caller.next_inst(it));
        // No phi can join a token.
        let joins_tokens = summary.resumes && summary.exception_type == Some(Type::TOKEN);
        if joins_tokens
            || self.exception_type.zip(summary.exception_type).is_some_and(|it| it.0 != it.1)
        {
            Err(Mismatch::Personality)
        } else if self
            .pinned
            .is_some_and(|pinned| !is_straight(caller, call, callee) && rest.any(|it| it == pinned))
        {
            Err(Mismatch::PinnedEntry)
        } else {
            Ok(())
        }
    }

    /// What the callee may cost, unless its summary alone rules it out.
    fn allowance(
        &self,
        call: Call,
        site: &CallContext,
        summary: &CalleeSummary,
    ) -> Result<Allowance, Refusal> {
        if summary.has_dynamic_slots {
            return Err(Refusal::DynamicSlot);
        } else if self.is_recursive && summary.frame_bytes > MOST_RECURSIVE_FRAME_BYTES {
            return Err(Refusal::LargeFrame(summary.frame_bytes));
        }
        let is_last_call =
            call.direct_callee().is_some_and(|id| self.private_calls.get(&id) == Some(&1));
        let threshold =
            self.threshold(call, site, summary) + if is_last_call { LAST_CALL_BONUS } else { 0 };
        let saved = inlined_size(call.caller(), site.call);
        let limit = saved + Cost(u32::try_from(threshold / UNIT).unwrap_or(u32::MAX));
        // Free instructions have to be copied too, and would otherwise double at each level of calls.
        let is_hopeless = summary.insts as u64 > 64 + u64::from(limit.times(MOST_SHRINKING).0)
            || summary.size > limit && !has_known_argument(call);
        let is_cold = matches!(site.temperature, Temperature::Cold | Temperature::Fatal)
            || call.has(Attribute::Cold);
        let allowance = Allowance { threshold, limit, saved, is_last_call, is_cold };
        if is_hopeless { Err(allowance.refusal()) } else { Ok(allowance) }
    }

    fn threshold(&self, call: Call, site: &CallContext, summary: &CalleeSummary) -> i64 {
        let mut threshold = match (self.options.threshold, self.size_goal) {
            _ if site.temperature == Temperature::Fatal => return 0,
            (Some(given), _) => given.into(),
            (None, SizeGoal::Smallest) => return SMALLEST,
            (None, SizeGoal::Small) => SMALL,
            (None, SizeGoal::Speed) => self.threshold_for_speed(call, site, summary),
        };
        if call.has(Attribute::InlineHint) && self.size_goal == SizeGoal::Speed {
            threshold = threshold.max(HINTED);
        }
        if site.temperature == Temperature::Cold || call.has(Attribute::Cold) {
            return threshold.min(COLD);
        }
        // Straight code gains most from being mixed with the caller's.
        if summary.is_straight { threshold + threshold / 2 } else { threshold }
    }

    fn threshold_for_speed(&self, call: Call, site: &CallContext, summary: &CalleeSummary) -> i64 {
        let level = if self.options.is_aggressive { AGGRESSIVE } else { USUAL };
        let calls = call.direct_callee().map_or(0, |id| self.callees.graph().call_count(id));
        // Only where the callee is a leaf does the caller lose a call, and the spills around it.
        let is_leaf = !summary.has_calls;
        if calls > FEW_CALLS {
            let constants = call.arguments().iter().filter_map(|&it| call.caller().as_int(it));
            let (usual, in_loop) = match is_leaf || constants.count() >= SPECIALIZING_CONSTANTS {
                true => SHARED_AND_GAINING,
                false => SHARED,
            };
            return if site.is_in_loop { in_loop } else { usual };
        }
        // An imported call has more copies than the graph counts, and a loop outlasts its call.
        match site.is_in_loop {
            true if !site.is_imported && is_leaf && !summary.has_loops => LEAF_IN_LOOP,
            true => IN_LOOP,
            false => level,
        }
    }
}
