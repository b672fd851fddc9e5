//! Expands one line into a module with a function for each combination of its variables.
//!
//! ```text
//! merge_offsets i3 O=add|sub: %a = $O $F i3 %x, $C; %r = add $G i3 %a, $D
//! ```
//!
//! The words before the colon are the rule, the type of the result `%r`, and any variables that are
//! not in [`VARIABLES`]. In a choice, `_` is a space. The [`PARAMETERS`] that are named are declared.

const I3: &str = "0|1|2|3|-4|-3|-2|-1";
const PREDICATES: &str = "eq|ne|ult|ule|ugt|uge|slt|sle|sgt|sge";
const WRAP: &str = "|nuw|nsw|nuw_nsw";
const ADDRESS: &str = "|inbounds|nusw|nuw|inbounds_nuw";

const VARIABLES: &[(&str, &str)] = &[
    ("C", I3),
    ("D", I3),
    ("J", "0|1|2"),
    ("K", "0|1|2"),
    ("P", PREDICATES),
    ("Q", PREDICATES),
    ("F", WRAP),
    ("G", WRAP),
    ("H", WRAP),
    ("X", "|exact"),
    ("Y", "|exact"),
    ("S", "|samesign"),
    ("E", "zext|zext_nneg|sext"),
    ("I", "zext|zext_nneg|sext"),
    ("A", ADDRESS),
    ("B", ADDRESS),
];

/// The type of each parameter, by its name.
const PARAMETERS: &[(&str, &str)] = &[
    ("i1", "cd"),
    ("i2", "lmn"),
    ("i3", "xyz"),
    ("i4", "vw"),
    ("i8", "o"),
    ("i32", "u"),
    ("i64", "ij"),
    ("ptr", "pq"),
    ("float", "fg"),
];

const PRELUDE: &str = r#"
target datalayout = "e-i64:64-n8:16:32:64"
@text = constant [4 x i8] c"abc\00"
@other = constant [4 x i8] c"abd\00"
declare i64 @strlen(ptr)
declare float @sqrtf(float)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
"#;

pub(crate) struct Case {
    pub(crate) rule: String,
    pub(crate) body: &'static str,
    result: &'static str,
    variables: Vec<(&'static str, &'static str)>,
}

impl Case {
    pub(crate) fn all_in(family: &str, text: &'static str) -> impl Iterator<Item = Self> {
        text.lines().map(move |line| {
            let (head, body) = line.split_once(": ").expect("a case has a head");
            let mut words = head.split(' ');
            let rule = format!("{family}::{}", words.next().unwrap());
            let result = words.next().expect("a case has a type");
            let own = words.map(|word| word.split_once('=').expect("a variable has choices"));
            Self { rule, body, result, variables: own.chain(VARIABLES.iter().copied()).collect() }
        })
    }

    pub(crate) fn module(&self) -> String {
        let mut bodies = vec![self.body.replace("; ", "\n")];
        for (name, choices) in &self.variables {
            let name = format!("${name}");
            if bodies.iter().any(|body| body.contains(&name)) {
                let choose = |body: &String| -> Vec<String> {
                    choices
                        .split('|')
                        .map(|it| body.replace(&name, &it.replace('_', " ")))
                        .collect()
                };
                bodies = bodies.iter().flat_map(choose).collect();
            }
        }
        let functions = bodies.iter().enumerate().map(|(index, body)| self.function(index, body));
        PRELUDE.to_owned() + &functions.collect::<String>()
    }

    fn function(&self, index: usize, body: &str) -> String {
        let words: Vec<&str> = body.split(|c: char| !c.is_alphanumeric() && c != '%').collect();
        let all = PARAMETERS
            .iter()
            .flat_map(|(ty, names)| names.chars().map(move |it| (ty, format!("%{it}"))));
        let named = all.filter(|(_, name)| words.contains(&name.as_str()));
        let parameters =
            named.map(|(ty, name)| format!("{ty} {name}")).collect::<Vec<_>>().join(", ");
        let (result, value) = (self.result, if self.result == "void" { "" } else { "%r" });
        format!(
            "define {result} @f{index}({parameters}) {{\nentry:\n{body}\nret {result} {value}\n}}\n"
        )
    }
}
