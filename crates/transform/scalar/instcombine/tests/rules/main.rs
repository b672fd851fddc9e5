//! Every rule, on every input at narrow widths and with every combination of flags.
//!
//! Each line of `cases/*.txt` names a rule and gives a template, which `template` expands into
//! functions. The rule must fire on at least one, and the pass must refine them all.

mod oracle;
mod template;

use gyre_edit::{Edit, Editor};
use gyre_instcombine::{Combiner, rule_names};
use gyre_ir_text::{Document, function_text};
use gyre_verify::Verifier;
use template::Case;

macro_rules! families {
    ($($family:ident)*) => {
        const FAMILIES: &[(&str, &str)] =
            &[$((stringify!($family), include_str!(concat!("cases/", stringify!($family), ".txt")))),*];

        $(#[test]
        fn $family() {
            check_family(stringify!($family));
        })*
    };
}

families! {
    address aggregate arithmetic bitwise casts compare compare_constant demanded division float guards
    intrinsics junction library logic memory phis resize selects shifts
}

fn cases() -> impl Iterator<Item = Case> {
    FAMILIES.iter().flat_map(|(family, text)| Case::all_in(family, text))
}

#[test]
fn every_rule_has_a_case() {
    let tested: Vec<String> = cases().map(|case| case.rule).collect();
    let untested: Vec<_> =
        rule_names().iter().filter(|&it| !tested.contains(&(*it).into())).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

fn check_family(family: &str) {
    let cases = cases().filter(|case| case.rule.split("::").next() == Some(family));
    let failure = |case: Case| check_case(&case).err().map(|why| format!("{}: {why}", case.rule));
    let failures: Vec<String> = cases.filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check_case(case: &Case) -> Result<(), String> {
    let document = Document::parse(case.module()).map_err(|error| error.to_string())?;
    let (mut combiner, mut has_fired) = (Combiner::default(), false);
    for before in &document.functions().map_err(|error| error.to_string())? {
        let (mut editor, mut fired) = (Editor::new(before.clone()), Vec::new());
        verify(&editor).map_err(|error| format!("the case is invalid: {error}"))?;
        let outcome = combiner.sweep(&mut editor, &mut |rule| fired.push(rule));
        has_fired |= fired.contains(&case.rule.as_str());
        let after = editor.function();
        let verdict = match verify(&editor) {
            Err(error) => Err(error),
            _ if outcome.is_exhausted => Err("the rules do not end".to_owned()),
            _ if fired.is_empty() => Ok(()),
            _ => oracle::refines(before, after),
        };
        fired.truncate(8);
        verdict.map_err(|why| {
            format!("{why}, after {fired:?}\n{}{}", function_text(before), function_text(after))
        })?;
    }
    if has_fired { Ok(()) } else { Err(format!("it never fires on {}", case.body)) }
}

fn verify(editor: &Editor) -> Result<(), String> {
    Verifier::default().verify(editor.function(), editor.dominators()).map_err(|it| it.to_string())
}
