//! The bridge to the crates that implement most of the functions that a rule may call.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::{CallExpr, Expr};
use kube_cel::cel::objects::{Key, OptionalValue};
use kube_cel::cel::{Context, ExecutionError, IdedExpr, Value as Plain};

use super::signatures;
use super::value::{Res, Stop, Val, error, no_overload};
use crate::crd::schema::formats;

pub fn is_operator(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_alphabetic())
}

pub fn type_named(name: &str) -> Option<&'static str> {
    let types = ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];
    types.into_iter().find(|&known| known == name)
}

/// A call's function and receiver. `sets.contains(a, b)` is parsed as if `sets` were a value.
pub fn resolve(call: &CallExpr) -> (Cow<'_, str>, Option<&IdedExpr>) {
    if let Some(IdedExpr { expr: Expr::Ident(space), .. }) = call.target.as_deref() {
        let name = format!("{space}.{}", call.func_name);
        if signatures::is_known(&name) || matches!(space.as_str(), "base64" | "lists" | "math" | "optional") {
            return (name.into(), None);
        }
    }
    (call.func_name.as_str().into(), call.target.as_deref())
}

pub fn duration(nanoseconds: i64) -> Plain {
    Plain::Duration(chrono::TimeDelta::nanoseconds(nanoseconds))
}

pub fn timestamp(text: &str) -> Option<Plain> {
    // Go's RFC 3339 has neither a space nor lower case.
    let is_strict = !text.contains([' ', 't', 'z']);
    chrono::DateTime::parse_from_rfc3339(text)
        .ok()
        .filter(|_| is_strict)
        .map(|time| Plain::Timestamp(time.to_utc().into()))
}

pub fn call<'a>(name: &str, is_method: bool, args: &[Val<'a>]) -> Res<'a> {
    static LIBRARIES: LazyLock<Context<'static>> = LazyLock::new(|| Context::default().with_all());
    let unknown = || Stop::Unsupported(format!("calls {name} in a way that cannot be evaluated here"));
    let values = args.iter().map(|arg| export(arg)?.ok_or_else(unknown)).collect::<Result<Vec<_>, _>>()?;
    match (name, values.as_slice()) {
        ("duration", [Plain::String(text)]) => {
            return formats::go_nanoseconds(text)
                .map_or_else(|| error("invalid duration"), |n| Ok(Val::Plain(duration(n))));
        }
        ("timestamp", [Plain::String(text)]) => {
            return timestamp(text).map_or_else(|| error("invalid timestamp"), |time| Ok(Val::Plain(time)));
        }
        ("string", [Plain::Bool(value)]) => return Ok(Val::text(&value.to_string())),
        // Go spells these otherwise, and the crate ignores a time zone.
        ("string", [Plain::Duration(_) | Plain::Timestamp(_)]) => return Err(unknown()),
        (_, [Plain::Timestamp(_), _]) if name.starts_with("get") => return Err(unknown()),
        _ => {}
    }

    let mut scope = LIBRARIES.new_inner_scope();
    let mut names = Vec::new();
    for (index, value) in values.into_iter().enumerate() {
        scope.add_variable_from_value(format!("a{index}"), value);
        names.push(IdedExpr { id: 0, expr: Expr::Ident(format!("a{index}")) });
    }
    let mut names = names.into_iter();
    let target = if is_method { names.next().map(Box::new) } else { None };
    let expr = Expr::Call(CallExpr { func_name: name.to_owned(), target, args: names.collect() });
    // The crates panic on some input, which must cost the answer for one rule and no more.
    match catch_unwind(AssertUnwindSafe(|| scope.resolve(&IdedExpr { id: 0, expr }))).ok() {
        Some(Ok(value)) => Ok(import(&value)),
        // The crates' own messages quote the value.
        Some(Err(ExecutionError::FunctionError { .. })) => error(format!("{name}() fails")),
        Some(Err(ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_))) => error("division by zero"),
        Some(Err(ExecutionError::Overflow(..))) => error("overflow"),
        Some(Err(ExecutionError::UnsupportedBinaryOperator(..) | ExecutionError::NoSuchOverload))
            if is_operator(name) =>
        {
            no_overload()
        }
        _ => Err(unknown()),
    }
}

/// `None` for a value that the libraries cannot be handed.
fn export(value: &Val<'_>) -> Result<Option<Plain>, Stop> {
    match value {
        Val::Plain(plain) => Ok(Some(plain.clone())),
        _ if value.is_list() => {
            let items = value.members()?.into_iter().map(|item| export(&item?));
            Ok(items.collect::<Result<Option<Vec<Plain>>, Stop>>()?.map(|items| Plain::List(items.into())))
        }
        _ => Ok(None),
    }
}

fn import<'a>(value: &Plain) -> Val<'a> {
    match value {
        Plain::List(items) => Val::list(items.iter().map(import).collect()),
        Plain::Map(map) => {
            let entry = |(key, value): (&Key, &Plain)| (Val::Plain(key.into()), import(value));
            Val::Map(map.map.iter().map(entry).collect::<Vec<_>>().into())
        }
        Plain::Opaque(opaque) => match opaque.downcast_ref::<OptionalValue>() {
            Some(optional) => Val::optional(optional.value().map(import)),
            None => Val::Plain(value.clone()),
        },
        _ => Val::Plain(value.clone()),
    }
}
