//! Whether the server accepts a rule when its CRD is written.
//!
//! This follows the server's type checker and cost estimate as far as the schema's types reach.
//! Beyond that it assumes the best, so a refusal found here is a real one.

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators as op};

use super::cost::{MAX_RULE_COST, Site};
use super::types::{Kind, Typed, has_type, signature};
use super::{Rule, library};
use crate::crd::path::Trail;
use crate::crd::schema::Schema;
use crate::crd::server::Server;

const REASONS: [&str; 4] = ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

#[derive(Clone, Debug, thiserror::Error)]
pub enum Objection {
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Unsupported(String),
}

/// Returns the least that the server estimates the rule to cost on one object.
pub fn check(rule: &Rule, schema: &Schema, site: Site, server: Server) -> Result<u64, Objection> {
    let described = |objection: Objection| match objection {
        Objection::Refused(why) => Objection::Refused(format!("{} {why}", rule.quoted())),
        Objection::Unsupported(why) => Objection::Unsupported(format!("{} {why}", rule.quoted())),
    };
    let program = rule.program().map_err(|objection| described(objection.clone()))?;
    let old = if rule.optional_old_self == Some(true) { Typed::default() } else { Typed::of(schema) };
    let mut checker = Checker {
        server,
        scope: vec![("self", Typed::of(schema)), ("oldSelf", old)],
        cost: 0,
        own_size: Typed::of(schema).size,
    };
    let result = checker.infer(&program.expression).map_err(described)?;
    let cost = checker.cost.saturating_mul(site.occurrences(schema));
    let why = if !has_type(schema) {
        "is on a value that the schema does not give a type"
    } else if !result.is(&[Kind::Bool]) {
        "does not give a boolean"
    } else if program.is_transition && !site.has_old_self {
        "uses oldSelf inside a list that is not of type map"
    } else if cost > MAX_RULE_COST {
        "is too costly for the server without maxItems, maxProperties or maxLength on what it reads"
    } else if server.places_rule_failures() && schema.at(&rule.blame(&Trail::Root)).is_none() {
        "has a fieldPath that the schema does not name"
    } else if server.places_rule_failures() && rule.reason.as_deref().is_some_and(|it| !REASONS.contains(&it)) {
        "has a reason that the server does not know"
    } else {
        return Ok(cost);
    };
    Err(described(Objection::Refused(why.to_owned())))
}

fn refuse<T>(why: String) -> Result<T, Objection> {
    Err(Objection::Refused(why))
}

struct Checker<'a> {
    server: Server,
    scope: Vec<(&'a str, Typed<'a>)>,
    cost: u64,
    own_size: u64,
}

impl<'a> Checker<'a> {
    fn spend(&mut self, cost: u64) {
        self.cost = self.cost.saturating_add(cost);
    }

    /// An expression's type and cost, leaving the cost for the caller to spend.
    fn apart(&mut self, expression: &'a IdedExpr) -> Result<(Typed<'a>, u64), Objection> {
        let before = std::mem::take(&mut self.cost);
        let typed = self.infer(expression)?;
        Ok((typed, std::mem::replace(&mut self.cost, before)))
    }

    fn infer(&mut self, expression: &'a IdedExpr) -> Result<Typed<'a>, Objection> {
        Ok(match &expression.expr {
            Expr::Literal(LiteralValue::Boolean(_)) => Typed::new(Kind::Bool),
            Expr::Literal(LiteralValue::Int(_)) => Typed::new(Kind::Int),
            Expr::Literal(LiteralValue::Double(_)) => Typed::new(Kind::Double),
            Expr::Literal(LiteralValue::String(text)) => {
                Typed::new(Kind::Text).sized(text.inner().chars().count() as u64)
            }
            Expr::Ident(name) => {
                self.spend(1);
                match self.scope.iter().rfind(|(bound, _)| bound == name) {
                    Some(&(_, typed)) => typed,
                    // The server takes the name of a type to be as large as `self`.
                    None if library::type_named(name).is_some() || name == "google" => {
                        Typed::default().sized(self.own_size)
                    }
                    None => return refuse(format!("names {name}, which is not declared")),
                }
            }
            Expr::Select(select) => {
                let operand = self.infer(&select.operand)?;
                let field = select_field(operand, &select.field)?;
                self.spend(u64::from(!select.test && operand.kind != Kind::Any));
                if select.test { Typed::new(Kind::Bool) } else { field }
            }
            Expr::List(list) => {
                let kinds = list.elements.iter().map(|element| Ok(self.infer(element)?.kind));
                let kinds: Vec<Kind> = kinds.collect::<Result<_, _>>()?;
                let items = kinds.into_iter().reduce(|a, b| if a == b { a } else { Kind::Any }).unwrap_or_default();
                self.spend(10);
                Typed { items, ..Typed::new(Kind::List).sized(list.elements.len() as u64) }
            }
            Expr::Map(map) => {
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        self.infer(&entry.key).and_then(|_| self.infer(&entry.value))?;
                    }
                }
                Typed::new(Kind::Map)
            }
            Expr::Comprehension(fold) => self.fold(fold)?,
            Expr::Call(call) => self.call(call)?,
            _ => Typed::default(),
        })
    }

    fn fold(&mut self, fold: &'a ComprehensionExpr) -> Result<Typed<'a>, Objection> {
        let range = self.infer(&fold.iter_range)?;
        if !range.is(&[Kind::List, Kind::Map]) {
            return refuse("loops over what is neither a list nor a map".to_owned());
        }
        let member =
            if range.kind == Kind::Map && range.schema.is_some() { Typed::new(Kind::Text) } else { range.member() };
        let (depth, start) = (self.scope.len(), self.infer(&fold.accu_init)?);
        self.scope.extend([(fold.accu_var.as_str(), Typed::new(start.kind)), (fold.iter_var.as_str(), member)]);
        let turn = self.apart(&fold.loop_cond)?.1.saturating_add(self.apart(&fold.loop_step)?.1);
        self.spend(turn.saturating_mul(range.size));
        let result = self.infer(&fold.result);
        self.scope.truncate(depth);
        result.map(|result| if result.kind == Kind::List { result.sized(range.size) } else { result })
    }

    fn call(&mut self, call: &'a CallExpr) -> Result<Typed<'a>, Objection> {
        let (name, target) = library::resolve(call);
        let returns = match library::function(&name) {
            Some((since, _)) if self.server < since => {
                let what =
                    if library::is_operator(&name) { "optional selection".to_owned() } else { format!("{name}()") };
                return refuse(format!("uses {what} in a way that needs Kubernetes {since}"));
            }
            Some((_, kind)) => kind,
            None if library::is_operator(&name) => Kind::Any,
            None => return Err(Objection::Unsupported(format!("uses {name}(), which is not known here"))),
        };
        if let (op::CONDITIONAL, [test, yes, no]) = (&*name, call.args.as_slice()) {
            let ((yes, yes_cost), (no, no_cost)) = (self.apart(yes)?, self.apart(no)?);
            self.spend(yes_cost.max(no_cost));
            self.infer(test)?;
            return Ok(if yes.kind == no.kind { Typed::new(yes.kind) } else { Typed::default() });
        }

        let mut args = target.map(|target| self.infer(target)).into_iter().collect::<Result<Vec<_>, _>>()?;
        match call.args.split_last() {
            Some((body, names)) if library::binds_names(&name) => {
                let (depth, turns) = (self.scope.len(), args.first().map_or(0, |range| range.size));
                for name in names {
                    if let Expr::Ident(name) = &name.expr {
                        self.scope.push((name, Typed::default()));
                    }
                }
                let turn = self.apart(body)?.1;
                self.scope.truncate(depth);
                self.spend(turn.saturating_add(1).saturating_mul(turns));
            }
            _ => args.extend(call.args.iter().map(|arg| self.infer(arg)).collect::<Result<Vec<_>, _>>()?),
        }
        if let (op::OPT_SELECT, Some(&operand), Some(Expr::Literal(LiteralValue::String(field)))) =
            (&*name, args.first(), call.args.last().map(|last| &last.expr))
        {
            select_field(operand, field.inner())?;
        }
        let Some((typed, cost)) = signature(&name, &args, returns) else {
            return refuse(format!("applies {} to values of the wrong type", name.trim_matches(['_', '@'])));
        };
        self.spend(cost);
        Ok(typed)
    }
}

fn select_field<'s>(operand: Typed<'s>, name: &str) -> Result<Typed<'s>, Objection> {
    operand
        .field(name)
        .map_or_else(|| refuse(format!("reads the field {name}, which the schema does not give a type")), Ok)
}
