//! A parsed rule, within limits that keep every walk over it shallow.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::{EntryExpr, Expr};
use kube_cel::cel::parser::Parser;
use regex::{Captures, Regex};

use super::value::{Stop, error};
use crate::crd::schema::formats::fixed;
use crate::crd::schema::pattern;

const MAX_OPERATORS: usize = 2000;
const MAX_DEPTH: usize = 64;
/// The parser takes a few frames of stack for each operator. Only what it touches is memory.
const PARSER_STACK: usize = 256 << 20;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Objection {
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Unsupported(String),
}

#[derive(Debug)]
pub struct Program {
    pub expression: IdedExpr,
    /// Whether it reads `oldSelf`.
    pub is_transition: bool,
    /// The patterns that the rule spells out, once compiled.
    patterns: Mutex<HashMap<String, Arc<Regex>>>,
}

impl Program {
    pub fn parse(source: &str) -> Result<Self, Objection> {
        let unsupported = |why: &str| Objection::Unsupported(why.to_owned());
        let source = literals().replace_all(source, |found: &Captures<'_>| respelt(found.get_match().as_str()));
        let code = literals().replace_all(&source, "''");
        if fixed!(r"[-+*/%<>=!&|.\[({?]|in").find_iter(&code).count() > MAX_OPERATORS {
            return Err(unsupported(&format!("has more than {MAX_OPERATORS} operators")));
        }
        // The parser reads `!!x` as `!x`.
        if fixed!(r"!\s*!|-\s*-").is_match(&code) {
            return Err(unsupported("has a double negation, which cannot be parsed here"));
        }
        let parse = || match Parser::new().enable_optional_syntax(true).parse(&source) {
            Ok(expression) if depth(&expression) > MAX_DEPTH => {
                Err(unsupported(&format!("is nested deeper than {MAX_DEPTH} levels")))
            }
            Ok(expression) => {
                let is_transition = expression.references().has_variable("oldSelf");
                Ok(Self { expression, is_transition, patterns: Mutex::default() })
            }
            Err(failure) if is_bad_syntax(&failure.to_string()) => {
                Err(Objection::Refused("is not valid CEL".to_owned()))
            }
            Err(_) => Err(unsupported("cannot be parsed here")),
        };
        let parsed = std::thread::scope(|scope| {
            std::thread::Builder::new().stack_size(PARSER_STACK).spawn_scoped(scope, parse).ok()?.join().ok()
        });
        parsed.unwrap_or_else(|| Err(unsupported("cannot be parsed here")))
    }

    /// A pattern that comes from an object is not kept, since there is no end to those.
    pub fn regex(&self, source: &str, is_literal: bool) -> Result<Arc<Regex>, Stop> {
        let mut known = self.patterns.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(regex) = known.get(source) {
            return Ok(Arc::clone(regex));
        }
        let regex = match pattern::compile(source) {
            Ok(regex) => Arc::new(regex),
            Err(pattern::Error::Invalid) => return error("invalid regular expression"),
            Err(error) => return Err(Stop::Unsupported(format!("has a pattern that {error}"))),
        };
        if is_literal {
            known.insert(source.to_owned(), Arc::clone(&regex));
        }
        Ok(regex)
    }
}

/// The parser's own limit on nesting, which is lower than the server's, also reads as a syntax error.
fn is_bad_syntax(failure: &str) -> bool {
    let faults = ["Syntax error", "invalid argument to has() macro", "argument must be a simple name"];
    faults.iter().any(|fault| failure.contains(fault)) && !failure.contains("Recursion limit")
}

/// Comments, raw strings and plain strings.
fn literals() -> &'static Regex {
    fixed!(
        r#"(?xs) //[^\n]*
           | \b[rR] ( """.*?""" | '''.*?''' | "[^"\n]*" | '[^'\n]*' )
           | """(\\.|[^\\])*?""" | '''(\\.|[^\\])*?''' | "(\\.|[^"\\\n])*" | '(\\.|[^'\\\n])*'"#
    )
}

/// The parser misreads quotes inside a string, so it is given every string without any.
fn respelt(literal: &str) -> String {
    if literal.starts_with("//") {
        return String::new();
    }
    let quoted = literal.trim_start_matches(['r', 'R']);
    let is_raw = quoted.len() < literal.len();
    let quotes = if quoted.starts_with(r#"""""#) || quoted.starts_with("'''") { 3 } else { 1 };
    let body = quoted.get(quotes..quoted.len().saturating_sub(quotes)).unwrap_or_default();
    let body = if is_raw { body.replace('\\', r"\\") } else { body.to_owned() };
    let body =
        fixed!(r#"(?s)\\.|["'\n\r]"#).replace_all(&body, |found: &Captures<'_>| match found.get_match().as_str() {
            "\"" | "\\\"" => r"\x22".to_owned(),
            "'" | r"\'" => r"\x27".to_owned(),
            "\n" => r"\n".to_owned(),
            "\r" => r"\r".to_owned(),
            escape => escape.to_owned(),
        });
    format!("\"{body}\"")
}

fn depth(expression: &IdedExpr) -> usize {
    let children: Vec<&IdedExpr> = match &expression.expr {
        Expr::Call(call) => call.args.iter().chain(call.target.as_deref()).collect(),
        Expr::Comprehension(fold) => vec![&fold.iter_range, &fold.loop_step],
        Expr::List(list) => list.elements.iter().collect(),
        Expr::Select(select) => vec![&select.operand],
        Expr::Map(map) => {
            let parts = map.entries.iter().flat_map(|entry| match &entry.expr {
                EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                EntryExpr::StructField(field) => vec![&field.value],
            });
            parts.collect()
        }
        _ => Vec::new(),
    };
    1 + children.into_iter().map(depth).max().unwrap_or(0)
}
