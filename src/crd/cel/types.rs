//! What the server knows of a value before a rule runs, and which calls it lets such values into.

use kube_cel::cel::common::ast::operators as op;

use super::cost::max_size;
use super::value::{field_schema, unescaped};
use crate::crd::schema::Schema;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Dynamic, or not worked out here.
    #[default]
    Any,
    Bool,
    Int,
    Double,
    Text,
    Bytes,
    Time,
    Duration,
    List,
    Map,
    Object,
}

#[derive(Clone, Copy, Default)]
pub struct Typed<'s> {
    pub kind: Kind,
    pub schema: Option<&'s Schema>,
    /// The most bytes, items or entries; zero where that is not worked out.
    pub size: u64,
    /// The kind of the items of a list that the rule spells out.
    pub items: Kind,
}

/// Whether rules can see a value of this schema at all.
pub fn has_type(schema: &Schema) -> bool {
    let members = schema.items.as_ref().or(schema.values.as_ref());
    schema.int_or_string || (!schema.r#type.is_empty() && members.is_none_or(|members| has_type(members)))
}

impl<'s> Typed<'s> {
    pub fn new(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub fn sized(self, size: u64) -> Self {
        Self { size, ..self }
    }

    pub fn of(schema: &'s Schema) -> Self {
        let kind = match (schema.r#type.as_str(), schema.format.as_str()) {
            _ if schema.int_or_string => Kind::Any,
            ("string", "byte") => Kind::Bytes,
            ("string", "date" | "date-time") => Kind::Time,
            ("string", "duration") => Kind::Duration,
            ("string", _) => Kind::Text,
            ("boolean", _) => Kind::Bool,
            ("integer", _) => Kind::Int,
            ("number", _) => Kind::Double,
            ("array", _) => Kind::List,
            ("object", _) if schema.values.is_some() => Kind::Map,
            ("object", _) => Kind::Object,
            _ => Kind::Any,
        };
        Self { kind, schema: Some(schema), size: max_size(schema), items: Kind::Any }
    }

    /// An item of a list, or a value of a map.
    pub fn member(self) -> Self {
        let schema = self.schema.and_then(|schema| schema.items.as_deref().or(schema.values.as_deref()));
        schema.map_or(Self::new(self.items), Self::of)
    }

    pub fn field(self, name: &str) -> Option<Self> {
        match (self.kind, self.schema) {
            (Kind::Any, _) | (Kind::Object, None) => Some(Self::default()),
            (Kind::Map, _) => Some(self.member()),
            (Kind::Object, Some(schema)) => {
                field_schema(schema, &unescaped(name)).filter(|it| has_type(it)).map(Self::of)
            }
            _ => None,
        }
    }

    pub fn is(self, kinds: &[Kind]) -> bool {
        self.kind == Kind::Any || kinds.contains(&self.kind)
    }
}

/// A call's result and its own cost, or `None` if no overload takes these arguments.
pub fn signature<'s>(name: &str, args: &[Typed<'s>], returns: Kind) -> Option<(Typed<'s>, u64)> {
    use Kind::{Any, Bool, Bytes, Double, Duration, Int, List, Map, Object, Text, Time};
    let scan = |size: u64| size.div_ceil(10);
    let alike = |a: Typed<'_>, b: Typed<'_>| b.kind == Any || a.is(&[b.kind]);
    let are = |kinds: &[Kind]| args.iter().all(|arg| arg.is(kinds));
    let is_ordered = |value: Typed<'_>| !matches!(value.kind, List | Map | Object);
    let comparison = |a: Typed<'_>, b: Typed<'_>| match a.kind {
        Bool | Int | Double => 1,
        _ => scan(a.size.min(b.size)),
    };
    let (boolean, result) = (Typed::new(Bool), Typed::new(returns));
    let (fits, typed, cost) = match (name, args) {
        (op::LOGICAL_AND | op::LOGICAL_OR, _) => (are(&[Bool]), boolean, 0),
        (op::LOGICAL_NOT | op::NOT_STRICTLY_FALSE, _) => (are(&[Bool]), boolean, 1),
        (op::EQUALS | op::NOT_EQUALS, &[a, b]) => (alike(a, b), boolean, comparison(a, b)),
        (op::LESS | op::LESS_EQUALS | op::GREATER | op::GREATER_EQUALS, &[a, b]) => {
            (are(&[Int, Double]) || (alike(a, b) && is_ordered(a)), boolean, comparison(a, b))
        }
        (op::ADD | op::SUBSTRACT, _) if are(&[Time, Duration]) => (true, result, 1),
        (op::ADD, &[a, b]) if a.kind == b.kind && matches!(a.kind, Text | Bytes | List) => {
            let size = a.size.saturating_add(b.size);
            (true, Typed::new(a.kind).sized(size), if a.kind == List { 1 } else { scan(size) })
        }
        (op::ADD | op::SUBSTRACT | op::MULTIPLY | op::DIVIDE | op::MODULO, &[a, b]) => {
            (alike(a, b), Typed::new(if a.kind == b.kind { a.kind } else { Any }), 1)
        }
        (op::IN, &[key, map]) if map.kind == Map => (map.schema.is_none() || key.is(&[Text]), boolean, 1),
        (op::IN, &[item, list]) => (list.is(&[List]) && alike(item, list.member()), boolean, list.size),
        (op::INDEX, &[list, index]) if list.kind == List => (index.is(&[Int]), list.member(), 1),
        (op::INDEX, &[map, _]) => (map.is(&[Map]), map.member(), 1),
        ("size", _) => (are(&[Text, Bytes, List, Map]), result, 1),
        ("type", _) => (true, result.sized(u64::MAX), 1),
        ("int", &[value]) => (value.is(&[Int, Double, Text, Time, Duration]), result, 1),
        ("startsWith" | "endsWith", &[_, part]) => (are(&[Text]), result, scan(part.size)),
        ("contains", &[text, part]) => (are(&[Text]), result, scan(text.size).saturating_mul(scan(part.size))),
        ("matches" | "find" | "findAll", &[text, pattern]) => {
            (are(&[Text]), result.sized(text.size), scan(text.size).saturating_mul(pattern.size.div_ceil(4)))
        }
        ("lowerAscii" | "upperAscii" | "trim" | "substring", &[text, ..]) => {
            (text.is(&[Text]), result.sized(text.size), scan(text.size))
        }
        ("split" | "replace", &[text, _]) | ("replace", &[text, _, _]) => {
            (are(&[Text]), result.sized(text.size), scan(text.size).saturating_mul(2))
        }
        ("isURL", _) => (are(&[Text]), result, 1),
        ("url" | "cidr" | "isIP" | "isCIDR" | "quantity" | "isQuantity" | "semver" | "isSemver", &[text, ..]) => {
            (text.is(&[Text]), result, scan(text.size))
        }
        ("validate", &[_, text]) => (text.is(&[Text]), result, scan(text.size).saturating_mul(32)),
        ("indexOf" | "lastIndexOf", &[text, ..]) if text.kind != List => (text.is(&[Text]), result, scan(text.size)),
        ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", &[list, ..]) => {
            let each = if list.member().kind == Text { scan(list.member().size) + 1 } else { 1 };
            (list.is(&[List]) && (args.len() > 1 || is_ordered(list.member())), result, list.size.saturating_mul(each))
        }
        _ => (true, result, 0),
    };
    fits.then_some((typed, cost))
}
